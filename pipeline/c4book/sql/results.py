"""Runs a user's SQL, and hands its rows over as text or as a file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb

from c4book.files import OutputError, atomic_output
from c4solver import InputError

_COPY_OPTIONS = {
    ".csv": "format csv",
    ".json": "format json, array true",
    ".jsonl": "format json",
    ".parquet": "format parquet, compression zstd",
}
_NUMERIC = re.compile(r"u?(tiny|small|big|huge)int|u?integer|float|double|decimal")
# DuckDB wraps an error of one of our functions in its own, and adds the Python stack.
_OUR_ERROR = re.compile(r"Python exception occurred[^:]*: \w+: (.*)")


class QueryError(InputError):
    """SQL cannot be run."""


class Preview(NamedTuple):
    """The first rows of a result as text, which columns are numbers, and whether there are more rows."""

    names: list[str]
    numeric: list[bool]
    rows: list[tuple[str | None, ...]]
    more: bool


def preview(connection: duckdb.DuckDBPyConnection, sql: str, limit: int) -> Preview:
    with _plain_errors():
        result = _run(connection, sql)
        as_text = ", ".join(f"#{number}::varchar" for number in range(1, len(result.columns) + 1))
        rows = result.limit(limit + 1).project(as_text).fetchall()
    numeric = [bool(_NUMERIC.fullmatch(kind.id)) for kind in result.types]
    return Preview(result.columns, numeric, rows[:limit], len(rows) > limit)


def save(connection: duckdb.DuckDBPyConnection, sql: str, path: str | os.PathLike[str], *, force: bool = False) -> int:
    """Writes all rows in the format that the file's ending names, and returns how many there are."""
    options = _COPY_OPTIONS.get(Path(path).suffix.lower())
    if options is None:
        raise OutputError(f"cannot tell which format {path} should have: end it in one of {', '.join(_COPY_OPTIONS)}")
    with atomic_output(path, force=force) as temporary, _plain_errors():
        connection.register("_result", _run(connection, sql))
        copied = connection.execute(f"copy _result to ? ({options}, use_tmp_file false)", [str(temporary)]).fetchall()
    return int(copied[0][0])


def _run(connection: duckdb.DuckDBPyConnection, sql: str) -> duckdb.DuckDBPyRelation:
    """Runs all statements but the last, whose rows are the result."""
    statements = connection.extract_statements(sql)
    if not statements:
        raise QueryError('the query is empty: try "select * from positions limit 5"')
    if any(statement.type.name in ("LOAD", "UPDATE_EXTENSIONS", "INVALID") for statement in statements):
        raise QueryError("a query cannot install or load extensions: open the Parquet files in DuckDB itself for that")
    if statements[-1].type.name not in ("SELECT", "EXPLAIN", "CALL", "PRAGMA"):
        raise QueryError("a query must end in a statement that gives rows, such as select; --output writes a file")
    return connection.sql(sql)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        ours = _OUR_ERROR.search(str(error))
        raise QueryError(ours[1] if ours else " ".join(str(error).partition("\n\nLINE")[0].split())) from None
    except RuntimeError as error:
        if "interrupted" not in str(error):
            raise
        raise KeyboardInterrupt from None
