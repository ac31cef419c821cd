"""Proves some of the deepest ply again, by a search that takes none of the build's short cuts."""

import secrets
from collections.abc import Iterator

import numpy as np

from c4book.book import Book
from c4book.checks.report import Faults, Report
from c4book.cluster import on_threads
from c4book.progress import Progress
from c4solver import SearchStoppedError, Solver, Stop, bitboard
from c4solver.bitboard import Bitboards

# Unless a size is asked for, the sample is as much of this many positions as is proved in this time.
SECONDS = 10
_MOST = 2000

SHARED_CODE = "The second search shares the rules of the game and the table's code with the first."


def check_sample(
    book: Book, report: Report, solver: Solver, size: int | None, seed: int | None, cpus: int | None, progress: Progress
) -> bool:
    """Returns whether the sample is as good as could be asked: it has a position, or none was searched or wanted."""
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    keys, searched = _draw(book, _MOST if size is None else size, seed)
    refuted, proved, total = np.zeros(len(keys), np.bool_), 0, None if size is None else len(keys)
    progress("prove", 0, total)
    for index, value in _prove(book, keys, solver, cpus, SECONDS if size is None else None) if len(keys) else ():
        refuted[index], proved = value != book.lookup(keys[index : index + 1])[0], proved + 1
        progress("prove", proved, total)

    if proved:
        faults = Faults(book.geometry)
        faults.add(f"values that a new search refutes (seed {seed})", keys[refuted])
        success = f"{proved:,} positions of ply {book.depth} have the same value when proved again (seed {seed})"
        report.add("sample", faults.describe(), success)
    if proved < searched:
        report.not_covered.append(
            f"{searched - proved:,} of the {searched:,} searched positions of ply {book.depth} were not proved again. "
            "A wrong value among them shows only if it changes a parent or a published count. --sample N proves more."
        )
    report.not_covered.append(SHARED_CODE)
    return bool(proved) or not len(keys)


def _prove(
    book: Book, keys: Bitboards, solver: Solver, cpus: int | None, seconds: float | None
) -> Iterator[tuple[int, int]]:
    """The index and value of each key that is proved in time. Loading the search does not count against that."""
    solver.warm_up()
    deadline = Stop(seconds)

    def value_of(solver: Solver, key: Bitboards, _: Stop) -> int | None:
        try:
            return None if deadline.is_set() else int(solver.prove(key, exact=book.exact, stop=deadline).values[0])
        except SearchStoppedError:
            return None

    with on_threads(solver, cpus) as workers:
        try:
            results = workers.map(value_of, list(keys[:, None]), in_order=True)
            yield from ((index, value) for index, value in results if value is not None)
        finally:
            deadline.set()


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
