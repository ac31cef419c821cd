"""What a move is worth to its player: a finished game's value, or else minus the value of the position that it makes.

There is one version for a position and one for arrays. A position is worth as much as its best move.
"""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.position import Position
from c4solver.scores import Bounds, win_now

ABSENT = -128
"""In an array of values: there is no such move, or its value is not known. In eight bits it is its own negative."""

Values: TypeAlias = NDArray[np.int8]

_negated = cache(Bounds.__neg__)


def final_score(position: Position) -> int | None:
    """The score of a finished game, for the side that would move next. None while it goes on."""
    if position.won:
        return -win_now(position.geometry, position.ply - 1)
    return 0 if position.discs == position.geometry.all_cells else None


def column_bounds(position: Position, bounds_of: Callable[[Position], Bounds]) -> list[Bounds | None]:
    """The worth of each column, or None where no disc can be played. `bounds_of` gets only unfinished positions."""
    if position.won:
        return [None] * position.geometry.width
    return column_bounds_by_bits(position, lambda mover, discs: bounds_of(Position(mover, discs, position.geometry)))


def column_bounds_by_bits(position: Position, bounds_of: Callable[[int, int], Bounds]) -> list[Bounds | None]:
    """`column_bounds` of a game that nobody has won. `bounds_of` gets `mover` and `discs`, which is much faster."""
    geometry, opponent, discs = position.geometry, position.opponent, position.discs
    moves = bitboard.playable(geometry, discs)
    wins = bitboard.threats(geometry, position.mover, discs)
    found: list[Bounds | None] = []
    for shift in range(0, geometry.key_bits, geometry.stride):
        landing = moves & (geometry.first_column << shift)
        if not landing:
            found.append(None)
        elif landing & wins or discs | landing == geometry.all_cells:
            score = win_now(geometry, position.ply) if landing & wins else 0
            found.append(Bounds(score, score))
        else:
            found.append(_negated(bounds_of(opponent, discs | landing)))
    return found


def final_values(geometry: Geometry, mover: Bitboards, discs: Bitboards, exact: bool = True) -> Values:
    """`final_score` for arrays, or its sign if not `exact`, with ABSENT where the game goes on."""
    values = np.full(discs.shape, ABSENT, np.int8)
    values[discs == geometry.all_cells] = 0
    won = bitboard.fours(geometry, mover ^ discs) != 0
    values[won] = -win_now(geometry, np.bitwise_count(discs[won]).astype(np.int64) - 1) if exact else -1
    return values


def cells_by_column(geometry: Geometry, cells: Bitboards) -> Bitboards:
    """Each bitboard split into its columns, along a new last axis."""
    columns: Bitboards = np.array([geometry.column_cells(column) for column in geometry.columns], geometry.dtype)
    return cells[..., None] & columns


def column_values(
    geometry: Geometry,
    mover: Bitboards,
    discs: Bitboards,
    values_of: Callable[[Bitboards, Bitboards], Values],
    exact: bool = True,
) -> Values:
    """`column_bounds` for arrays, along a new last axis. Values are scores, or their signs if not `exact`.

    `values_of` is called once, with the `mover` and `discs` of all unfinished children, and may answer ABSENT.
    """
    opponent = mover ^ discs
    moves = bitboard.playable(geometry, discs) * (bitboard.fours(geometry, opponent) == 0)
    landings = cells_by_column(geometry, moves)
    next_mover, next_discs = np.broadcast_to(opponent[..., None], landings.shape), discs[..., None] | landings
    wins = bitboard.winning_moves(geometry, mover, discs)[..., None]
    ending = (landings != 0) & (((landings & wins) != 0) | (next_discs == geometry.all_cells))
    going_on, values = (landings != 0) & ~ending, np.full(landings.shape, ABSENT, np.int8)
    values[ending] = final_values(geometry, next_mover[ending], next_discs[ending], exact)
    values[going_on] = values_of(next_mover[going_on], next_discs[going_on])
    return np.negative(values, out=values)
