"""Reads any data file as batches of rows: one for each row of the file, with its cells as they are."""

import csv
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from c4book.datafiles import rows
from c4book.datafiles.columns import locate_position, refuse_rivals
from c4book.datafiles.delimited import read_delimited
from c4book.datafiles.json_rows import STARTS_WITH_OBJECT, read_json
from c4book.datafiles.kinds import FileKind, ending
from c4book.datafiles.rows import MAX_LINE, DataFileError, ReadOptions, RowBatch, TableShape, bounded_lines, open_text
from c4solver import InputError

_HEAD_LINES = 10


def read_rows(path: Path, options: ReadOptions) -> Iterator[RowBatch]:
    """At least one batch. A row that is out of shape has a fault, and a file that is raises DataFileError."""
    if options.skip_rows < 0:
        raise DataFileError(f"cannot skip {options.skip_rows} rows")
    try:
        batches = _read_parquet(path, options) if FileKind.of(path) is FileKind.PARQUET else _read_text(path, options)
        first = next(batches)
        if options.column is None:
            refuse_rivals(first, options)
        yield first
        yield from batches
    except InputError as error:
        raise DataFileError(f"cannot read {path}: {error.message}", remedy=error.remedy) from None
    except (OSError, EOFError, zlib.error, csv.Error, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise DataFileError(f"cannot read {path}: {cause}") from None


def _read_text(path: Path, options: ReadOptions) -> Iterator[RowBatch]:
    kind = FileKind.of(path) if FileKind.of(path) in (FileKind.CSV, FileKind.TSV, FileKind.JSON) else None
    # Bytes that are not UTF-8 pass through unchanged, so other columns may be in any code page.
    with open_text(path) as file:
        for _ in islice(bounded_lines([], file), options.skip_rows):
            pass
        head = list(islice(iter(lambda: file.readline(MAX_LINE), ""), _HEAD_LINES))
        if head and "\0" in head[0]:
            raise DataFileError("it is not UTF-8 text: save it as UTF-8 CSV, JSONL or text, or as .parquet")
        if kind is FileKind.JSON or (kind is None and STARTS_WITH_OBJECT.match("".join(head))):
            yield from read_json(head, file, ending(path) != ".json" and kind is FileKind.JSON, options)
        else:
            yield from read_delimited(bounded_lines(head, file), kind or FileKind.UNSPECIFIED, options)


def _read_parquet(path: Path, options: ReadOptions) -> Iterator[RowBatch]:
    if options.skip_rows:
        raise DataFileError("Parquet has no lines above its table: leave out --skip-rows")
    with path.open("rb") as stream:
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True)
        names, total, done, shape = file.schema_arrow.names, file.metadata.num_rows, 0, None
        for batch in file.iter_batches(rows.BATCH_ROWS) if total else [file.schema_arrow.empty_table()]:
            shape = shape or TableShape(FileKind.PARQUET, locate_position(names, batch.columns, options), "row")
            yield RowBatch(shape, list(range(done + 1, done + len(batch) + 1)), names, batch.columns, {}, total)
            done += len(batch)
