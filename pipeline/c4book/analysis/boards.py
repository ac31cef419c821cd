"""Many positions, in any notation, read into arrays of bitboards."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver import Colour, InputError, NotationError, Position, Setup, bitboard, legality
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.grid import Discs, as_array, split_colours, split_observations
from c4solver.notation import PLAIN_MOVES, Written, parse


class Many(NamedTuple):
    """Positions side by side. One that could not be read stands as the empty board, and has its error in `faults`."""

    mover: Bitboards
    discs: Bitboards
    faults: dict[int, InputError]


def read_many(given: Written, zero_based: bool, to_move: Colour) -> Many:
    """`to_move` has the turn on those grids where both colours have as many discs."""
    if isinstance(given, Mapping):
        return _check(*split_observations(given), Colour.RED)
    try:
        if (cells := _as_cells(given)) is not None:
            return _check(*split_colours(cells), to_move)
    except NotationError:
        pass  # Reading the boards one by one finds which are at fault.
    return _read_each(given.tolist() if isinstance(given, np.ndarray) else given, zero_based, to_move)


def _as_cells(given: Written) -> NDArray[Any] | None:
    if not isinstance(given, np.ndarray) and not all(isinstance(board, list | np.ndarray) for board in given):
        return None
    cells = as_array(given)
    return (
        cells.reshape(len(cells), STANDARD.cell_count)
        if cells.shape[1:] in ((STANDARD.cell_count,), (STANDARD.height, STANDARD.width))
        else None
    )


def _read_each(given: Sequence[Written], zero_based: bool, to_move: Colour) -> Many:
    boards, faults = [], dict[int, InputError]()
    for index, written in enumerate(given):
        try:
            boards.append(_read_one(written, zero_based, to_move))
        except InputError as error:
            boards.append((0, 0))
            faults[index] = error.with_traceback(None)
    mover, discs = np.array(boards, np.int64).reshape(-1, 2).T.copy()
    return Many(mover, discs, faults)


def _read_one(written: Written, zero_based: bool, to_move: Colour) -> tuple[int, int]:
    if isinstance(written, str) and not zero_based and PLAIN_MOVES.fullmatch(written):
        position = Position.from_moves(written)
    elif isinstance(found := parse(written, zero_based), Setup):
        position = found.position
    else:
        level = found.red.bit_count() == found.yellow.bit_count()
        return legality.check(found._replace(to_move=to_move) if level and not found.to_move else found)[:2]
    return position.mover, position.discs


def _check(red: Bitboards, yellow: Bitboards, to_move: Colour) -> Many:
    """Passes the plainly legal boards all at once, and asks about the others one by one."""
    discs, lead = red | yellow, np.bitwise_count(red).astype(np.int8) - np.bitwise_count(yellow).astype(np.int8)
    mover = np.where((lead < 0) | ((lead == 0) & (to_move is Colour.RED)), red, yellow)
    doubtful = ((legality.floating(discs) | bitboard.fours(STANDARD, red) | bitboard.fours(STANDARD, yellow)) != 0) | (
        abs(lead) > 1
    )
    rows = np.flatnonzero(doubtful).tolist()
    asked = _read_each([Discs(int(red[row]), int(yellow[row])) for row in rows], False, to_move)
    mover[rows], discs[rows] = asked.mover, asked.discs
    return Many(mover, discs, {rows[index]: error for index, error in asked.faults.items()})
