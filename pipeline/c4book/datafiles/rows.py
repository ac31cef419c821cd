"""What all data files have in common: the options for reading them, and rows that come in batches."""

import gzip
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar, cast

from c4book.datafiles.kinds import FileKind, is_gzipped
from c4solver import InputError, Notation, Setup, read_position
from c4solver.geometry import Geometry

BATCH_ROWS = 1 << 14
MAX_LINE = 1 << 17

Row = TypeVar("Row")


class DataFileError(InputError):
    """A data file as a whole cannot be read, or its rows cannot be written in the format asked for."""


@dataclass(frozen=True)
class ReadOptions:
    """What the user has said about a file. What is None is found from its first rows, or else refused."""

    geometry: Geometry
    column: str | None = None
    header: bool | None = None
    skip_rows: int = 0
    notation: Notation | None = None
    zero_based: bool = False

    def setup(self, cells: Sequence[object]) -> Setup | None:
        """The position that one cell states, or that many do together, if there is one."""
        written = cells[0] if len(cells) == 1 else cells
        try:
            return read_position(written, zero_based=self.zero_based, notation=self.notation, board=self.geometry)
        except InputError:
            return None


class TableShape(NamedTuple):
    """How a file turned out to be laid out."""

    kind: FileKind
    position: list[int]  # which column has the position, or which ones have its cells
    unit: str = "line"  # what messages count
    header: bool = True
    separator: str | None = None  # where cells are copied to the letter from between separators
    episodes: bool = False


class RowBatch(NamedTuple):
    """Rows, column by column. A column is a list or an Arrow array."""

    shape: TableShape
    numbers: list[int]
    names: list[str]
    columns: list[Any]
    faults: dict[int, str]
    total: int | None  # how many rows the file has, once that is known
    records: list[dict[str, Any]] | None = None  # JSON rows as they came, each with its own keys

    def where(self, index: int) -> str:
        return f"{self.shape.unit} {self.numbers[index]}"


def cells(column: Any) -> list[Any]:
    return column if isinstance(column, list) else cast(list[Any], column.to_pylist())


def in_batches(rows: Iterator[Row]) -> Iterator[tuple[list[Row], int | None]]:
    """At least one batch, so that even a file without rows has its header. The last comes with the number of rows."""
    for done in count(0, BATCH_ROWS):
        if len(batch := list(islice(rows, BATCH_ROWS))) < BATCH_ROWS:
            yield batch, done + len(batch)
            return
        yield batch, None


def open_text(path: Path) -> IO[str]:
    """For reading. Bytes that are not UTF-8 are kept, so that they can be written back."""
    opener = gzip.open if is_gzipped(path) else open
    return opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="")


def bounded_lines(head: list[str], file: IO[str]) -> Iterator[str]:
    """The lines that were read already, and then the file's others."""
    for line in chain(head, iter(lambda: file.readline(MAX_LINE), "")):
        if len(line) >= MAX_LINE:
            raise DataFileError(f"a line has more than the {MAX_LINE - 1:,} characters that are allowed")
        yield line
