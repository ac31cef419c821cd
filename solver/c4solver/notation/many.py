"""Many positions, in any notation, read into arrays of bitboards.

The usual forms are read all at once. Any position that is not plainly right there is read again alone, so the readers
of one position have the last word, and give every error.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard, legality
from c4solver.bitboard import Bitboards
from c4solver.colours import Colour
from c4solver.errors import InputError
from c4solver.geometry import MOST_KEY_BITS, BoardChoice, Geometry
from c4solver.notation.grids import PLANE_NOTATIONS, Discs, Hints, cell_order
from c4solver.notation.moves import respelling
from c4solver.notation.reading import Written, parse
from c4solver.setups import Notation

Flags = NDArray[np.bool_]

_ALPHABETS = (b"012", b".xo", b"bxo")  # for an empty cell, Red and Yellow
_FRAME = frozenset(b"\0\r\n ,;.|/[]()'\"")  # no words, which might speak of the turn
_LONGEST_GRID = 1000
_FLOAT_BITS = 53


class PositionArrays(NamedTuple):
    """Positions side by side. One that could not be read stands as the empty board, and has its error in `faults`."""

    mover: Bitboards
    discs: Bitboards
    faults: dict[int, InputError]
    turn_assumed: Flags


class _Sides(NamedTuple):
    """Two sides' discs, and where they were `understood`. With as many of each, the first moves if it `began`."""

    first: Bitboards
    second: Bitboards
    understood: Flags
    began: Flags | bool | None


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
    geometry, observed = hints.geometry, isinstance(given, Mapping)
    nothing: Bitboards = np.zeros(len(given["observation"] if observed else given), geometry.dtype)
    first, second, plain, began = _all_at_once(given, hints) or _Sides(nothing, nothing, nothing != 0, None)
    lead = np.bitwise_count(first).astype(np.int8) - np.bitwise_count(second).astype(np.int8)
    first_moves = np.where(lead == 0, colour is not Colour.YELLOW if began is None else began, lead < 0)
    mover, discs = np.where(first_moves, first, second), first | second
    found = PositionArrays(mover, discs, {}, (lead == 0) & (began is None and colour is None))
    fours = bitboard.fours(geometry, first) | bitboard.fours(geometry, second)
    plain = plain & (abs(lead) <= 1) & ((legality.floating(geometry, discs) | fours) == 0)
    for index in np.flatnonzero(~plain).tolist():
        try:
            one = parse(_nth_observation(given, index) if observed else given[index], hints)
            if isinstance(one, Discs):
                is_open = one.equal_counts and not one.to_move
                one = (one._replace(to_move=colour) if is_open and colour else one).checked(geometry)
            read = one.position.mover, one.position.discs, one.turn_assumed
        except InputError as error:
            read, found.faults[index] = (0, 0, False), error.with_traceback(None)
        mover[index], discs[index], found.turn_assumed[index] = read
    return found


def _nth_observation(given: Mapping[str, Any], index: int) -> dict[str, Any]:
    return {key: value[index] if key in ("observation", "action_mask") else value for key, value in given.items()}


def _all_at_once(given: Written, hints: Hints) -> _Sides | None:
    if isinstance(given, Mapping):
        return _observations(given, hints.geometry)
    kinds = set() if isinstance(given, np.ndarray) and given.dtype.kind in "biuf" else set(map(type, given))
    if kinds and kinds <= {str, np.str_}:
        return _spelt_alike(given, hints) or (_games(given, hints) if hints.allows_moves else None)
    if kinds == {dict}:
        return _marked_grids(given, hints)
    if hints.notation not in PLANE_NOTATIONS:
        return _grids(_numbers(given), hints) or (_spelt_alike(given, hints) if kinds == {list} else None)
    if (sides := _planes(_numbers(given), hints.geometry)) and hints.notation is Notation.PLANES:
        can_move = np.bitwise_count(sides.first) <= np.bitwise_count(sides.second)
        return sides._replace(understood=sides.understood & can_move, began=True)
    return sides


def _observations(given: Mapping[str, Any], geometry: Geometry) -> _Sides | None:
    """PettingZoo's. Only the player to move has a mask that allows anything."""
    sides, masks = _planes(_numbers(given["observation"]), geometry), _numbers(given.get("action_mask", ()))
    if sides and len(given) == 2 and masks.shape == (len(sides.first), geometry.width):
        return sides._replace(began=(masks == 1).any(axis=1))
    return None


def _marked_grids(rows: Sequence[dict[str, Any]], hints: Hints) -> _Sides | None:
    """Kaggle's observations. With equal counts, only a mark of 1 settles the turn."""
    usual = all(row.keys() == {"board", "mark"} and type(row["mark"]) in (int, str) for row in rows)
    if not usual or not (sides := _grids(_numbers([row["board"] for row in rows]), hints)):
        return None
    uneven = np.bitwise_count(sides.first) != np.bitwise_count(sides.second)
    settled = uneven | np.array([row["mark"] in (1, "1") for row in rows])
    return sides._replace(understood=sides.understood & settled, began=True)


def _games(texts: Sequence[str], hints: Hints) -> _Sides:
    """Plays all move strings side by side. A character that is no move adds no disc, which the count then shows."""
    geometry, lengths = hints.geometry, np.fromiter(map(len, texts), np.int64)
    longest = min(max(int(lengths.max()), 1), geometry.cell_count)
    bottom_cells = np.zeros(128, geometry.dtype)
    for code, symbol in respelling(geometry, hints.zero_based).items():
        if symbol in geometry.symbols and chr(code).isdigit() == symbol.isdigit():
            bottom_cells[code] = geometry.cell(geometry.symbols.index(symbol) + 1, 1)
    codes = np.array(texts, f"U{longest}").view(np.uint32).reshape(-1, longest).clip(max=127)
    sides = np.zeros((2, len(texts)), geometry.dtype)
    for ply, moves in enumerate(codes.T):
        discs = sides[0] | sides[1]
        sides[ply % 2] |= (discs + bottom_cells[moves]) & ~discs
    return _Sides(sides[0], sides[1], np.bitwise_count((sides[0] | sides[1]) & geometry.all_cells) == lengths, True)


def _grids(cells: NDArray[Any], hints: Hints) -> _Sides | None:
    geometry, notation = hints.geometry, hints.notation or Notation.GRID
    shapes = (geometry.height, geometry.width), (geometry.cell_count,)
    if cells.shape[1:] not in shapes or notation in (Notation.MOVES, *PLANE_NOTATIONS):
        return None
    red, yellow = cells == 1, cells == (-1 if cells.min(initial=0) < 0 else 2)
    return _sides(red, yellow, red | yellow | (cells == 0), geometry, notation)


def _spelt_alike(given: Written, hints: Hints) -> _Sides | None:
    """Texts, or lists of symbols, that differ from the first only in their cells are read as that grid is."""
    try:
        if not isinstance(first := parse(given[0], hints), Discs):
            return None
        texts = [row if isinstance(row, str) else "\0".join(row) for row in given]
    except (InputError, TypeError):
        return None
    if (size := len(texts[0])) > _LONGEST_GRID:
        return None
    text = "".join(row if len(row) == size else "?" * size for row in texts)
    symbols = np.frombuffer(text.encode("ascii", "replace"), np.uint8).reshape(-1, size)
    for alphabet in _ALPHABETS:
        is_cell = np.isin(symbols[0], list(alphabet))
        numbers = np.full(256, len(alphabet), np.int8)
        numbers[list(alphabet)] = range(len(alphabet))
        cells, frames = numbers[symbols[:, is_cell]], symbols[:, ~is_cell]
        sides = _grids(cells, Hints.of(hints.geometry, False, first.notation))
        if sides and _FRAME.issuperset(frames[0].tolist()):
            # Without its b, a full board does not show that it runs as UCI's do.
            alike = (frames == frames[0]).all(axis=1) & (cells == 0).any(axis=1)
            return sides._replace(understood=sides.understood & alike)
    return None


def _planes(cells: NDArray[Any], geometry: Geometry) -> _Sides | None:
    if cells.shape[1:] not in ((2, geometry.height, geometry.width), (geometry.height, geometry.width, 2)):
        return None
    first, second = np.ascontiguousarray(np.moveaxis(cells, 1 if cells.shape[1] == 2 else 3, 0))
    own, other = first == 1, second == 1
    return _sides(own, other, (first == (own & ~other)) & (second == other), geometry, Notation.GRID)


def _sides(first: Flags, second: Flags, known: Flags, geometry: Geometry, notation: Notation) -> _Sides:
    bits = cell_order(geometry, notation)
    first, second, known = (flags.reshape(len(known), len(bits)) for flags in (first, second, known))
    understood = np.ones(len(known), np.bool_) if known.all() else np.asarray(known.all(axis=1))
    return _Sides(_bitboards(first, bits, geometry), _bitboards(second, bits, geometry), understood, None)


def _bitboards(flags: Flags, bits: Sequence[int], geometry: Geometry) -> Bitboards:
    """For each row, the sum of the flagged bits. Floats make much the fastest product, for as many as they hold."""
    boards: Bitboards = np.zeros(len(flags), geometry.dtype)
    for shift in range(0, geometry.key_bits, _FLOAT_BITS):
        weights = np.array([(bit >> shift) % (1 << _FLOAT_BITS) for bit in bits], np.float64)
        boards |= (flags @ weights).astype(np.int64).astype(geometry.dtype, copy=False) << shift
    return boards


def _numbers(given: Written) -> NDArray[Any]:
    """An array of numbers, or else an empty one. Lists never become arrays of text, all as wide as the widest."""
    if isinstance(given, np.ndarray) and given.dtype.kind in "biuf":
        return given
    with suppress(ValueError, TypeError, OverflowError):
        if all(isinstance(row, list | np.ndarray) and len(row) <= MOST_KEY_BITS for row in given):
            return np.array(list(given), np.float64)
    return np.empty(0)
