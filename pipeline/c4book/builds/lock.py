"""Lets one process at a time write to a build's folder."""

import fcntl
import math
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from c4book.builds.errors import BuildRunningError, StorageError
from c4book.builds.folder import Folder

NAME = ".c4book.lock"
LEASE_SECONDS = 60.0
_SETTLE_SECONDS = 1.0
_GLANCE_SECONDS = 0.1


def writing_to(folder: Folder) -> AbstractContextManager[Callable[[], None]]:
    """Holds the folder for a `with` block. Gives a function that raises if the hold has been lost."""
    return _flock(folder) if folder.is_local else _lease(folder)


def is_held(folder: Folder) -> bool:
    """Whether a process is writing to the folder now."""
    if not folder.is_local:
        return _lease_left(folder) > 0
    try:
        with Path(folder.path(NAME)).open("rb") as file:
            return not _try_flock(file, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


@contextmanager
def _flock(folder: Folder) -> Iterator[Callable[[], None]]:
    """The system drops this lock when its process ends, however it ends."""
    try:
        Path(folder.base).mkdir(parents=True, exist_ok=True)
        file = Path(folder.path(NAME)).open("ab")  # noqa: SIM115
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise StorageError(f"cannot write to {folder}: {cause}") from None
    with file:
        if not _try_flock(file, fcntl.LOCK_EX):
            time.sleep(_GLANCE_SECONDS)  # `is_held` takes the lock too, for a moment
            if not _try_flock(file, fcntl.LOCK_EX):
                raise BuildRunningError(f"another build is running in {folder}")
        yield lambda: None


def _try_flock(file: BinaryIO, kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def _lease(folder: Folder) -> Iterator[Callable[[], None]]:
    """S3 has no locks, so the holder keeps rewriting a file with its name and the time at which its claim expires."""
    if (left := _lease_left(folder)) > 0:
        raise BuildRunningError(
            f"another build is running in {folder}; if it has crashed, its lease expires in {math.ceil(left)} s"
        )
    lease = _Lease(folder)
    lease.write()
    time.sleep(_SETTLE_SECONDS)  # of two that claim at once, the later write stands
    lease.renew()
    lease.check()
    renewer = threading.Thread(target=lease.keep, daemon=True)
    renewer.start()
    try:
        yield lease.check
    finally:
        lease.ended.set()
        renewer.join()
        with suppress(StorageError):
            if lease.is_ours():
                folder.delete(NAME)


class _Lease:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._holder = folder, secrets.token_hex(8)
        self.ended = threading.Event()

    def write(self) -> None:
        self._folder.write(NAME, f"{self._holder} {time.time() + LEASE_SECONDS:.3f}".encode())

    def is_ours(self) -> bool:
        return (self._folder.read(NAME) or b"").startswith(self._holder.encode())

    def renew(self) -> None:
        if self.is_ours():
            self.write()
        else:
            self.ended.set()

    def keep(self) -> None:
        while not self.ended.wait(LEASE_SECONDS / 6):
            with suppress(StorageError):
                self.renew()

    def check(self) -> None:
        if self.ended.is_set():
            raise BuildRunningError(f"another build has taken over {self._folder}")


def _lease_left(folder: Folder) -> float:
    claim = re.fullmatch(rb"\w+ (\d+\.\d+)", folder.read(NAME) or b"")
    return float(claim[1]) - time.time() if claim else 0
