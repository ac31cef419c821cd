"""What all data files have in common: a format that the name tells, and rows that come in batches."""

import gzip
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from c4solver import InputError

UCI_NAMES = [f"{letter}{row}" for letter in "abcdefg" for row in range(1, 7)]
BATCH_ROWS = 1 << 14
MAX_LINE = 1 << 17
POSITION_NAMES = ("moves", "position", "board", "grid", "pos", "sequence")


class DataFileError(InputError):
    """A data file as a whole cannot be read, or its rows cannot be written in the format asked for."""


class Format(Enum):
    TEXT = ".txt"
    CSV = ".csv"
    TSV = ".tsv"
    JSONL = ".jsonl"
    PARQUET = ".parquet"

    @classmethod
    def of(cls, path: Path, default: "Format") -> "Format":
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        others = {".ndjson": cls.JSONL, ".json": cls.JSONL, ".pq": cls.PARQUET}
        return next((known for known in cls if known.value == suffix), others.get(suffix, default))


class Batch(NamedTuple):
    """Rows, column by column. A column is a list or an Arrow array."""

    numbers: list[int]  # of the lines or, in Parquet, the rows
    names: list[str]
    columns: list[Any]
    position: list[int]  # which column has the position, or which 42 have its cells
    faults: dict[int, str]
    records: list[dict[str, Any]] | None = None  # JSON rows as they came, each with its own keys
    delimiter: str | None = None


def cells(column: Any) -> list[Any]:
    return column if isinstance(column, list) else cast(list[Any], column.to_pylist())


def find_column(names: list[str], wanted: str) -> int | None:
    """The column with this name, or else with this name in another case."""
    for found in (names, [name.strip().lower() for name in names]):
        for name in (wanted, wanted.strip().lower()):
            if found.count(name) > 1:
                raise DataFileError(f'two columns are named "{wanted}": rename one')
            if name in found:
                return found.index(name)
    return None


def find_position(names: list[str], wanted: str | None) -> list[int]:
    """The columns that hold the position, going by their names; none if the names do not tell."""
    if wanted is not None:
        return [] if (index := find_column(names, wanted)) is None else [index]
    found = [index for name in POSITION_NAMES if (index := find_column(names, name)) is not None]
    if len(found) > 1:
        raise DataFileError(f'both "{names[found[0]]}" and "{names[found[1]]}" could be the position: add --column')
    uci = [index for name in UCI_NAMES if (index := find_column(names, name)) is not None]
    return found or (uci if len(uci) == len(UCI_NAMES) else [])


def no_such_column(names: list[str], wanted: str | None) -> DataFileError:
    listed = ", ".join(names)
    listed = listed if len(listed) < 200 else f"{listed[:200]}..."
    if wanted is not None:
        return DataFileError(f'there is no column "{wanted}" among {listed}')
    return DataFileError(f"cannot tell which column has the position: add --column, with a name or number ({listed})")


def open_text(path: Path, mode: str, gzipped: bool, encoding: str, errors: str) -> IO[str]:
    if gzipped:
        return cast(IO[str], gzip.open(path, f"{mode}t", 4, encoding, errors, newline=""))
    return path.open(mode, encoding=encoding, errors=errors, newline="")


def read_lines(path: Path) -> Iterator[str]:
    """The file's lines. Bytes that are not UTF-8 pass through unchanged, so other columns may be in any code page."""
    with open_text(path, "r", path.suffix.lower() == ".gz", "utf-8-sig", "surrogateescape") as file:
        while line := file.readline(MAX_LINE):
            if "\0" in line:
                raise DataFileError("it is not UTF-8 text: save it as UTF-8 CSV, JSONL or text, or as .parquet")
            if len(line) == MAX_LINE:
                raise DataFileError(f"a line has more than the {MAX_LINE - 1:,} characters that are allowed")
            yield line
