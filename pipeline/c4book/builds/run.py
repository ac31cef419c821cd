"""A build from start to finish, or from wherever an earlier run left it."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from c4book.builds import stages
from c4book.builds.compaction import Built, write_book
from c4book.builds.errors import StorageAwayError
from c4book.builds.folder import Folder
from c4book.builds.identity import DEFAULT_DEPTH, Identity
from c4book.builds.manifest import Run
from c4book.builds.reader import Build, file_name
from c4book.builds.seeding import seed_for
from c4book.builds.shards import Shard
from c4book.builds.tasks import Proved
from c4book.builds.writer import BuildWriter, writing
from c4book.cluster import Workers, on_ray
from c4book.cluster.errors import ClusterLostError
from c4book.progress import Progress, no_progress
from c4solver.geometry import BoardChoice

_SAVE_SECONDS = 30

log = logging.getLogger("c4book")


def build(
    depth: int = DEFAULT_DEPTH,
    *,
    exact: bool = False,
    root: str = "",
    board: BoardChoice = None,
    out: str | os.PathLike[str] | None = None,
    cpus: int | None = None,
    memory: int | str | None = None,
    address: str | None = None,
    from_: str | os.PathLike[str] | None = None,
    progress: Progress = no_progress,
) -> Built:
    """Proves every position that follows the moves `root` and has up to `depth` discs, and writes their book.

    `out` is a folder or s3://bucket/prefix, by default one under outputs/. What is there already is kept, and what is
    missing or damaged is made. `cpus` and `memory` are the threads and the table size of each machine. With an
    `address`, the work is done on that Ray cluster, and otherwise on the caller's Ray if there is one.
    An exact build can start `from_` a finished win/draw/loss one.
    """
    identity = Identity.of(depth, exact, root, board)
    seed = None if from_ is None else seed_for(identity, from_)
    folder = Folder(f"outputs/{identity.name}" if out is None else out)
    workers = on_ray(address, cpus, memory, identity.geometry)
    with saying_how_to_resume(), workers, writing(folder, identity) as writer, _RunRecord(writer) as record:
        manifest, to_make = writer.build.manifest, _to_make(writer.build)
        if to_make or not manifest.plies:
            with record.stage("start"):
                workers.connect()
        if not manifest.plies:
            with record.stage("enumerate"):
                manifest.plies = stages.enumerate_plies(identity, workers, progress)
            to_make = _to_make(writer.build)
        if deepest := [shard for shard in to_make if shard.ply == depth]:
            with record.stage("prove"):
                for proved in stages.prove(writer, deepest, seed, workers, progress):
                    record.add(proved, workers)
        if above := [shard for shard in to_make if shard.ply < depth]:
            with record.stage("back up"):
                stages.back_up(writer, above, workers, progress)
        workers.close()
        with record.stage("compact"):
            return write_book(writer, progress)


@contextmanager
def saying_how_to_resume() -> Iterator[None]:
    try:
        yield
    except (ClusterLostError, StorageAwayError) as error:
        remedy = "What is stored is kept: once that is mended, run the same command to resume"
        raise type(error)(f"{error}. {remedy}") from None


def _to_make(build: Build) -> list[Shard]:
    written = build.written()
    damaged = build.damaged(written)
    for shard in damaged:
        log.warning("%s is damaged, and will be made again.", build.folder.where(file_name(shard)))
    sound = written.keys() - damaged
    if sound:
        log.info("Resuming: %s of %s shards are done.", f"{len(sound):,}", f"{len(build.shards()):,}")
    return [shard for shard in build.shards() if shard not in sound]


class _RunRecord:
    """This run's entry in the manifest."""

    def __init__(self, writer: BuildWriter) -> None:
        self._writer = writer
        self._run = Run.starting_now()
        self._started = self._saved = time.monotonic()

    def __enter__(self) -> Self:
        self._writer.build.manifest.runs.append(self._run)
        self._save()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._run.finished = failure is None
        if failure is None:
            self._save()
        else:
            self._writer.last_save(self._save)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        finally:
            self._run.stage_seconds[name] = round(time.monotonic() - start, 3)
        self._save()

    def add(self, proved: Proved, workers: Workers) -> None:
        run = self._run
        run.search_seconds += proved.seconds
        run.search_nodes += proved.nodes
        run.note_workers(workers.tables.values(), workers.threads)
        if time.monotonic() - self._saved > _SAVE_SECONDS:
            self._note_time()
            self._writer.start_saving_manifest()

    def _save(self) -> None:
        self._note_time()
        self._writer.save_manifest()

    def _note_time(self) -> None:
        self._saved = time.monotonic()
        self._run.seconds = round(self._saved - self._started, 3)
