"""Proves some of the deepest ply again, by a search that takes none of the build's short cuts."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from c4book.book import Book
from c4book.checks.report import Faults, Report
from c4book.progress import Progress
from c4solver import SearchStoppedError, Solver, Stop, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD

# Unless a size is asked for, the sample is as much of this many positions as is proved in this time.
_SECONDS = 10
_MOST = 2000


def check_sample(
    book: Book, report: Report, solver: Solver, size: int | None, seed: int | None, cpus: int, progress: Progress
) -> None:
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    keys, searched = _draw(book, _MOST if size is None else size, seed)
    proved, faults = 0, Faults()
    if len(keys):
        solver.warm_up()
    stop = Stop(_SECONDS if size is None else None)

    def agrees(key: Bitboards) -> bool | None:
        if stop.is_set():
            return None
        try:
            return bool(solver.prove(key, exact=book.exact, stop=stop).values[0] == book.get_many(key)[0])
        except SearchStoppedError:
            return None

    pool, total = ThreadPoolExecutor(cpus), None if size is None else len(keys)
    try:
        progress("prove", 0, total)
        for key, verdict in zip(keys[:, None], pool.map(agrees, keys[:, None]), strict=True):
            if verdict is not None:
                proved += 1
                faults.add(f"values that a new search refutes (seed {seed})", key[:0] if verdict else key)
                progress("prove", proved, total)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)

    if proved:
        success = f"{proved:,} positions of ply {book.depth} have the same value when proved again (seed {seed})"
        report.add("sample", faults.describe(), success)
    if proved < searched:
        report.not_covered.append(
            f"{searched - proved:,} of the {searched:,} searched positions of ply {book.depth} were not proved again. "
            "A wrong value among them shows only if it changes a parent or a published count. --sample N proves more."
        )
    report.not_covered.append("The second search shares the rules of the game and the table's code with the first.")


def _draw(book: Book, size: int, seed: int) -> tuple[Bitboards, int]:
    """Deepest positions without a win at once, drawn evenly and in random order; and how many such there are."""
    random, count = np.random.default_rng(seed), 0
    drawn, tickets = np.zeros(0, np.int64), np.zeros(0)
    for keys, _ in book.batches(book.depth):
        mover, discs = bitboard.decode(STANDARD, keys)
        keys = keys[(bitboard.winning_moves(STANDARD, mover, discs) | bitboard.fours(STANDARD, mover ^ discs)) == 0]
        count += len(keys)
        drawn, tickets = np.concatenate([drawn, keys]), np.concatenate([tickets, random.random(len(keys))])
        if len(drawn) > 2 * size:
            lowest = np.argpartition(tickets, size)[:size]
            drawn, tickets = drawn[lowest], tickets[lowest]
    return drawn[np.argsort(tickets)[:size]], count
