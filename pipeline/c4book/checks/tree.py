"""Checks a book against the rules of the game alone, with no search and without the code that enumerated it."""

import numpy as np

from c4book.book import ABSENT, Book, Values
from c4book.checks.published import Tally
from c4book.checks.report import Faults, Report
from c4book.progress import Progress
from c4solver import Bounds, Position, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.scores import win_now


def check_tree(book: Book, report: Report, progress: Progress) -> dict[int, Tally]:
    """Walks down from the root, and returns each ply's counts.

    By induction, a book holds just the right positions if it holds the root, every unfinished child of a position above
    the deepest ply, and nothing else.
    """
    coverage, logic, tallies = Faults(), Faults(), {}
    reached = np.zeros(book.index.size, np.bool_)

    def reach(keys: Bitboards) -> Values:
        reached[book.index.slots(keys)] = True
        values = book.lookup(keys)
        coverage.add("moves that lead to a missing position", keys[values == ABSENT])
        return values

    reach(np.array([Position.from_moves(book.root).key]))
    done, total = 0, len(book)
    progress("check", done, total)
    for ply in book.plies:
        for _, boards in book.index.boards(ply):
            twins = bitboard.mirror(STANDARD, boards)
            unequal = book.lookup(boards) != book.lookup(twins)
            logic.add("boards that differ from their mirror", np.minimum(boards, twins)[unequal])
        tallies[ply], win = np.zeros(len(Tally._fields), np.int64), win_now(STANDARD, ply) if book.exact else 1
        for keys, values in book.batches(ply):
            coverage.add("positions that no move leads to", keys[~reached[book.index.slots(keys)]])
            mover, discs = bitboard.decode(STANDARD, keys)
            wins = bitboard.winning_moves(STANDARD, mover, discs)
            if ply < book.depth:
                best = np.where(wins, win, ABSENT)
                for column in STANDARD.columns:
                    landing = bitboard.drop(STANDARD, discs, column)
                    played = np.flatnonzero(landing & ~wins)
                    after = (discs | landing)[played]
                    value = np.zeros(len(played), np.int8)
                    value[after != STANDARD.all_cells] = -reach(
                        bitboard.key(STANDARD, (mover ^ discs)[played], after)[after != STANDARD.all_cells]
                    )
                    best[played] = np.maximum(best[played], value)
                logic.add("values that do not follow from their children's", keys[values != best])
            else:
                # Without a win at once, the earliest is with the mover's next disc but one.
                low, high = (Bounds.widest(STANDARD, ply).low, win_now(STANDARD, ply + 2)) if book.exact else (-1, 1)
                wrong = np.where(wins, values != win, (values < low) | (values > high))
                logic.add("values of the deepest ply that the board rules out", keys[wrong])
            tallies[ply] += len(values), (values > 0).sum(), (values == 0).sum(), values.sum()
            done += len(keys)
            progress("check", done, total)
    report.add("completeness", coverage.describe(), f"all {total:,} positions are there, and no others")
    above = total - tallies[book.depth][0]
    report.add("values", logic.describe(), f"all {above:,} above ply {book.depth} follow from their children's")
    return {ply: Tally(*counts.tolist()) for ply, counts in tallies.items()}
