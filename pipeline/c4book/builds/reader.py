"""Reads a build, finished or not."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

from c4book import arrow
from c4book.book import Book, Values
from c4book.builds import parquet, sealed
from c4book.builds.errors import DamagedBuildError, UnfinishedBuildError
from c4book.builds.folder import FileInfo, Folder
from c4book.builds.manifest import Manifest
from c4book.builds.shards import Shard
from c4solver.bitboard import Bitboards

Item = TypeVar("Item")
Result = TypeVar("Result")

BOOK = "book.c4b"
POSITIONS = "positions"

_READERS = 8


def file_name(shard: Shard) -> str:
    return f"{POSITIONS}/ply={shard.ply}/part-{shard.number:05}.parquet"


class Build:
    """The build in a local folder, or at s3://bucket/prefix. No row is returned before its file's checksum holds."""

    def __init__(self, location: str | os.PathLike[str] | Folder) -> None:
        self.folder = location if isinstance(location, Folder) else Folder(location)
        self.manifest = Manifest.read(self.folder)
        self.identity = self.manifest.identity
        self.header = self.identity.header

    def shards(self, ply: int | None = None) -> list[Shard]:
        """The shards of one ply or of all, written or not. There are none until the positions are enumerated."""
        return [
            Shard(self.identity, plan.ply, number, plan.shard_size)
            for plan in self.manifest.plies
            if ply in (None, plan.ply)
            for number in range(len(plan.shard_rows))
        ]

    def rows(self, shards: Iterable[Shard]) -> int:
        """How many positions these shards hold."""
        plans = {plan.ply: plan for plan in self.manifest.plies}
        return sum(plans[shard.ply].shard_rows[shard.number] for shard in shards)

    def written(self) -> dict[Shard, FileInfo]:
        """The shards that have a file right now, sound or not."""
        files = self.folder.files(POSITIONS)
        return {shard: files[file_name(shard)] for shard in self.shards() if file_name(shard) in files}

    def missing(self) -> list[Shard]:
        written = self.written()
        return [shard for shard in self.shards() if shard not in written]

    def is_complete(self) -> bool:
        """Whether every shard has a file. The book may still be to write."""
        return bool(self.manifest.plies) and not self.missing()

    def damaged(self, shards: Iterable[Shard]) -> list[Shard]:
        """Those of these shards whose file does not match its checksum."""

        def if_damaged(shard: Shard) -> Shard | None:
            return None if parquet.is_intact(shard, self.folder.read(file_name(shard)) or b"") else shard

        return [shard for shard in read_ahead(if_damaged, shards) if shard]

    def table(self, shard: Shard, columns: list[str] | None = None) -> pa.Table:
        """A shard's rows, without `ply`."""
        data, where = self.folder.read(file_name(shard)), self.folder.where(file_name(shard))
        if data is None:
            raise UnfinishedBuildError(f"{where} is missing: run `c4book build` again to make it")
        if not parquet.is_intact(shard, data):
            raise DamagedBuildError(f"{where} does not match its checksum: run `c4book build` again to repair it")
        return sealed.decode(data, columns)

    def tables(self, shards: Iterable[Shard], columns: list[str] | None = None) -> Iterator[pa.Table]:
        """`table` for each shard in turn, with a few read ahead."""
        return read_ahead(lambda shard: self.table(shard, columns), shards)

    def values(self, shards: Iterable[Shard]) -> Iterator[tuple[Bitboards, Values]]:
        """The keys and values of each shard in turn: scores if the build is exact, and otherwise -1, 0 and 1."""
        exact = self.identity.exact
        for table in self.tables(shards, ["key", parquet.value_column(exact)]):
            yield arrow.keys_of(self.identity.geometry, table["key"]), parquet.values_of(table, exact)

    def book(self) -> Book:
        data = self.folder.read(BOOK)
        if data is None:
            raise UnfinishedBuildError(f"{self.folder.where(BOOK)} is missing: run `c4book build` again to make it")
        return Book.from_bytes(data, self.folder.where(BOOK))


def read_ahead(read: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    pool, ahead = ThreadPoolExecutor(_READERS), deque[Future[Result]]()
    try:
        for item in items:
            ahead.append(pool.submit(read, item))
            if len(ahead) > _READERS:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # A read may wait minutes for S3, and Ctrl-C must not.
