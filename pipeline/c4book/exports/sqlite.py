"""A SQLite database with one table, `positions`, in which a position is found by its key."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa

from c4book.exports.formats import Excerpt, Exported
from c4book.exports.rows import rows, schema

_ROWS_A_STATEMENT = 55  # keeps within the 999 parameters that every SQLite allows
# The file is renamed into place only when whole, so it needs no journal. Keys arrive unsorted, hence 512 MB of cache.
_SETTINGS = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -524288;"


def write(excerpt: Excerpt, path: Path) -> Exported:
    columns = ", ".join(f"{field.name} {_sql_type(field.type)}" for field in schema(excerpt.book))
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(f"{_SETTINGS} CREATE TABLE positions ({columns}, PRIMARY KEY (key))")
            count = sum(_insert(database, batch.sort_by("key")) for batch in rows(excerpt))
            database.commit()
    except sqlite3.OperationalError as error:
        cause = errno.ENOSPC if error.sqlite_errorcode == sqlite3.SQLITE_FULL else errno.EIO
        raise OSError(cause, f"cannot write the database: {error}") from None
    return Exported(count)


def _sql_type(kind: pa.DataType) -> str:
    return "INTEGER" if pa.types.is_integer(kind) else "TEXT" if pa.types.is_string(kind) else "BLOB"


def _insert(database: sqlite3.Connection, batch: pa.RecordBatch) -> int:
    """Binding values is most of the cost, so empty columns are left out and a statement takes many rows."""
    names = [name for name in batch.column_names if batch[name].null_count < len(batch)]
    cells = np.empty((len(batch), len(names)), object)
    for place, name in enumerate(names):
        cells[:, place] = batch[name].to_pylist()
    row = f"({','.join('?' * len(names))})"
    whole = len(batch) // _ROWS_A_STATEMENT * _ROWS_A_STATEMENT
    for part, size in ((cells[:whole], _ROWS_A_STATEMENT), (cells[whole:], 1)):
        statement = f"INSERT INTO positions ({','.join(names)}) VALUES {','.join([row] * size)}"
        database.executemany(statement, part.reshape(-1, size * len(names)).tolist())
    return len(batch)
