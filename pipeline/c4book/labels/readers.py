"""Reads any data file as batches of rows."""

import csv
import json
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from c4book.labels.delimited import read_delimited
from c4book.labels.rows import BATCH_ROWS, Batch, DataFileError, Format, find_position, no_such_column, read_lines


def read_batches(path: Path, column: str | None) -> Iterator[Batch]:
    """At least one batch. All but the last are full, unless the file is Parquet."""
    try:
        match kind := Format.of(path, Format.TEXT):
            case Format.PARQUET:
                yield from _read_parquet(path, column)
            case Format.JSONL:
                yield from _read_jsonl(path, column)
            case _:
                yield from read_delimited(path, column, plain_text=kind is Format.TEXT)
    except (DataFileError, OSError, EOFError, zlib.error, csv.Error, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise DataFileError(f"cannot read {path}: {cause}") from None


def count_rows(path: Path) -> int | None:
    """How many rows the file has, where it says so itself."""
    return int(pq.read_metadata(path).num_rows) if Format.of(path, Format.TEXT) is Format.PARQUET else None


def _position(names: list[str], column: str | None) -> list[int]:
    if found := find_position(names, column):
        return found
    if column is None and len(names) == 1:
        return [0]
    if column in [str(index + 1) for index in range(len(names))]:
        return [int(column) - 1]
    raise no_such_column(names, column)


def _read_parquet(path: Path, column: str | None) -> Iterator[Batch]:
    with path.open("rb") as stream:
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True)
        names, done = file.schema_arrow.names, 0
        position = _position(names, column)
        for rows in file.iter_batches(BATCH_ROWS) if file.metadata.num_rows else [file.schema_arrow.empty_table()]:
            yield Batch(list(range(done + 1, done + len(rows) + 1)), names, rows.columns, position, {})
            done += len(rows)


def _read_jsonl(path: Path, column: str | None) -> Iterator[Batch]:
    lines = ((number, line.strip()) for number, line in enumerate(read_lines(path), 1) if line.strip())
    batch = list(islice(lines, BATCH_ROWS))
    bare = 2 * sum(line.startswith("{") for _, line in batch) < max(len(batch), 1)
    names, position = dict.fromkeys([column or "position"] if bare else []), list[int]()
    while True:
        records, faults = list[dict[str, Any]](), {}
        for index, (_, line) in enumerate(batch):
            try:
                records.append(_record(line, next(iter(names)) if bare else None))
                names.update(dict.fromkeys(records[-1]))
            except (ValueError, RecursionError) as error:
                records.append({"unread_line": line})
                faults[index] = f"not a JSON object ({getattr(error, 'msg', error)}): {line:.200}"
        if not position and 2 * len(faults) > len(batch):
            raise DataFileError("most of its lines are not JSON: give one JSON object on each line")
        position = position or _position(list(names), column)
        columns = [[record.get(name) for record in records] for name in names]
        yield Batch([number for number, _ in batch], list(names), columns, position, faults, records)
        if len(batch) < BATCH_ROWS:
            return
        batch = list(islice(lines, BATCH_ROWS))


def _record(line: str, name: str | None) -> dict[str, Any]:
    """The line's object. In a file of bare positions, that is the position under this name."""
    value = json.loads(line)
    if name is not None:
        return {name: value}
    if not isinstance(value, dict):
        raise ValueError("the other lines are")
    return value
