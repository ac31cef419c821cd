"""Random positions to search, and the decisions that those searches meet."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard
from c4solver.backing_up import cells_by_column
from c4solver.bitboard import Bitboards
from c4solver.engine import Engine
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import packed_zeros, unpack
from c4solver.kernel.table import UNBOUNDED
from c4solver.kernel.trials import list_entries
from c4solver.solver import starting_bounds

_AT_ONCE = 4  # positions


class Decisions(NamedTuple):
    """Positions whose score reaches beta, so that the search needs just one good move."""

    mover: Bitboards
    discs: Bitboards
    beta: NDArray[np.int64]


def moves_of(geometry: Geometry, mover: Bitboards, discs: Bitboards) -> Bitboards:
    """For each position, the cell of each column's move, or 0 if the column is full or loses at once."""
    return cells_by_column(geometry, bitboard.choices(geometry, mover ^ discs, discs))


def empty_cells(geometry: Geometry, discs: Bitboards) -> NDArray[np.int64]:
    return np.asarray(geometry.cell_count - np.bitwise_count(discs).astype(np.int64))


def random_keys(geometry: Geometry, ply: int, games: int, random: np.random.Generator) -> Bitboards:
    """Where random games stand after so many moves, of which none allowed a four. Games that had to are left out."""
    mover = discs = np.zeros(games, geometry.dtype)
    for _ in range(ply):
        moves = moves_of(geometry, mover, discs)
        move = moves[np.arange(len(moves)), (random.random(moves.shape) * (moves != 0)).argmax(axis=1)]
        mover, discs = (mover ^ discs)[move != 0], (discs | move)[move != 0]
    return bitboard.key(geometry, mover, discs)


def table_contents(engine: Engine) -> tuple[Bitboards, NDArray[np.int64], NDArray[np.int64]]:
    """The key and the lowest and highest score of each position in a table."""
    geometry = engine.geometry
    keys = packed_zeros(geometry, len(engine.table) // packed_zeros(geometry, 1).size)
    bounds = np.zeros((len(keys), 2), np.int8)
    list_entries.on(geometry)(geometry, engine.table, keys, bounds)
    used = keys.any(axis=1)
    low, high = bounds[used].astype(np.int64).T
    return unpack(geometry, keys[used]), low, high


def search_some(engine: Engine, keys: Bitboards, exact: bool, most_nodes: int) -> None:
    """Searches these positions until the nodes are spent. What a position costs varies widely from board to board."""
    limit = engine.nodes + most_nodes
    for start in range(0, len(keys), _AT_ONCE):
        if engine.nodes < limit:
            some = keys[start : start + _AT_ONCE]
            engine.prove(some, exact, starting_bounds(engine.geometry, len(some)))


def decisions(engine: Engine, exact: bool, random: np.random.Generator) -> Decisions:
    """Reads from the table where its searches had to choose among moves.

    Those are the positions with a lower bound, and the children of those with an upper bound. Each is as likely as
    any other: to favour the costly ones would pick just the cases where today's ordering is wrong.
    """
    geometry = engine.geometry
    keys, low, high = table_contents(engine)
    mover, discs = bitboard.decode(geometry, keys)
    move = moves_of(geometry, mover, discs)[np.arange(len(keys)), random.integers(geometry.width, size=len(keys))]
    beta = np.concatenate([low, np.where(move != 0, -high, -UNBOUNDED)])
    mover, discs = np.concatenate([mover, mover ^ discs]), np.concatenate([discs, discs | move])
    useful = (beta > -UNBOUNDED) & (np.bitwise_count(bitboard.choices(geometry, mover ^ discs, discs)) > 1)
    return Decisions(mover[useful], discs[useful], (beta if exact else np.minimum(beta, 1))[useful])
