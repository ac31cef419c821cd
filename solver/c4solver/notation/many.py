"""Many positions, in any notation, read into arrays of bitboards."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard, legality
from c4solver.bitboard import Bitboards
from c4solver.colours import Colour
from c4solver.errors import InputError
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation.grids import PLANE_NOTATIONS, Discs, cell_order
from c4solver.notation.reading import Hints, Written, parse
from c4solver.setups import Notation

Flags = NDArray[np.bool_]


class PositionArrays(NamedTuple):
    """Positions side by side. One that could not be read stands as the empty board, and has its error in `faults`."""

    mover: Bitboards
    discs: Bitboards
    faults: dict[int, InputError]
    turn_assumed: Flags


def read_many(
    given: Written,
    *,
    zero_based: bool = False,
    to_move: str | None = None,
    notation: str | None = None,
    board: BoardChoice = None,
) -> PositionArrays:
    """Reads a list, an array or PettingZoo's dict of arrays. `to_move` has the turn where a grid leaves it open."""
    hints, colour = Hints.of(board, zero_based, notation), None if to_move is None else Colour.named(to_move)
    geometry, rows = hints.geometry, given["observation"] if isinstance(given, Mapping) else given
    mover, discs = np.zeros((2, len(rows)), geometry.dtype)
    plain, assumed, faults, found = *np.zeros((2, len(rows)), np.bool_), dict[int, InputError](), []
    if sides := _all_at_once(given, hints, colour):
        own, other, plain, assumed = sides
        plain &= (
            legality.floating(geometry, own | other) | bitboard.fours(geometry, own) | bitboard.fours(geometry, other)
        ) == 0
        mover, discs = own, own | other
    doubtful = np.flatnonzero(~plain).tolist()
    for index in doubtful:
        try:
            one = parse(_observation(given, index) if isinstance(given, Mapping) else given[index], hints)
            if isinstance(one, Discs):
                one = (one._replace(to_move=colour) if one.level and not one.to_move else one).checked(geometry)
            found.append((one.position.mover, one.position.discs, one.turn_assumed))
        except InputError as error:
            faults[index] = error.with_traceback(None)
            found.append((0, 0, False))
    if found:
        mover[doubtful], discs[doubtful], assumed[doubtful] = zip(*found, strict=True)
    return PositionArrays(mover, discs, faults, assumed)


def _observation(given: Mapping[str, Any], index: int) -> dict[str, Any]:
    return {key: value[index] if key in ("observation", "action_mask") else value for key, value in given.items()}


def _all_at_once(
    given: Written, hints: Hints, colour: Colour | None
) -> tuple[Bitboards, Bitboards, Flags, Flags] | None:
    """For arrays of numbers: the mover's discs, the other's, where both seem right, and where the turn is open."""
    geometry, notation, observed = hints.geometry, hints.notation or Notation.GRID, isinstance(given, Mapping)
    cells, grid = _numbers(given["observation"] if observed else given), (geometry.height, geometry.width)
    is_open = notation is not Notation.PLANES and not observed
    if cells.shape[1:] in ((*grid, 2), (2, *grid)) and (observed or notation in PLANE_NOTATIONS):
        planes = np.moveaxis(cells, 1 if cells.shape[1] == 2 else 3, 0).reshape(2, len(cells), geometry.cell_count)
        first, second, empty, notation = planes[0] == 1, planes[1] == 1, (planes == 0).all(axis=0), Notation.GRID
        known = empty | (first & (planes[1] == 0)) | (second & (planes[0] == 0))
    elif (
        cells.shape[1:] in (grid, (geometry.cell_count,))
        and not observed
        and notation not in (Notation.MOVES, *PLANE_NOTATIONS)
    ):
        cells = cells.reshape(len(cells), geometry.cell_count)
        first, second = cells == 1, cells == (-1 if cells.min(initial=0) < 0 else 2)
        known = first | second | (cells == 0)
    else:
        return None
    red, yellow = (_bitboards(side, cell_order(geometry, notation), geometry) for side in (first, second))
    lead = np.bitwise_count(red).astype(np.int8) - np.bitwise_count(yellow).astype(np.int8)
    first_moves: Any = not is_open or colour is not Colour.YELLOW
    if observed:
        masks = _numbers(given.get("action_mask", ()))
        if given.keys() != {"observation", "action_mask"} or masks.shape != (len(cells), geometry.width):
            return None
        first_moves = (masks == 1).any(axis=1)
    first_moves = np.where(lead == 0, first_moves, lead < 0)
    plain = (abs(lead) <= 1) & (first_moves | is_open | observed) & (known.all() or known.all(axis=1))
    return (
        np.where(first_moves, red, yellow),
        np.where(first_moves, yellow, red),
        plain,
        (lead == 0) & (is_open and not colour),
    )


def _numbers(given: Written) -> NDArray[Any]:
    """An array of numbers, or else an empty one. Lists are never made arrays of text, all as wide as the widest."""
    if isinstance(given, np.ndarray) and given.dtype.kind in "biuf":
        return given
    with suppress(ValueError, TypeError, OverflowError):
        if all(isinstance(row, list | np.ndarray) for row in given):
            return np.array(list(given), np.float64)
    return np.empty(0)


def _bitboards(held: Flags, order: list[int], geometry: Geometry) -> Bitboards:
    # Sums of distinct powers of two below 2**53 are exact in floats, whose matrix product is much the fastest.
    bits: Bitboards = np.array(order, np.float64 if geometry.key_bits <= 53 else geometry.dtype)
    return (held @ bits).astype(geometry.dtype)
