"""Compares a book's counts with those of others. They are only ever compared against."""

from typing import NamedTuple

from c4book.book import Book
from c4book.checks.report import CheckReport
from c4solver.geometry import STANDARD


class Tally(NamedTuple):
    """A ply's unfinished positions, mirrors counted once, and their results for the mover."""

    positions: int
    wins: int
    draws: int
    score_sum: int


# For 7x6, by ply. Counted from Markus Thill's 12-ply table for BitBully, backed up by minimax. With mirrors and
# finished games added, the results are those of Markus Böck's strong solution (arXiv 2507.05267).
PUBLISHED_TALLIES = (
    Tally(1, 1, 0, 1),
    Tally(4, 2, 1, 2),
    Tally(25, 14, 6, 22),
    Tally(121, 74, 29, 137),
    Tally(568, 349, 101, 1_376),
    Tally(2_144, 1_250, 349, 2_579),
    Tally(8_231, 5_457, 972, 29_409),
    Tally(27_109, 15_729, 2_973, 47_509),
    Tally(91_295, 62_373, 7_344, 415_460),
    Tally(269_531, 158_841, 21_452, 644_801),
    Tally(809_464, 561_496, 48_776, 4_203_931),
    Tally(2_148_087, 1_289_600, 127_900, 6_274_826),
    Tally(5_832_236, 4_096_291, 270_947, 32_336_983),
)


def check_published(book: Book, tallies: dict[int, Tally], report: CheckReport) -> bool:
    """Returns whether there are any for this book."""
    if book.root or book.geometry is not STANDARD:
        lacking = "a book under a root" if book.geometry is STANDARD else f"the {book.geometry} board"
        report.not_covered.append(f"Published counts: c4book has none for {lacking}.")
        return False
    last = min(book.depth, len(PUBLISHED_TALLIES) - 1)
    faults = [
        f"ply {ply} has {name.replace('_', ' ')} {ours:,}, not {theirs:,}"
        for ply in range(last + 1)
        for name, ours, theirs in zip(Tally._fields, tallies[ply], PUBLISHED_TALLIES[ply], strict=True)
        if ours != theirs and (book.exact or name != "score_sum")
    ]
    compared = "positions, results and score sums" if book.exact else "positions and results"
    report.add("published counts", faults[:3], f"{compared} of plies 0 to {last} are as published")
    if last < book.depth:
        report.not_covered.append(f"Published counts beyond ply {last}.")
    return True
