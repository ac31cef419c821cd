"""Checks a book against the rules of the game alone, with no search and without the code that enumerated it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from c4book.book import Book
from c4book.checks.published import Tally
from c4book.checks.report import CheckReport, Faults
from c4book.progress import Progress
from c4solver import Bounds, bitboard
from c4solver.backing_up import ABSENT, Values
from c4solver.bitboard import Bitboards
from c4solver.scores import win_now


def check_tree(book: Book, report: CheckReport, progress: Progress) -> dict[int, Tally]:
    """Walks down from the root, and returns each ply's counts.

    By induction, a book holds just the right positions if it holds the root, every unfinished child of a position above
    the deepest ply, and nothing else.
    """
    geometry, tallies = book.geometry, {}
    coverage, logic = Faults(geometry), Faults(geometry)
    reached = np.zeros(book.index.size, np.bool_)

    def reach(keys: Bitboards) -> Values:
        reached[book.index.slots(keys)] = True
        values = book.lookup(keys)
        coverage.add("moves that lead to a missing position", keys[values == ABSENT])
        return values

    reach(np.array([book.header.position.key], geometry.dtype))
    done, total = 0, len(book)
    progress("check", done, total)
    for ply in book.plies:
        for _, boards in book.index.boards(ply):
            twins = bitboard.mirror(geometry, boards)
            unequal = book.lookup(boards) != book.lookup(twins)
            logic.add("boards that differ from their mirror", np.minimum(boards, twins)[unequal])
        tallies[ply] = np.zeros(len(Tally._fields), np.int64)
        for keys, values in book.batches(ply):
            coverage.add("positions that no move leads to", keys[~reached[book.index.slots(keys)]])
            if ply < book.depth:
                wrong = values != _best_moves(book, keys, ply, reach)
                logic.add("values that do not follow from their children's", keys[wrong])
            else:
                logic.add("values of the deepest ply that the board rules out", keys[_ruled_out(book, keys, values)])
            tallies[ply] += len(values), (values > 0).sum(), (values == 0).sum(), values.sum()
            done += len(keys)
            progress("check", done, total)
    report.add("completeness", coverage.describe(), f"all {total:,} positions are there, and no others")
    above = total - tallies[book.depth][0]
    report.add("values", logic.describe(), f"all {above:,} above ply {book.depth} follow from their children's")
    return {ply: Tally(*counts.tolist()) for ply, counts in tallies.items()}


def _best_moves(book: Book, keys: Bitboards, ply: int, value_of: Callable[[Bitboards], Values]) -> NDArray[np.int64]:
    """What each position's best move is worth. This repeats `backing_up` on purpose, since the build relied on that."""
    geometry = book.geometry
    mover, discs = bitboard.decode(geometry, keys)
    wins = bitboard.winning_moves(geometry, mover, discs)
    best = np.where(wins != 0, win_now(geometry, ply) if book.exact else 1, ABSENT)
    for column in geometry.columns:
        landing = bitboard.drop(geometry, discs, column)
        played = np.flatnonzero(landing & ~wins)
        after = (discs | landing)[played]
        going_on, value = after != geometry.all_cells, np.zeros(len(played), np.int8)
        value[going_on] = -value_of(bitboard.key(geometry, (mover ^ discs)[played], after)[going_on])
        best[played] = np.maximum(best[played], value)
    return best


def _ruled_out(book: Book, keys: Bitboards, values: Values) -> NDArray[np.bool_]:
    """A win at once has its score. Without one, the earliest win is with the mover's next disc but one."""
    geometry, ply = book.geometry, book.depth
    scores = Bounds.widest(geometry, ply).low, win_now(geometry, ply + 2), win_now(geometry, ply)
    low, high, win = scores if book.exact else (-1, 1, 1)
    wins = bitboard.winning_moves(geometry, *bitboard.decode(geometry, keys))
    return np.where(wins != 0, values != win, (values < low) | (values > high))
