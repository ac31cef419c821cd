"""Random positions to search, and the decisions that those searches meet."""

from typing import NamedTuple

import numpy as np

from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.engine import Engine
from c4solver.geometry import STANDARD
from c4solver.kernel.table import UNBOUNDED, contents
from c4solver.solver import ANY_SCORE

_COLUMN_CELLS = np.array([STANDARD.column_cells(column) for column in STANDARD.columns])


class Decisions(NamedTuple):
    """Positions whose score reaches beta, so that the search needs just one good move."""

    mover: Bitboards
    discs: Bitboards
    beta: Bitboards


def moves_of(mover: Bitboards, discs: Bitboards) -> Bitboards:
    """For each position, the cell of each column's move, or 0 if the column is full or loses at once."""
    return np.asarray(
        bitboard.safe_moves(STANDARD, discs, bitboard.threats(STANDARD, mover ^ discs, discs))[:, None] & _COLUMN_CELLS
    )


def random_keys(ply: int, games: int, random: np.random.Generator) -> Bitboards:
    """Where random games stand after so many moves, less those that have ended or met a full column."""
    mover = discs = np.zeros(games, np.int64)
    for _ in range(ply):
        move = bitboard.playable(STANDARD, discs) & random.choice(_COLUMN_CELLS, len(discs))
        going = (move != 0) & (bitboard.fours(STANDARD, mover | move) == 0)
        mover, discs = (mover ^ discs)[going], (discs | move)[going]
    return bitboard.key(STANDARD, mover, discs)


def decisions(engine: Engine, keys: Bitboards, exact: bool, random: np.random.Generator) -> Decisions:
    """Searches these positions, and reads from the table where it had to choose among moves.

    Those are the positions with a lower bound, and the children of those with an upper bound. Each is as likely as
    any other: to favour the costly ones would pick just the cases where today's ordering is wrong.
    """
    engine.clear()
    engine.prove(keys, exact, np.tile(ANY_SCORE, (len(keys), 1)))
    keys, low, high = contents(engine.table)
    mover, discs = bitboard.decode(STANDARD, keys)
    move = moves_of(mover, discs)[np.arange(len(keys)), random.integers(STANDARD.width, size=len(keys))]
    beta = np.concatenate([low, np.where(move != 0, -high, -UNBOUNDED)])
    mover, discs = np.concatenate([mover, mover ^ discs]), np.concatenate([discs, discs | move])
    useful = (beta > -UNBOUNDED) & (np.count_nonzero(moves_of(mover, discs), axis=1) > 1)
    return Decisions(mover[useful], discs[useful], (beta if exact else np.minimum(beta, 1))[useful])
