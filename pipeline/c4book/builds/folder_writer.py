"""Sole use of a folder, and writes to it that hold up no search. It knows nothing of what the files are."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from c4book.builds import lock
from c4book.builds.folder import Folder
from c4book.builds.patience import Patience
from c4book.files import final_name

_THREADS = 16
_BACKLOG_BYTES = 256 << 20


class _Write(NamedTuple):
    done: Future[None]
    size: int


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

    def clear_leftovers(self, files: Iterable[str], ours: re.Pattern[str]) -> None:
        """Deletes those of the files that a crash left half written, on the way to a name that matches `ours`."""
        for file in files:
            if (name := final_name(file.rpartition("/")[2])) and ours.fullmatch(name):
                self.folder.delete(file)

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
