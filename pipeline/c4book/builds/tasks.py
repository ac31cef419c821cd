"""What a worker does with a shard. Workers touch no file: the driver stores what they return."""

import time
from typing import NamedTuple

from c4book.builds import parquet, shards
from c4book.builds.shards import Census, Listing, Shard
from c4solver import Solver, Stop


class Proved(NamedTuple):
    """A shard's Parquet file, and what its search cost."""

    file: bytes
    seconds: float
    nodes: int


def count(_solver: Solver, shard: Shard, _stop: Stop) -> Census:
    return shards.census(shard)


def list_positions(_solver: Solver, shard: Shard, _stop: Stop) -> Listing:
    return shards.positions(shard)


def prove(solver: Solver, shard: Shard, stop: Stop) -> Proved:
    listing = shards.positions(shard)
    solver.warm_up()
    start = time.perf_counter()
    values, nodes = solver.prove(listing.keys, exact=shard.identity.exact, stop=stop)
    seconds = time.perf_counter() - start
    file = parquet.encode(shard, parquet.table_of(shard, listing, values, nodes), seconds)
    return Proved(file, seconds, int(nodes.sum()))
