"""Sole use of a folder, and writes to it that hold up no search. It knows nothing of what the files are."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from c4book.builds import lock
from c4book.builds.errors import BuildRunningError, StorageError
from c4book.builds.folder import Folder
from c4book.builds.patience import Patience
from c4book.files import final_name

_THREADS = 16
_BACKLOG_BYTES = 256 << 20


class _Write(NamedTuple):
    done: Future[None]
    size: int


class JobFiles(NamedTuple):
    """What a build or a proof keeps in its folder. `names` matches the last part of each file's path."""

    manifest: str
    subfolder: str
    names: re.Pattern[str]


class FolderWriter:
    """Writes in the background. If a write fails, a later `write` or `flush` raises.

    While S3 is away, files wait in memory, and only a backlog of 256 MB makes the caller wait too.
    """

    def __init__(self, folder: Folder, pool: ThreadPoolExecutor, patience: Patience) -> None:
        self.folder, self._pool, self._patience = folder, pool, patience
        self._writes: deque[_Write] = deque()
        self._backlog = 0

    def write(self, name: str, data: bytes | memoryview | Callable[[], bytes]) -> Future[None]:
        """Starts to write a file, or to make and write it. Writes end in any order."""
        done = self._pool.submit(lambda: self.folder.write(name, data() if callable(data) else data))
        # What is still to make has no size yet, and counts as one thread's share.
        self._writes.append(_Write(done, _BACKLOG_BYTES // _THREADS if callable(data) else len(data)))
        self._backlog += self._writes[-1].size
        while self._writes and (self._writes[0].done.done() or self._backlog > _BACKLOG_BYTES):
            self._finish_oldest()
        return done

    def flush(self) -> None:
        while self._writes:
            self._finish_oldest()

    def stop_waiting(self) -> None:
        """For a job that is being given up: what is left to write is tried just once."""
        self._patience.end()

    def last_save(self, save: Callable[[], None]) -> None:
        """For a job that has failed: tries just once, and keeps quiet about a failure that would hide the first."""
        self.stop_waiting()
        with suppress(StorageError, BuildRunningError):
            save()

    def _finish_oldest(self) -> None:
        write = self._writes.popleft()
        self._backlog -= write.size
        write.done.result()


@contextmanager
def claiming(folder: Folder) -> Iterator[FolderWriter]:
    """Locks the folder for a `with` block, at whose end all is written. Read through the writer's `folder` too."""
    patience = Patience()
    with lock.writing_to(folder) as check_hold, ThreadPoolExecutor(_THREADS) as pool:
        writer = FolderWriter(folder.held(check_hold, patience), pool, patience)
        try:
            yield writer
            writer.flush()
        finally:
            writer.stop_waiting()


@contextmanager
def claiming_for_job(
    folder: Folder, files: JobFiles, new_manifest: bytes, is_begun: Callable[[Folder], bool]
) -> Iterator[FolderWriter]:
    """`claiming`, which also begins the job unless it `is_begun`, and deletes what a crash left half written.

    `is_begun` must raise if the folder is someone else's.
    """
    is_begun(folder)  # A folder that is refused does not even get a lock file.
    with claiming(folder) as writer:
        held = writer.folder
        if not is_begun(held):
            held.write(files.manifest, new_manifest)
        for file in held.files("", recursive=False) | held.files(files.subfolder):
            if (name := final_name(file.rpartition("/")[2])) and files.names.fullmatch(name):
                held.delete(file)
        yield writer
