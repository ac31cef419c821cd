"""What a worker does with a shard. Workers touch no file: the driver stores what they return."""

import time
from typing import NamedTuple

from c4book.book import Values
from c4book.builds import parquet, shards
from c4book.builds.shards import Census, Listing, Shard
from c4solver import SearchStoppedError, Solver, Stop


class Proved(NamedTuple):
    """A shard's Parquet file, and what its search cost."""

    file: bytes
    seconds: float
    nodes: int


class SeededShard(NamedTuple):
    """A shard, and the proven outcome of each of its positions."""

    shard: Shard
    outcomes: Values

    def __str__(self) -> str:
        return str(self.shard)


class TimedRun(NamedTuple):
    """Some neighbours among a shard's positions, and the most seconds to spend on them."""

    shard: Shard
    rows: slice
    seconds: float
    outcomes: Values | None = None

    def __str__(self) -> str:
        return f"a sample of {self.shard}"


class Timing(NamedTuple):
    positions: int
    seconds: float
    finished: bool


def count(_solver: Solver, shard: Shard, _stop: Stop) -> Census:
    return shards.census(shard)


def list_positions(_solver: Solver, shard: Shard, _stop: Stop) -> Listing:
    return shards.positions(shard)


def prove(solver: Solver, shard: Shard, stop: Stop, outcomes: Values | None = None) -> Proved:
    listing = shards.positions(shard)
    exact, geometry = shard.identity.exact, shard.identity.geometry
    solver.warm_up(geometry)
    start = time.perf_counter()
    values, nodes = solver.prove(listing.keys, exact=exact, outcomes=outcomes, stop=stop, board=geometry)
    seconds = time.perf_counter() - start
    file = parquet.encode(shard, parquet.table_of(shard, listing, values, nodes), seconds)
    return Proved(file, seconds, int(nodes.sum()))


def prove_seeded(solver: Solver, seeded: SeededShard, stop: Stop) -> Proved:
    return prove(solver, seeded.shard, stop, seeded.outcomes)


def time_run(solver: Solver, run: TimedRun, _stop: Stop) -> Timing:
    keys, identity = shards.positions(run.shard).keys[run.rows], run.shard.identity
    solver.warm_up(identity.geometry)
    start, finished = time.perf_counter(), True
    try:
        solver.prove(keys, exact=identity.exact, outcomes=run.outcomes, stop=Stop(run.seconds), board=identity.geometry)
    except SearchStoppedError:
        finished = False
    return Timing(len(keys), time.perf_counter() - start, finished)
