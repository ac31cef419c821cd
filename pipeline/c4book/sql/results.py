"""Runs a user's SQL, and hands its rows over as text or as a file."""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple, TypeVar

import duckdb

from c4book.files import OutputError, atomic_output
from c4book.sql.views import literal
from c4solver import InputError

Result = TypeVar("Result")

_POLL_SECONDS = 0.05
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
    def fetch() -> Preview:
        result = _run(connection, sql)
        as_text = ", ".join(f"#{number}::varchar" for number in range(1, len(result.columns) + 1))
        rows = result.limit(limit + 1).project(as_text).fetchall()
        numeric = [bool(_NUMERIC.fullmatch(kind.id)) for kind in result.types]
        return Preview(result.columns, numeric, rows[:limit], len(rows) > limit)

    return _supervised(connection, fetch)


def save(connection: duckdb.DuckDBPyConnection, sql: str, path: str | os.PathLike[str], *, force: bool = False) -> int:
    """Writes all rows in the format that the file's ending names, and returns how many there are."""
    options = _COPY_OPTIONS.get(Path(path).suffix.lower())
    if options is None:
        raise OutputError(f"cannot tell which format {path} should have: end it in one of {', '.join(_COPY_OPTIONS)}")

    def copy() -> int:
        connection.register("_result", _run(connection, sql))
        copied = connection.execute(f"copy _result to {literal(str(temporary))} ({options}, use_tmp_file false)")
        return int(copied.fetchall()[0][0])

    with atomic_output(path, force=force) as temporary:
        return _supervised(connection, copy)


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


def _supervised(connection: duckdb.DuckDBPyConnection, work: Callable[[], Result]) -> Result:
    """Runs in another thread, since one that is at work inside DuckDB may never hear Ctrl-C. Errors become one line."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        try:
            return future.result()
        except duckdb.Error as error:
            ours = _OUR_ERROR.search(str(error))
            raise QueryError(ours[1] if ours else " ".join(str(error).partition("\n\nLINE")[0].split())) from None
        finally:
            while not future.done():
                connection.interrupt()
                wait([future], _POLL_SECONDS)
