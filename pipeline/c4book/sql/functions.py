"""The SQL functions that know the game. Each is given a column of values at a time."""

import threading
from collections.abc import Callable
from functools import cache

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb.func import ARROW

from c4book import arrow
from c4book.book import Book
from c4solver import InputError, bitboard, drawing
from c4solver.backing_up import ABSENT, final_values
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.keys import BadKeyError, checked_keys

_PLAY = "struct(col tinyint, next_key {key}, outcome varchar, score tinyint)[]"
_BOARD = """
    create macro board(position) as case
        when typeof(position) = 'VARCHAR' then _draw_moves(position::varchar) else _draw_key(position::{key}) end
"""


def add_functions(connection: duckdb.DuckDBPyConnection, geometry: Geometry) -> None:
    """Adds `key(moves)` and `board(moves or key)`."""
    key = key_type(geometry)
    for name, function, argument, result in (
        ("key", lambda moves: _keys(geometry, moves), "varchar", key),
        ("_draw_moves", lambda moves: _draw_moves(geometry, moves), "varchar", "varchar"),
        ("_draw_key", lambda keys: _draw_keys(geometry, keys), key, "varchar"),
    ):
        connection.create_function(name, function, [argument], result, type=ARROW)
    connection.execute(_BOARD.format(key=key))


def add_plays(connection: duckdb.DuckDBPyConnection, geometry: Geometry, open_book: Callable[[], Book]) -> None:
    """Adds what the `moves` view calls. The book is opened once, when a query first needs it."""
    lock, book = threading.Lock(), cache(open_book)

    def plays(moves: pa.ChunkedArray) -> pa.Array:
        with lock:
            values = book()
        return _plays(values, moves)

    connection.create_function("_plays", plays, ["varchar"], _PLAY.format(key=key_type(geometry)), type=ARROW)


def key_type(geometry: Geometry) -> str:
    return "bigint" if arrow.key_type(geometry) == pa.int64() else "blob"


def _keys(geometry: Geometry, moves: pa.ChunkedArray) -> pa.Array:
    return arrow.keys(geometry, bitboard.key(geometry, *arrow.replay(geometry, moves)))


def _plays(book: Book, moves: pa.ChunkedArray) -> pa.Array:
    """For each position, a list of its legal moves."""
    geometry = book.geometry
    mover, discs = arrow.replay(geometry, moves)
    landings = np.column_stack([bitboard.drop(geometry, discs, column) for column in geometry.columns])
    rows, columns = np.nonzero(landings)
    values = book.columns_many(bitboard.encode(geometry, mover, discs))[rows, columns]
    waiting, after = (mover ^ discs)[rows], discs[rows] | landings[rows, columns]
    going_on = final_values(geometry, waiting, after) == ABSENT
    plays = {
        "col": pa.array(columns + 1, pa.int8()),
        "next_key": pc.if_else(going_on, arrow.keys(geometry, bitboard.key(geometry, waiting, after)), None),
        "outcome": arrow.outcomes(values),
        "score": arrow.scores(values, book.exact),
    }
    starts = np.searchsorted(rows, np.arange(len(discs) + 1))
    return pa.ListArray.from_arrays(starts, pa.StructArray.from_arrays(plays.values(), list(plays)))


def _draw_moves(geometry: Geometry, moves: pa.ChunkedArray) -> pa.Array:
    return _draw(geometry, *arrow.replay(geometry, moves))


def _draw_keys(geometry: Geometry, column: pa.ChunkedArray) -> pa.Array:
    try:
        keys = checked_keys(arrow.keys_of(geometry, column), geometry)
    except BadKeyError as error:
        advice = "write a move string in quotes, as in board('4453')"
        raise InputError(f"{error.args[0]} is not the key of a {geometry} position: {advice}") from None
    return _draw(geometry, *bitboard.decode(geometry, keys))


def _draw(geometry: Geometry, mover: Bitboards, discs: Bitboards) -> pa.Array:
    red = np.where(np.bitwise_count(discs) % 2 == 0, mover, mover ^ discs)
    return arrow.strings(drawing.texts(geometry, red, red ^ discs))
