"""Reads a proof's folder, finished or not."""

import os
import re
from functools import cached_property

import pyarrow as pa

from c4book import arrow
from c4book.builds import sealed
from c4book.builds.errors import DamagedBuildError
from c4book.builds.folder import Folder
from c4book.builds.reader import read_ahead
from c4book.proving import manifest, rows
from c4book.proving.manifest import ProofManifest
from c4book.proving.tree import Tree
from c4solver import Bounds, Geometry

PARTS = "parts"
_FILE = re.compile(rf"{PARTS}/part-(\d+)\.parquet")


def file_name(number: int) -> str:
    return f"{PARTS}/part-{number:05}.parquet"


def file_numbers(folder: Folder) -> list[int]:
    """Of the files of parts that exist right now, oldest first."""
    return sorted(int(match[1]) for name in folder.files(PARTS) if (match := _FILE.fullmatch(name)))


def holds_proof(location: str | os.PathLike[str] | Folder) -> bool:
    return (location if isinstance(location, Folder) else Folder(location)).info(manifest.NAME) is not None


class Proof:
    """The proof in a local folder, or at s3://bucket/prefix, as it is at this moment.

    A file that does not match its checksum raises or, with `skip_damaged`, is left out and listed in `damaged`.
    """

    def __init__(self, location: str | os.PathLike[str] | Folder, *, skip_damaged: bool = False) -> None:
        self.folder = location if isinstance(location, Folder) else Folder(location)
        self.manifest = ProofManifest.read(self.folder)
        self.name, self.geometry, self.root = str(self.folder), Geometry.of(self.manifest.board), self.manifest.root
        self.files = [file_name(number) for number in file_numbers(self.folder)]
        tables = dict(zip(self.files, read_ahead(self._read, self.files), strict=True))
        self.damaged = [file for file, table in tables.items() if table is None]
        if self.damaged and not skip_damaged:
            raise DamagedBuildError(
                f"{self.folder.where(self.damaged[0])} does not match its checksum: "
                "run `c4book prove` again to repair it"
            )
        sound = [table for table in tables.values() if table is not None]
        every_row = pa.concat_tables(sound).combine_chunks() if sound else rows.schema(self.geometry).empty_table()
        latest = {key: row for row, key in enumerate(every_row["key"].to_pylist())}
        self.table: pa.Table = every_row.take(pa.array(latest.values(), pa.int64()))
        """A row for each part. Of a part that was written several times, the latest counts."""

    @cached_property
    def bounds_by_key(self) -> dict[int, Bounds]:
        keys = arrow.keys_of(self.geometry, self.table["key"]).tolist()
        bounds = map(Bounds, self.table["low"].to_pylist(), self.table["high"].to_pylist())
        return dict(zip(keys, bounds, strict=True))

    def tree(self) -> Tree:
        return rows.tree_of(self.geometry, self.root, self.table)

    def _read(self, file: str) -> pa.Table | None:
        data = self.folder.read(file) or b""
        return sealed.decode(data) if sealed.is_intact(self.manifest.seal_of(file), data) else None
