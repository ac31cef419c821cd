"""Plain tables: CSV, JSON Lines and Parquet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet

from c4book.exports.formats import Excerpt, Exported
from c4book.exports.plain_csv import csv_writer
from c4book.exports.rows import rows, schema


def write_csv(excerpt: Excerpt, path: Path) -> Exported:
    return _write(rows(excerpt, as_text=True), csv_writer(path, schema(excerpt.book, as_text=True)))


def write_parquet(excerpt: Excerpt, path: Path) -> Exported:
    columns = schema(excerpt.book)
    repetitive = [name for name in columns.names if name not in ("key", "moves")]
    key_encoding = "DELTA_BINARY_PACKED" if columns.field("key").type == pa.int64() else "PLAIN"
    options = {"use_dictionary": repetitive, "column_encoding": {"key": key_encoding}}
    writer = pyarrow.parquet.ParquetWriter(path, columns, compression="zstd", write_page_checksum=True, **options)
    return _write(rows(excerpt), writer)


def write_jsonl(excerpt: Excerpt, path: Path) -> Exported:
    from c4book.sql.database import copy_rows, open_database, supervised

    raised = list[Exception]()

    def batches() -> Iterator[pa.RecordBatch]:
        """DuckDB would turn an error of ours into text, so it ends the stream and is raised afterwards."""
        try:
            yield from rows(excerpt, as_text=True)
        except Exception as error:
            raised.append(error)

    stream = pa.RecordBatchReader.from_batches(schema(excerpt.book, as_text=True), batches())
    with open_database() as database:
        database.execute("set threads = 1")  # Several would hold rows back to keep their order.
        count = supervised(database, lambda: copy_rows(database, stream, path, "format json"))
    if raised:
        raise raised[0]
    return Exported(count)


def _write(batches: Iterator[pa.RecordBatch], writer: Any) -> Exported:
    count = 0
    with writer:
        for batch in batches:
            writer.write_batch(batch)
            count += len(batch)
    return Exported(count)
