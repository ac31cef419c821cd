"""What a build will need, before anyone commits to it. However large the build, finding out takes a few minutes."""

import random
import time
from typing import NamedTuple

import numpy as np

from c4book.book import Book
from c4book.builds import tasks
from c4book.builds.identity import Identity
from c4book.builds.seeding import outcomes_of
from c4book.builds.shards import Census, Shard, affordable, count_boards, shards_of
from c4book.builds.tasks import TimedRun, Timing
from c4book.cluster import Workers
from c4book.progress import Progress, no_progress

# A ply that would take longer than this to count is estimated from some short ranges of its boards.
_COUNTING_SECONDS = 30.0
_RANGES, _RANGE_BOARDS = 256, 512

_MOST_RUNS, _FEWEST_RUNS = 128, 4
_RUN_SECONDS, _ROUND_SECONDS = 20.0, 60.0

# Neighbours share work through the table, so a position costs less the longer the run that it is part of: about in
# proportion to the run's length to this power. Builds of 4,000 to 130,000 positions gave -0.11 to -0.15.
_SHARING = -0.14
_BYTES_A_ROW, _BYTES_A_FILE = 6, 1400
_PROCESS_BYTES = 400 << 20


class Forecast(NamedTuple):
    identity: Identity
    plies: dict[int, Census]
    estimated_plies: list[int]
    """Those that were too large to count."""
    shards: int
    """Of the deepest ply."""
    parquet_bytes: int
    book_bytes: int
    driver_bytes: int
    node_bytes: int
    table_bytes: int
    threads: int
    sampled: int
    """How many positions were timed."""
    unfinished: int
    """How many of those were in runs that took too long to wait for. Then `core_seconds` is only a lower bound."""
    core_seconds: float


def plan(identity: Identity, workers: Workers, progress: Progress = no_progress, seed: Book | None = None) -> Forecast:
    """Counts the positions, and times the search on a sample of them. Writes nothing."""
    counted = _count(identity, workers, progress)
    plies = {ply: _total(identity, ply, counts) for ply, counts in counted.items()}
    timings = _time(identity, _runs(identity, counted[identity.depth]), seed, workers, progress)
    files = sum(len(shards_of(identity, ply)) for ply in identity.plies)
    book, table = identity.header.index().size, max(workers.tables.values())
    return Forecast(
        identity,
        plies,
        estimated_plies=[ply for ply, counts in counted.items() if _boards_in(counts) < count_boards(identity, ply)],
        shards=len(shards_of(identity, identity.depth)),
        parquet_bytes=sum(census.positions for census in plies.values()) * _BYTES_A_ROW + files * _BYTES_A_FILE,
        book_bytes=book,
        driver_bytes=_PROCESS_BYTES + 2 * book,
        node_bytes=_PROCESS_BYTES + table,
        table_bytes=table,
        threads=workers.threads,
        sampled=sum(timing.positions for timing in timings),
        unfinished=sum(timing.positions for timing in timings if not timing.finished),
        core_seconds=_core_seconds(timings, plies[identity.depth].positions),
    )


def _count(identity: Identity, workers: Workers, progress: Progress) -> dict[int, dict[Shard, Census]]:
    """For each ply, the census of all its shards or, if the ply before shows that this would be slow, of a sample."""
    counted: dict[int, dict[Shard, Census]] = {}
    seconds_a_board, positions = 0.0, 0
    progress("enumerate", 0, None)
    for ply in identity.plies:
        boards, shards = count_boards(identity, ply), shards_of(identity, ply)
        if boards > _RANGES * _RANGE_BOARDS and boards * seconds_a_board > _COUNTING_SECONDS:
            numbers = _evenly_spread(_RANGES, boards // _RANGE_BOARDS)
            shards = [Shard(identity, ply, number, _RANGE_BOARDS) for number in numbers]
        start, found = time.monotonic(), {}
        for index, census in workers.map(tasks.count, shards):
            found[index] = census
            positions += census.positions
            progress("enumerate", positions, None)
        counted[ply] = {shard: found[index] for index, shard in enumerate(shards)}
        seconds_a_board = (time.monotonic() - start) / _boards_in(counted[ply])
    return counted


def _evenly_spread(count: int, among: int) -> list[int]:
    return [(2 * part + 1) * among // (2 * count) for part in range(count)]


def _boards_in(counts: dict[Shard, Census]) -> int:
    return sum(len(shard.board_numbers) for shard in counts)


def _total(identity: Identity, ply: int, counts: dict[Shard, Census]) -> Census:
    boards, seen = count_boards(identity, ply), _boards_in(counts)
    return Census(*(sum(column) * boards // seen for column in zip(*counts.values(), strict=True)))


def _runs(identity: Identity, counts: dict[Shard, Census]) -> list[TimedRun]:
    """Short runs, evenly spread over the deepest ply, that together are about as long as one shard."""
    shards, sizes = list(counts), [census.positions for census in counts.values()]
    count = min(max(affordable(identity) // 4, _FEWEST_RUNS), _MOST_RUNS, sum(sizes))
    if not count:
        return []
    length = max(min(affordable(identity) // _MOST_RUNS, sum(sizes) // (16 * count)), 1)
    ends, runs = np.cumsum(sizes), []
    for row in _evenly_spread(count, sum(sizes)):
        place = int(np.searchsorted(ends, row, side="right"))
        start = max(min(int(row - ends[place]) + sizes[place], sizes[place] - length), 0)
        runs.append(TimedRun(shards[place], slice(start, min(start + length, sizes[place])), _RUN_SECONDS))
    return runs


def _time(
    identity: Identity, runs: list[TimedRun], seed: Book | None, workers: Workers, progress: Progress
) -> list[Timing]:
    """Times the runs in rounds that double, until one is cut short or the rounds have taken as long as one run may."""
    # The first search in a table also pays for the system to map its memory, so that one is not timed.
    (empty_board,) = shards_of(Identity(0, geometry=identity.geometry), 0)
    list(workers.map(tasks.time_run, [TimedRun(empty_board, slice(1), 1.0)] * workers.threads))
    runs, timings = random.Random(0).sample(runs, len(runs)), list[Timing]()
    total, deadline = sum(run.rows.stop - run.rows.start for run in runs), time.monotonic() + _RUN_SECONDS
    progress("sample", 0, total)
    while next_runs := runs[len(timings) :][: max(len(timings), _FEWEST_RUNS, workers.threads)]:
        seconds = min(_RUN_SECONDS, _ROUND_SECONDS * workers.threads / len(next_runs))
        next_runs = [
            run._replace(seconds=seconds, outcomes=outcomes_of(run.shard, seed)[run.rows] if seed else None)
            for run in next_runs
        ]
        for _, timing in workers.map(tasks.time_run, next_runs):
            timings.append(timing)
            progress("sample", sum(timing.positions for timing in timings), total)
        if time.monotonic() > deadline or not all(timing.finished for timing in timings):
            break
    return timings


def _core_seconds(timings: list[Timing], positions: int) -> float:
    sampled = sum(timing.positions for timing in timings)
    if not sampled:
        return 0
    each = sum(timing.seconds for timing in timings) / sampled
    return float(positions * each * (positions / (sampled / len(timings))) ** _SHARING)
