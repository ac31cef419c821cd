"""Draws some of a book's deepest ply, and has them proved again."""

import numpy as np

from c4book.book import Book
from c4book.checks.report import CheckReport
from c4book.checks.second_search import SHARED_CODE, SecondSearch
from c4solver import SearchStoppedError, Solver, Stop, bitboard
from c4solver.bitboard import Bitboards

_MOST_BY_DEFAULT = 2000


def check_sample(book: Book, report: CheckReport, search: SecondSearch, solver: Solver) -> bool:
    """Returns whether the sample is as good as could be asked: it has a position, or none was searched or wanted."""

    def holds(solver: Solver, key: Bitboards, stop: Stop) -> bool | None:
        try:
            return bool(solver.prove(key, exact=book.exact, stop=stop).values[0] == book.lookup(key)[0])
        except SearchStoppedError:
            return None

    keys, searched = _draw(book, _MOST_BY_DEFAULT if search.size is None else search.size, search.seed)
    verdicts = search.verdicts(solver, holds, list(keys[:, None]))
    success = f"positions of ply {book.depth} have the same value when proved again"
    search.add_finding(report, book.geometry, keys.tolist(), verdicts, success)
    if left := searched - len(verdicts):
        report.not_covered.append(
            f"{left:,} of the {searched:,} searched positions of ply {book.depth} were not proved again. "
            "A wrong value among them shows only if it changes a parent or a published count. --sample N proves more."
        )
    report.not_covered.append(SHARED_CODE)
    return bool(verdicts) or not len(keys)


def _draw(book: Book, size: int, seed: int) -> tuple[Bitboards, int]:
    """Deepest positions without a win at once, drawn evenly and in random order; and how many such there are."""
    geometry, random, count = book.geometry, np.random.default_rng(seed), 0
    drawn, tickets = np.zeros(0, geometry.dtype), np.zeros(0)
    for keys, _ in book.batches(book.depth):
        mover, discs = bitboard.decode(geometry, keys)
        keys = keys[(bitboard.winning_moves(geometry, mover, discs) | bitboard.fours(geometry, mover ^ discs)) == 0]
        count += len(keys)
        drawn, tickets = np.concatenate([drawn, keys]), np.concatenate([tickets, random.random(len(keys))])
        if len(drawn) > 2 * size:
            lowest = np.argpartition(tickets, size)[:size]
            drawn, tickets = drawn[lowest], tickets[lowest]
    return drawn[np.argsort(tickets)[:size]], count
