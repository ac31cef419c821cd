"""How many cores and how much memory this process may really use, container limits included."""

import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

_CGROUP_ROOT = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")


def available_memory() -> int:
    """The bytes that can still be allocated without swapping or meeting a container's limit."""
    free = [int(psutil.virtual_memory().available)]
    for group in _groups("memory"):
        limit = _words(group / "memory.max") or _words(group / "memory.limit_in_bytes")
        used = _words(group / "memory.current") or _words(group / "memory.usage_in_bytes")
        if limit and used and limit != ["max"]:
            words = _words(group / "memory.stat")
            stat = dict(zip(words[::2], words[1::2], strict=True))
            reclaimable = int(stat.get("total_inactive_file", stat.get("inactive_file", 0)))
            free.append(int(limit[0]) - int(used[0]) + reclaimable)
    return max(min(free), 0)


def available_cpus() -> int:
    """The cores that this process can keep busy."""
    cores = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for group in _groups("cpu"):
        share = _words(group / "cpu.max") or _words(group / "cpu.cfs_quota_us") + _words(group / "cpu.cfs_period_us")
        if share and share[0].isdigit():
            cores.append(math.ceil(int(share[0]) / int(share[1])))
    return min(cores)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, in cgroup v2 and v1."""
    for line in _words(_OWN_CGROUPS):
        controllers, _, name = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            own = PurePosixPath(name.lstrip("/"))
            yield from (_CGROUP_ROOT / controllers / group for group in (own, *own.parents))


def _words(file: Path) -> list[str]:
    try:
        return file.read_text().split()
    except OSError:
        return []
