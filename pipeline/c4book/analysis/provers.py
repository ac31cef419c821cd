"""Proves many positions at once: on this machine's cores, or on a Ray cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from c4book.book import Values
from c4solver import Solver, Stop, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.machine import available_cpus

Task: TypeAlias = Callable[[Solver, Bitboards, Stop], Values]
Spread: TypeAlias = Callable[[Task, list[Bitboards]], Any]
"""Runs a task on each chunk, as a generator of (number of the chunk, values)."""

_MOST_CHUNKS = 1024


def prove_all(keys: Bitboards, exact: bool, spread: Spread, progress: Callable[[float], None]) -> Values:
    """Proves each distinct key once. The deepest go first, since the table then holds what the others lead to."""
    distinct, places = np.unique(keys, return_inverse=True)
    order = np.argsort(~np.bitwise_count(bitboard.decode(STANDARD, distinct)[1]), kind="stable")
    chunks, values = np.array_split(order, min(len(order), _MOST_CHUNKS)), np.empty(len(distinct), np.int8)
    with closing(spread(partial(prove_chunk, exact), [distinct[chunk] for chunk in chunks])) as results:
        for done, (number, proven) in enumerate(results, 1):
            values[chunks[number]] = proven
            progress(done / len(chunks))
    return values[places]


def prove_chunk(exact: bool, solver: Solver, keys: Bitboards, stop: Stop) -> Values:
    return solver.prove(keys, exact=exact, stop=stop).values


def on_threads(solver: Solver, cpus: int | None) -> Spread:
    def spread(task: Task, chunks: list[Bitboards]) -> Iterator[tuple[int, Values]]:
        solver.warm_up()
        stop, pool = Stop(), ThreadPoolExecutor(cpus or available_cpus())
        try:
            yield from enumerate(pool.map(lambda chunk: task(solver, chunk, stop), chunks))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)

    return spread


@contextmanager
def on_machines(address: str | None, cpus: int | None, memory: int | str | None) -> Iterator[Spread]:
    """The cluster at `address` or, without one, this machine, which needs no Ray."""
    if address is None:
        yield on_threads(Solver(memory), cpus)
    else:
        from c4book.cluster import Workers

        with Workers(address, cpus, memory) as workers:
            workers.connect()
            yield workers.map
