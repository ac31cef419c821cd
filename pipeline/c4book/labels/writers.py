"""Writes rows, with their added columns, as CSV, JSONL or Parquet."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from io import TextIOWrapper
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from c4book.datafiles.kinds import FileKind, gzip_writer, is_gzipped, refuse_false_ending
from c4book.datafiles.rows import DataFileError, RowBatch, cells

_FORMULA = re.compile(r"[=@\t\r]|[-+](?![\d\s.+-]*$)")
WRITTEN = (FileKind.CSV, FileKind.TSV, FileKind.JSON, FileKind.PARQUET)
_ADVICE = "write JSONL instead"


class LabelledBatch(NamedTuple):
    """A batch as it was read, and the Arrow arrays to add to it."""

    rows: RowBatch
    added: dict[str, Any]


def batch_writer(output: Path, input_kind: FileKind) -> Callable[[Path, Iterator[LabelledBatch]], None]:
    """Writes to a given file what belongs in `output`, whose name gives the format unless it promises none."""
    kind = FileKind.of(output) if FileKind.of(output) in WRITTEN else input_kind
    refuse_false_ending(output, kind, *WRITTEN)

    def write(path: Path, batches: Iterator[LabelledBatch]) -> None:
        try:
            match kind:
                case FileKind.PARQUET:
                    _write_parquet(path, batches)
                case FileKind.JSON:
                    _write_jsonl(path, is_gzipped(output), batches)
                case _:
                    _write_delimited(path, kind, is_gzipped(output), batches)
        except UnicodeError:
            raise DataFileError("the input is not UTF-8, which JSONL and Parquet need: save it as UTF-8") from None

    return write


@contextmanager
def _text_file(path: Path, gzipped: bool, errors: str) -> Iterator[TextIOWrapper]:
    with (
        gzip_writer(path) if gzipped else path.open("wb") as file,
        TextIOWrapper(file, "utf-8", errors, newline="") as text,
    ):
        yield text


def _write_jsonl(path: Path, gzipped: bool, batches: Iterator[LabelledBatch]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode
    with _text_file(path, gzipped, "strict") as file:
        for rows, added in batches:
            records = rows.records or _records(_distinct(rows.names), rows.columns)
            labels = _records(list(added), list(added.values()))
            file.writelines(f"{encode(record | label)}\n" for record, label in zip(records, labels, strict=True))


def _write_delimited(path: Path, kind: FileKind, gzipped: bool, batches: Iterator[LabelledBatch]) -> None:
    names = None
    with _text_file(path, gzipped, "surrogateescape") as file:
        for rows, added in batches:
            separator = rows.shape.separator
            delimiter = (";" if separator == ";" else ",") if kind is FileKind.CSV else "\t"
            # Python 3.11 quotes a cell with a lone CR only if lines end in CRLF, so they do until they are written.
            lines = list[str]()
            writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter, lineterminator="\r\n")
            # What was a cell of a table already stays as it was. Other text must not turn into a formula.
            columns = rows.columns if separator else [list(map(_cell, cells(column))) for column in rows.columns]
            if names is None:
                names = rows.names
                writer.writerow([*(names if separator else map(_cell, names)), *added])
            _refuse_new_fields(names, rows)
            writer.writerows(zip(*columns, *(_flat(column).to_pylist() for column in added.values()), strict=True))
            file.write("".join([f"{line[:-2]}\n" for line in lines]))


def _write_parquet(path: Path, batches: Iterator[LabelledBatch]) -> None:
    writer = None
    with ExitStack() as stack:
        for rows, added in batches:
            try:
                table = pa.table([*rows.columns, *added.values()], [*_distinct(rows.names), *added])
                if writer is None:
                    names = rows.names
                    writer = stack.enter_context(pq.ParquetWriter(path, _typed(table.schema), compression="zstd"))
                _refuse_new_fields(names, rows)
                if table.schema != writer.schema:
                    if pa.unify_schemas([writer.schema, table.schema], promote_options="permissive") != writer.schema:
                        raise pa.ArrowTypeError("later rows have other types than the first")
                    table = table.cast(writer.schema)
                writer.write_table(table)
            except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, OverflowError) as error:
                raise DataFileError(f"Parquet needs one type for each field ({error}): {_ADVICE}") from None


def _typed(schema: Any) -> Any:
    """A column that begins with nothing but nulls is taken to be text."""
    return pa.schema(field.with_type(pa.string()) if pa.types.is_null(field.type) else field for field in schema)


def _refuse_new_fields(names: list[str], rows: RowBatch) -> None:
    if rows.names != names:
        raise DataFileError(f'the field "{rows.names[len(names)]}" first appears after the header is out: {_ADVICE}')


def _distinct(names: list[str]) -> list[str]:
    return [f"{name}_{index + 1}" if name in names[:index] else name for index, name in enumerate(names)]


def _records(names: list[str], columns: list[Any]) -> Iterator[dict[str, Any]]:
    return (dict(zip(names, row, strict=True)) for row in zip(*map(cells, columns), strict=True))


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else value


def _flat(column: Any) -> Any:
    """A list of columns as text, such as "3 5"."""
    if not pa.types.is_list(column.type):
        return column
    return pc.binary_join(column.cast(pa.list_(pa.string())), " ")
