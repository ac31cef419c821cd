"""Claims a build's folder, and writes to it."""

import re
from collections.abc import Container, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager

from c4book.book import BookError
from c4book.builds import manifest, parquet
from c4book.builds.errors import OtherBuildError
from c4book.builds.folder import Folder
from c4book.builds.folder_writer import FolderWriter, JobFiles, claiming_for_job
from c4book.builds.identity import Identity
from c4book.builds.manifest import Manifest
from c4book.builds.reader import BOOK, POSITIONS, Build, file_name
from c4book.builds.shards import shards_of
from c4book.proving.manifest import NAME as PROOF_MANIFEST

_FILES = JobFiles(manifest.NAME, POSITIONS, re.compile(r"part-\d+\.parquet|manifest\.json|book\.c4b"))


class BuildWriter:
    """A build, and the `FolderWriter` that holds its folder."""

    def __init__(self, files: FolderWriter) -> None:
        self.build = Build(files.folder)
        self.write, self.flush, self.last_save = files.write, files.flush, files.last_save
        self._saving: Future[None] | None = None

    def save_manifest(self) -> None:
        if self._saving:
            wait([self._saving])  # or the older one might arrive last
        self.build.folder.write(manifest.NAME, self.build.manifest.encode())

    def start_saving_manifest(self) -> None:
        """Holds up no search: does nothing while the last such save is still under way."""
        if not self._saving or self._saving.done():
            self._saving = self.write(manifest.NAME, self.build.manifest.encode())


@contextmanager
def writing(folder: Folder, identity: Identity) -> Iterator[BuildWriter]:
    """Sole use of the build with this identity, which is begun if the folder has none."""
    new_manifest = Manifest(identity=identity).encode()
    with claiming_for_job(folder, _FILES, new_manifest, lambda own: _is_begun(own, identity)) as files:
        writer = BuildWriter(files)
        _refuse_other_book(writer.build)
        yield writer


def _is_begun(folder: Folder, identity: Identity) -> bool:
    """Whether the folder has this build. Raises if writing it there could cost someone a file."""
    if folder.info(manifest.NAME):
        if differences := Build(folder).identity.differences(identity):
            raise OtherBuildError(f"{folder} holds a build with {'; '.join(differences)}: choose another --out")
        return True
    if folder.info(PROOF_MANIFEST):
        raise OtherBuildError(f"{folder} holds a proof of one position: choose another --out")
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
