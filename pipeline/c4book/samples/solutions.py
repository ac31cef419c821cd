"""Plays puzzles out: the fastest win against the longest defence."""

import numpy as np
from numpy.typing import NDArray

from c4book.analysis.arrays import ArrayScorer
from c4book.analysis.estimate import centre_first
from c4book.samples.games import Games, spell
from c4solver import bitboard
from c4solver.backing_up import cells_by_column


def solutions(puzzles: Games, win_in: int, scorer: ArrayScorer) -> NDArray[np.bytes_]:
    """The moves of both sides, up to the four. Of equally good ones, a block comes first, then the most central."""
    geometry, mover, discs = scorer.geometry, puzzles["mover"], puzzles["discs"]
    off_centre = np.argsort(centre_first(geometry))
    moves = np.empty((len(puzzles), 2 * win_in - 1), np.uint8)
    for number in range(moves.shape[1]):
        blocks = cells_by_column(geometry, bitboard.winning_moves(geometry, mover ^ discs, discs)) != 0
        preference = np.where(blocks, geometry.width, 0) - off_centre
        column = np.where(scorer.score(mover, discs).best, preference, -geometry.width).argmax(axis=1)
        landings = cells_by_column(geometry, bitboard.playable(geometry, discs))
        mover, discs = mover ^ discs, discs | landings[np.arange(len(puzzles)), column]
        moves[:, number] = spell(geometry, column)
    return moves.view(f"S{moves.shape[1]}")[:, 0]
