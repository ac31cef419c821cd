"""How far a build is, read from its folder alone."""

import os
import time
from typing import NamedTuple

from c4book.builds import lock
from c4book.builds.identity import Identity
from c4book.builds.manifest import Run
from c4book.builds.reader import BOOK, Build

_RECENT_SECONDS = 1800


class BuildStatus(NamedTuple):
    identity: Identity
    stage: str | None
    """The first stage with work left; None if the build is finished."""
    running: bool
    plies: dict[int, tuple[int, int]]
    """For each ply, the positions that are stored and all that there are."""
    rate: float | None
    """Positions proved a second, of late."""
    seconds_left: float | None
    idle_seconds: float | None
    """How long ago the newest shard was written."""
    runs: list[Run]


def status(folder: str | os.PathLike[str]) -> BuildStatus:
    """Looks only at which files exist and when they were written, and disturbs no running build."""
    build = Build(folder)
    written, depth = build.written(), build.identity.depth
    plies = {
        plan.ply: (build.rows(shard for shard in written if shard.ply == plan.ply), plan.positions)
        for plan in build.manifest.plies
    }
    missing = {shard.ply for shard in build.shards() if shard not in written}
    left = {
        "enumerate": not plies,
        "prove": depth in missing,
        "back up": bool(missing),
        "compact": not build.folder.info(BOOK),
    }
    stage = next((name for name, is_left in left.items() if is_left), None)
    proved = sorted((file.modified, build.rows([shard])) for shard, file in written.items() if shard.ply == depth)
    rate = _rate(proved, build.manifest.runs) if stage == "prove" else None
    seconds_left = (plies[depth][1] - plies[depth][0]) / rate if rate else None
    idle = max(time.time() - max(file.modified for file in written.values()), 0) if written else None
    return BuildStatus(
        build.identity, stage, lock.is_held(build.folder), plies, rate, seconds_left, idle, build.manifest.runs
    )


def _rate(proved: list[tuple[float, int]], runs: list[Run]) -> float | None:
    """From the (time, rows) of the newest files within one run, so that pauses between runs do not count."""
    end = float("inf")
    for run in reversed(runs):
        own = [(at, rows) for at, rows in proved if run.started.timestamp() <= at < end]
        recent = [(at, rows) for at, rows in own if at > own[-1][0] - _RECENT_SECONDS]
        if recent and recent[-1][0] > recent[0][0]:
            return sum(rows for _, rows in recent[1:]) / (recent[-1][0] - recent[0][0])
        end = run.started.timestamp()
    return None
