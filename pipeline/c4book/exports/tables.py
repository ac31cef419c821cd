"""Plain tables: CSV, JSON Lines and Parquet."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from c4book.exports.formats import Selection, Written
from c4book.exports.rows import rows, schema


def csv_writer(path: Path, columns: pa.Schema) -> Any:
    """For rows of numbers, digits and fixed words, which need no quotes."""
    options = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    return pyarrow.csv.CSVWriter(path, columns, write_options=options)


def write_csv(selection: Selection, path: Path) -> Written:
    return _write(selection, csv_writer(path, schema(selection.book.exact)))


def write_parquet(selection: Selection, path: Path) -> Written:
    columns = schema(selection.book.exact)
    repetitive = [name for name in columns.names if name not in ("key", "moves")]
    options = {"use_dictionary": repetitive, "column_encoding": {"key": "DELTA_BINARY_PACKED"}}
    writer = pyarrow.parquet.ParquetWriter(path, columns, compression="zstd", write_page_checksum=True, **options)
    return _write(selection, writer)


def write_jsonl(selection: Selection, path: Path) -> Written:
    count = 0
    with path.open("wb") as file:
        for batch in rows(selection):
            parts: list[str | pa.Array] = []
            for name, column in zip(batch.column_names, batch.columns, strict=True):
                # No text in a row needs escaping.
                quote = '"' if pa.types.is_string(column.type) else ""
                text = pc.binary_join_element_wise(quote, column.cast(pa.string()), quote, "")
                parts += [f'{"," if parts else "{"}"{name}":', text.fill_null("null")]
            _, ends, characters = pc.binary_join_element_wise(*parts, "}\n", "").buffers()
            file.write(characters[: np.frombuffer(ends, np.int32)[len(batch)]])
            count += len(batch)
    return Written(count)


def _write(selection: Selection, writer: Any) -> Written:
    count = 0
    with writer:
        for batch in rows(selection):
            writer.write_batch(batch)
            count += len(batch)
    return Written(count)
