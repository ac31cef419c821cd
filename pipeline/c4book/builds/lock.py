"""Lets one process at a time write to a folder."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO

from c4book.builds import lease
from c4book.builds.errors import BuildRunningError, StorageError
from c4book.builds.folder import Folder
from c4book.files import DiskFullError, naming_a_full_disk

NAME = ".c4book.lock"
_GLANCE_SECONDS = 0.1


def writing_to(folder: Folder) -> AbstractContextManager[Callable[[], None]]:
    """Holds the folder for a `with` block. Gives a function that raises unless the hold is sure to last a while."""
    return _file_lock(folder) if folder.is_local else lease.holding(folder, NAME)


def is_held(folder: Folder) -> bool:
    """Whether a process is writing to the folder now."""
    if not folder.is_local:
        return lease.seconds_left(folder.read(NAME)) > 0
    try:
        with Path(folder.path(NAME)).open("rb") as file:
            return not _try_lock(file, shared=True)
    except FileNotFoundError:
        return False


@contextmanager
def _file_lock(folder: Folder) -> Iterator[Callable[[], None]]:
    """The system drops this lock when its process ends, however it ends."""
    try:
        with naming_a_full_disk(folder):
            Path(folder.base).mkdir(parents=True, exist_ok=True)
            file = Path(folder.path(NAME)).open("ab")  # noqa: SIM115
    except DiskFullError as error:
        raise StorageError(str(error)) from None
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise StorageError(f"cannot write to {folder}: {cause}") from None
    with file:
        if not _try_lock(file, shared=False):
            time.sleep(_GLANCE_SECONDS)  # `is_held` takes the lock too, for a moment
            if not _try_lock(file, shared=False):
                raise BuildRunningError(f"another build is running in {folder}")
        yield lambda: None


def _try_lock(file: BinaryIO, shared: bool) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)  # never shared; the byte need not exist
        else:
            import fcntl

            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
