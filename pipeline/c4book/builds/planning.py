"""What a build will need, before anyone commits to it."""

from typing import NamedTuple

import numpy as np

from c4book.builds import stages, tasks
from c4book.builds.identity import Identity
from c4book.builds.manifest import PlyShards
from c4book.builds.shards import Shard, affordable, shards_of
from c4book.builds.tasks import Sample, Timing
from c4book.cluster import Workers
from c4book.progress import Progress, no_progress

_MOST_SAMPLES, _FEWEST_SAMPLES = 128, 4
_SAMPLE_SECONDS = 20.0

# Neighbours share work through the table, so a position costs less the longer the run that it is part of: about in
# proportion to the run's length to this power. Builds of 4,000 to 130,000 positions gave -0.11 to -0.15.
_SHARING = -0.14
_BYTES_A_ROW, _BYTES_A_FILE = 6, 1400
_PROCESS_BYTES = 400 << 20


class Plan(NamedTuple):
    identity: Identity
    plies: list[PlyShards]
    parquet_bytes: int
    book_bytes: int
    driver_bytes: int
    node_bytes: int
    table_bytes: int
    threads: int
    sampled: int
    """How many positions were timed."""
    core_seconds: float
    is_lower_bound: bool
    """Whether part of the sample took too long to wait for."""


def plan(identity: Identity, workers: Workers, progress: Progress = no_progress) -> Plan:
    """Counts the positions, and times the search on a sample of them. Writes nothing."""
    plies = stages.enumerate_plies(identity, workers, progress)
    samples, timings = _samples(identity, plies[-1]), list[Timing]()
    total = sum(sample.rows.stop - sample.rows.start for sample in samples)
    # The first search in a table also pays for the system to map its memory, so that one is not timed.
    list(workers.map(tasks.time_sample, [Sample(shards_of(Identity(0), 0)[0], slice(1), 1.0)] * workers.threads))
    progress("sample", 0, total)
    for _, timing in workers.map(tasks.time_sample, samples):
        timings.append(timing)
        progress("sample", sum(timing.positions for timing in timings), total)
    book = identity.header.index().size
    table = max(workers.tables.values())
    return Plan(
        identity,
        plies,
        parquet_bytes=sum(ply.positions * _BYTES_A_ROW + len(ply.shard_rows) * _BYTES_A_FILE for ply in plies),
        book_bytes=book,
        driver_bytes=_PROCESS_BYTES + 2 * book,
        node_bytes=_PROCESS_BYTES + table,
        table_bytes=table,
        threads=workers.threads,
        sampled=total,
        core_seconds=_core_seconds(timings, plies[-1].positions),
        is_lower_bound=not all(timing.finished for timing in timings),
    )


def _samples(identity: Identity, ply: PlyShards) -> list[Sample]:
    """Short runs, evenly spread over the ply, that together are about as long as one shard."""
    count = min(max(affordable(identity) // 4, _FEWEST_SAMPLES), _MOST_SAMPLES, ply.positions)
    if not count:
        return []
    length = max(min(affordable(identity) // _MOST_SAMPLES, ply.positions // (16 * count)), 1)
    ends = np.cumsum(ply.shard_rows)
    samples = []
    for row in (2 * np.arange(count) + 1) * ply.positions // (2 * count):
        number = int(np.searchsorted(ends, row, side="right"))
        rows = ply.shard_rows[number]
        start = max(min(int(row - ends[number]) + rows, rows - length), 0)
        shard = Shard(identity, ply.ply, number, ply.shard_size)
        samples.append(Sample(shard, slice(start, min(start + length, rows)), _SAMPLE_SECONDS))
    return samples


def _core_seconds(timings: list[Timing], positions: int) -> float:
    sampled = sum(timing.positions for timing in timings)
    if not sampled:
        return 0
    each = sum(timing.seconds for timing in timings) / sampled
    return float(positions * each * (positions / (sampled / len(timings))) ** _SHARING)
