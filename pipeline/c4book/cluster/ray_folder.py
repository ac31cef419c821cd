"""The folder in which a Ray of our own keeps its sockets and logs."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from c4book.cluster.errors import ClusterError
from c4solver.sizes import format_size

# A socket's path may have 103 bytes on macOS, and 107 on Linux. Ray's part, such as
# /session_2026-01-31_23-59-59_123456_4194304/sockets/plasma_store, has up to 64.
_LONGEST_PATH = 103 - 64
_SHORT_PLACES = ("/tmp", "/var/tmp", "/dev/shm")
_ROOM = 16 << 20


def new_ray_folder() -> Path:
    """Makes one among the temporary files. If its path is too long for Ray, gives a short link to it."""
    place = _place()
    try:
        place.mkdir(parents=True, exist_ok=True)
        if lack := lack_of_room():
            raise ClusterError(f"cannot start Ray: {lack}")
        folder = Path(tempfile.mkdtemp(prefix="c4book-", dir=place))
    except OSError as error:
        raise ClusterError(f"cannot start Ray in {place}: {error.strerror}. Set RAY_TMPDIR to another folder") from None
    if len(bytes(folder)) <= _LONGEST_PATH:
        return folder
    for link in (Path(short, folder.name) for short in _SHORT_PLACES):
        with suppress(OSError):
            link.symlink_to(folder)
            return link
    folder.rmdir()
    raise ClusterError(f"cannot start Ray: the path {place} is too long for its sockets. Set RAY_TMPDIR to a short one")


def remove_ray_folder(folder: Path) -> None:
    shutil.rmtree(folder.resolve(), ignore_errors=True)
    if folder.is_symlink():
        folder.unlink()


def lack_of_room() -> str | None:
    """What to tell the user, if the disk is too full for Ray. Ray itself would hang, or die without a word."""
    free = shutil.disk_usage(_place()).free
    if free >= _ROOM:
        return None
    return (
        f"its folder {_place()} is full ({format_size(free)} left). "
        "Free some space there, or set RAY_TMPDIR to a folder on another disk"
    )


def _place() -> Path:
    # Not `tempfile.gettempdir`, which passes over a full disk, and may then choose the working folder.
    return Path(os.environ.get("RAY_TMPDIR") or os.environ.get("TMPDIR") or "/tmp").absolute()
