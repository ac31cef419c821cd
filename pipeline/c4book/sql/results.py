"""Runs a user's SQL, and hands its rows over as text or as a file."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import duckdb

from c4book.datafiles.kinds import FileKind, ending, packed_output, refuse_false_ending
from c4book.files import OutputError
from c4book.sql.database import QueryError, copy_rows, supervised

_COPY_OPTIONS = {
    ".csv": "format csv",
    ".json": "format json, array true",
    ".jsonl": "format json",
    ".parquet": "format parquet, compression zstd",
}
_NUMERIC = re.compile(r"u?(tiny|small|big|huge)int|u?integer|float|double|decimal")
# A `pivot` is several statements in one, as DuckDB first has to find the values that become its columns.
_GIVING_ROWS = ("SELECT", "MULTI", "EXPLAIN", "CALL", "PRAGMA")


class Preview(NamedTuple):
    """The first rows of a result as text, which columns are numbers, and whether there are more rows."""

    names: list[str]
    numeric: list[bool]
    rows: list[tuple[str | None, ...]]
    more: bool


def preview(connection: duckdb.DuckDBPyConnection, sql: str, limit: int) -> Preview:
    def fetch() -> Preview:
        result = _run(connection, sql)
        as_text = ", ".join(
            f"hex(#{number})" if kind.id == "blob" else f"#{number}::varchar"
            for number, kind in enumerate(result.types, 1)
        )
        rows = result.limit(limit + 1).project(as_text).fetchall()
        numeric = [bool(_NUMERIC.fullmatch(kind.id)) for kind in result.types]
        return Preview(result.columns, numeric, rows[:limit], len(rows) > limit)

    return supervised(connection, fetch)


def save(connection: duckdb.DuckDBPyConnection, sql: str, path: str | os.PathLike[str], *, force: bool = False) -> int:
    """Writes all rows in the format that the file's ending names, and returns how many there are."""
    options = _COPY_OPTIONS.get(ending(Path(path)))
    if options is None:
        raise OutputError(f"cannot tell which format {path} should have: end it in one of {', '.join(_COPY_OPTIONS)}")
    refuse_false_ending(Path(path), FileKind.of(Path(path)))
    with packed_output(path, force=force) as temporary:
        return supervised(connection, lambda: copy_rows(connection, _run(connection, sql), temporary, options))


def _run(connection: duckdb.DuckDBPyConnection, sql: str) -> duckdb.DuckDBPyRelation:
    """Runs all statements but the last, whose rows are the result."""
    statements = connection.extract_statements(sql)
    if not statements:
        raise QueryError('the query is empty: try "select * from positions limit 5"')
    if any(statement.type.name in ("LOAD", "UPDATE_EXTENSIONS", "INVALID") for statement in statements):
        raise QueryError("a query cannot install or load extensions: open the Parquet files in DuckDB itself for that")
    if statements[-1].type.name not in _GIVING_ROWS or (result := connection.sql(sql)) is None:
        raise QueryError("a query must end in a statement that gives rows, such as select; --output writes a file")
    return result
