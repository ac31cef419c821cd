"""Claims a proof's folder, and keeps it up to date with the tree."""

import logging
import re
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager

from c4book.builds import manifest as build_manifest
from c4book.builds import sealed
from c4book.builds.errors import OtherBuildError
from c4book.builds.folder import Folder
from c4book.builds.folder_writer import FolderWriter, JobFiles, claiming_for_job
from c4book.builds.manifest import Run
from c4book.proving import manifest, rows
from c4book.proving.manifest import ProofManifest
from c4book.proving.reader import PARTS, Proof, file_name, file_numbers, holds_proof

# A kill costs the time since the last save. That is held to a small share of the run, without a flood of files.
LEAST_SAVE_SECONDS, _MOST_SAVE_SECONDS, _SAVE_SHARE = 1.0, 60.0, 0.02
_FILES = JobFiles(manifest.NAME, PARTS, re.compile(r"part-\d+\.parquet|proof\.json"))

log = logging.getLogger("c4book")


class ProofWriter:
    """The `tree` that the folder holds, and this `run`'s entry in the manifest. Each save adds a file."""

    def __init__(self, files: FolderWriter, exact: bool) -> None:
        self.run = Run.starting_now()
        self._files, self._started = files, time.monotonic()
        proof = Proof(files.folder, skip_damaged=True)
        self.manifest, self.tree = proof.manifest, proof.tree()
        self._next_file = max(file_numbers(files.folder), default=-1) + 1
        for file in proof.damaged:
            log.warning("%s is damaged. What it held will be proven again.", files.folder.where(file))
            files.folder.delete(file)
        if proof.table:
            log.info("Resuming from %s parts, which took %s nodes.", f"{len(proof.table):,}", f"{self.tree.nodes:,}")
        self.manifest.runs.append(self.run)
        self.manifest.exact = exact
        self._saving: list[Future[None]] = []
        self._start_saving()

    def save_if_due(self) -> None:
        """Holds up no search: while a save is under way, the changes gather for the next."""
        pause = min(max(self.run.seconds * _SAVE_SHARE, LEAST_SAVE_SECONDS), _MOST_SAVE_SECONDS)
        is_due = time.monotonic() - self._started >= self.run.seconds + pause
        if is_due and all(write.done() for write in self._saving):
            self._start_saving()

    def save(self) -> None:
        wait(self._saving)  # or an older manifest might arrive last
        self._start_saving()
        self._files.flush()

    def _start_saving(self) -> None:
        self.run.seconds = round(time.monotonic() - self._started, 3)
        self._saving = [self._files.write(manifest.NAME, self.manifest.encode())]
        if parts := self.tree.take_changed():
            name, table = file_name(self._next_file), rows.table_of(self.tree.geometry, parts)
            self._next_file += 1
            self._saving.append(self._files.write(name, sealed.encode(self.manifest.seal_of(name), table, {})))


@contextmanager
def writing(folder: Folder, wanted: ProofManifest) -> Iterator[ProofWriter]:
    """Sole use of the proof of this position, which is begun if the folder has none. However it ends, all is saved."""
    with claiming_for_job(folder, _FILES, wanted.encode(), lambda own: _is_begun(own, wanted)) as files:
        writer = ProofWriter(files, wanted.exact)
        try:
            yield writer
        except BaseException:
            files.last_save(writer.save)
            raise
        writer.run.finished = True
        writer.save()


def _is_begun(folder: Folder, wanted: ProofManifest) -> bool:
    """Whether the folder has this proof. Raises if writing it there could cost someone a file."""
    if holds_proof(folder):
        if (found := ProofManifest.read(folder)).position != wanted.position:
            raise OtherBuildError(
                f"{folder} holds a proof of {found.subject}, not of {wanted.subject}: choose another --out"
            )
        return True
    if folder.info(build_manifest.NAME):
        raise OtherBuildError(f"{folder} has a {build_manifest.NAME}, as a build does: choose another --out")
    # A file's checksum names its proof, so one that has lost its manifest is still known.
    names = map(file_name, file_numbers(folder))
    if folder.files(PARTS) and not any(sealed.is_intact(wanted.seal_of(own), folder.read(own) or b"") for own in names):
        raise OtherBuildError(f"{folder} has files in {PARTS}/ but no {manifest.NAME}: choose another --out")
    return False
