"""The folder in which a Ray of our own keeps its sockets and logs."""

import os
import shutil
import tempfile
from pathlib import Path

from c4book.cluster.errors import ClusterError
from c4solver.sizes import format_size

# A socket's path may have 103 bytes on macOS, and 107 on Linux. Ray's part, such as
# /session_2026-01-31_23-59-59_123456_4194304/sockets/plasma_store, has up to 64.
_LONGEST_PATH = 103 - 64
_PREFIX = "c4book-"
_RANDOM_LETTERS = 8
_SHORT_PLACES = ("/tmp", "/var/tmp", "/dev/shm")
_ROOM = 16 << 20
_REMEDY = "free some space there, or set RAY_TMPDIR to another folder"


def new_ray_folder() -> Path:
    """Makes one in the system's temporary folder or, if the path of that is too long for Ray, in a shorter one."""
    wanted = os.environ.get("RAY_TMPDIR") or os.environ.get("TMPDIR") or _SHORT_PLACES[0]
    for place in (Path(place).absolute() for place in (wanted, *_SHORT_PLACES)):
        if len(bytes(place / _PREFIX)) + _RANDOM_LETTERS <= _LONGEST_PATH and os.access(place, os.W_OK):
            if lack := lack_of_room(place):
                raise ClusterError(f"cannot start Ray: {lack}")
            return Path(tempfile.mkdtemp(prefix=_PREFIX, dir=place))
    raise ClusterError("cannot start Ray: set RAY_TMPDIR to a folder that can be written to and has a short path")


def lack_of_room(place: Path) -> str | None:
    """What to tell the user, if this folder is too full for Ray. Ray itself would hang, or die without a word."""
    free = shutil.disk_usage(place).free
    return f"its folder {place} is full ({format_size(free)} left): {_REMEDY}" if free < _ROOM else None
