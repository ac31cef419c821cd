"""Claims a build's folder, and writes to it."""

import re
from collections import deque
from collections.abc import Callable, Container, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from c4book.book import BookError
from c4book.builds import lock, manifest, parquet
from c4book.builds.errors import OtherBuildError
from c4book.builds.folder import Folder
from c4book.builds.identity import Identity
from c4book.builds.manifest import Manifest
from c4book.builds.reader import BOOK, POSITIONS, Build, file_name
from c4book.builds.shards import shards_of

_WRITERS = 16
_LEFT_BY_A_CRASH = re.compile(r"(.*/)?\.(part-\d+\.parquet|manifest\.json|book\.c4b)\.[0-9a-f]{8}\.tmp")


class Writer:
    """Writes files in the background, so that a slow disk or network holds up no search."""

    def __init__(self, build: Build, pool: ThreadPoolExecutor, check_lock: Callable[[], None]) -> None:
        self.build, self._pool, self._check_lock = build, pool, check_lock
        self._writes: deque[Future[None]] = deque()

    def write(self, name: str, data: bytes | memoryview | Callable[[], bytes]) -> None:
        """Starts to write a file, or to make and write it. If that fails, a later `write` or `flush` raises."""
        self._check_lock()
        write = self.build.folder.write
        self._writes.append(self._pool.submit(lambda: write(name, data() if callable(data) else data)))
        while self._writes and (self._writes[0].done() or len(self._writes) > _WRITERS):
            self._writes.popleft().result()

    def flush(self) -> None:
        while self._writes:
            self._writes.popleft().result()

    def save_manifest(self) -> None:
        self._check_lock()
        self.build.folder.write(manifest.NAME, self.build.manifest.encode())


@contextmanager
def writing(folder: Folder, identity: Identity) -> Iterator[Writer]:
    """Sole use of the build with this identity, which is begun if the folder has none."""
    _refuse_other_content(folder, identity)
    with lock.writing_to(folder) as check_lock, ThreadPoolExecutor(_WRITERS) as pool:
        if not _refuse_other_content(folder, identity):
            folder.write(manifest.NAME, Manifest(identity=identity).encode())
        for name in folder.files("", recursive=False) | folder.files(POSITIONS):
            if _LEFT_BY_A_CRASH.fullmatch(name):
                folder.delete(name)
        writer = Writer(Build(folder), pool, check_lock)
        _refuse_other_book(writer.build)
        yield writer
        writer.flush()


def _refuse_other_content(folder: Folder, identity: Identity) -> bool:
    """Whether the folder has this build. Raises if writing it there could cost someone a file."""
    if folder.info(manifest.NAME):
        if differences := Build(folder).identity.differences(identity):
            raise OtherBuildError(f"{folder} holds a build with {'; '.join(differences)}: choose another --out")
        return True
    files = folder.files(POSITIONS)
    if (files or folder.info(BOOK)) and not _has_own_shard(folder, identity, files):
        found = f"files in {POSITIONS}/" if files else BOOK
        raise OtherBuildError(f"{folder} has {found} but no {manifest.NAME}: choose another --out")
    return False


def _has_own_shard(folder: Folder, identity: Identity, files: Container[str]) -> bool:
    """A shard's checksum names its build, so one that has lost its manifest is still known."""
    shards = (shard for shard in shards_of(identity, identity.depth) if file_name(shard) in files)
    return any(parquet.is_intact(shard, folder.read(file_name(shard)) or b"") for shard in shards)


def _refuse_other_book(build: Build) -> None:
    """A book that does not open counts as the build's own, damaged, only if the build ever wrote one."""
    if build.folder.info(BOOK):
        try:
            ours = build.book().header == build.header
        except BookError:
            ours = any(run.finished for run in build.manifest.runs)
        if not ours:
            raise OtherBuildError(f"{build.folder.where(BOOK)} is not this build's book: move it away first")
