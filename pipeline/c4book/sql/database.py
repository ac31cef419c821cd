"""DuckDB as c4book runs it: it fetches no extension, stops at Ctrl-C, and gives errors of one line."""

import os
import re
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

import duckdb

from c4book.files import NO_ROOM
from c4solver import InputError

Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
# DuckDB wraps an error of one of our functions in its own, and adds the Python stack.
_OUR_ERROR = re.compile(r"Python exception occurred[^:]*: \w+: (.*)")


class QueryError(InputError):
    """SQL cannot be run."""


def open_database() -> duckdb.DuckDBPyConnection:
    # DuckDB makes this folder only if a query outgrows memory, and removes it again.
    spill = Path(tempfile.gettempdir(), f"c4book-{os.urandom(8).hex()}")
    return duckdb.connect(config={**_SETTINGS, "temp_directory": str(spill)})


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def copy_rows(connection: duckdb.DuckDBPyConnection, rows: object, path: Path, options: str) -> int:
    """Writes a relation or an Arrow stream with `copy`, and returns how many rows it had."""
    connection.register("_rows", rows)
    try:
        copied = connection.execute(f"copy _rows to {literal(str(path))} ({options}, use_tmp_file false)")
    except duckdb.IOException as error:
        # DuckDB passes on only the system's words, and may have failed on a file of its own instead.
        for code in NO_ROOM:
            if os.strerror(code) in str(error) and path.name in str(error):
                raise OSError(code, os.strerror(code)) from None
        raise
    return int(copied.fetchall()[0][0])


def supervised(connection: duckdb.DuckDBPyConnection, work: Callable[[], Result]) -> Result:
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
