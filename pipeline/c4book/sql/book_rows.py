"""A book's positions as the rows of a build. A book stores only values, so the rest is worked out as a query asks.

The query lists each ply's slots in runs, and calls one function for the positions in a run and another for their move
strings, which cost the most. DuckDB moves a filter on `ply` ahead of the first, and any filter ahead of the second.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import ARROW

from c4book import arrow
from c4book.book import Book
from c4book.book.replaying import replayable, unreachable
from c4book.sql.functions import key_type
from c4solver import bitboard, legality

# DuckDB hands a function up to 2,048 values at a time, and so 65,536 slots: enough for numpy, in little memory.
_RUN = 32
# For a ply this small, plain Python finds the moves sooner than the compiled finder loads.
_FEW_SLOTS = 10_000

_HELD = 'struct(key {key}, outcome varchar, score tinyint, "symmetric" boolean)[]'
_SELECT = """
    select ply, held.key, _moves(ply, held.key) as moves, held.outcome, held.score, held."symmetric",
           null::bigint as nodes
    from (select ply, unnest(_positions(ply, run)) as held
          from (select ply, unnest(range(runs)) as run from (values {plies}) plies(ply, runs)))
"""

_OfOnePly: TypeAlias = Callable[[Book, int, pa.ChunkedArray], pa.Array]


def book_rows(connection: duckdb.DuckDBPyConnection, book: Book) -> str:
    """A query for all positions. Adds the functions that it calls."""
    key = key_type(book.geometry)
    for name, function, argument, result in (
        (
            "_positions",
            lambda plies, runs: _by_ply(_positions, book, plies, runs),
            "bigint",
            _HELD.format(key=key),
        ),
        ("_moves", lambda plies, keys: _by_ply(_moves, book, plies, keys), key, "varchar"),
    ):
        connection.create_function(name, function, ["integer", argument], result, type=ARROW)
    return _SELECT.format(plies=", ".join(f"({ply}, {len(book.index.span(ply)[::_RUN])})" for ply in book.plies))


def _by_ply(function: _OfOnePly, book: Book, plies: pa.ChunkedArray, column: pa.ChunkedArray) -> pa.Array:
    """Calls a function for each stretch of rows that have the same ply."""
    own = np.asarray(plies)
    edges = [0, *(np.flatnonzero(np.diff(own)) + 1), len(own)]
    return pa.concat_arrays([function(book, int(own[start]), column[start:end]) for start, end in pairwise(edges)])


def _positions(book: Book, ply: int, runs: pa.ChunkedArray) -> pa.Array:
    """For each numbered run of a ply's slots, a list of the positions in it."""
    geometry, wanted = book.geometry, np.asarray(runs)
    first, end = wanted.min(), wanted.max() + 1
    numbers, keys, values = book.positions_at(ply, range(first * _RUN, end * _RUN))
    rows = {
        "key": arrow.keys(geometry, keys),
        "outcome": arrow.outcomes(values),
        "score": arrow.scores(values, book.exact),
        "symmetric": pa.array(keys == bitboard.mirror(geometry, keys)),
    }
    starts = np.searchsorted(numbers, np.arange(first, end + 1) * _RUN)
    return pa.ListArray.from_arrays(starts, pa.StructArray.from_arrays(rows.values(), list(rows))).take(wanted - first)


def _moves(book: Book, ply: int, column: pa.ChunkedArray) -> pa.Array:
    geometry, keys = book.geometry, arrow.keys_of(book.geometry, column)
    if book.root or len(book.index.span(ply)) > _FEW_SLOTS:
        return arrow.move_strings(geometry, book.root, replayable(book, keys, ply)[1])
    lines = [legality.move_order(geometry, *bitboard.decode(geometry, key)) for key in keys.tolist()]
    if None in lines:
        raise unreachable(book)
    return pa.array(lines, pa.string())
