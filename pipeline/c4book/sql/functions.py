"""The SQL functions that know the game. Each is given a column of values at a time."""

import threading
from functools import cache

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import ARROW

from c4book.arrow import outcomes, replay, scores
from c4book.book import Book, encode_book
from c4book.builds.reader import BOOK, Build
from c4book.builds.shards import Shard
from c4solver import InputError, Position, bitboard
from c4solver.geometry import STANDARD

_PLAY = "struct(col tinyint, next_key bigint, outcome varchar, score tinyint)[]"
_BOARD = """
    create macro board(position) as case
        when typeof(position) = 'VARCHAR' then _draw_moves(position::varchar) else _draw_key(position::bigint) end
"""


def add_functions(connection: duckdb.DuckDBPyConnection, build: Build, shards: list[Shard]) -> None:
    """Adds `key(moves)`, `board(moves or key)`, and what the `moves` view calls."""
    lock, book = threading.Lock(), cache(lambda: _book(build, shards))

    def plays(moves: pa.ChunkedArray) -> pa.Array:
        with lock:
            values = book()
        return _plays(values, moves)

    for name, function, argument, result in (
        ("key", _keys, "varchar", "bigint"),
        ("_plays", plays, "varchar", _PLAY),
        ("_draw_moves", _draw_moves, "varchar", "varchar"),
        ("_draw_key", _draw_keys, "bigint", "varchar"),
    ):
        connection.create_function(name, function, [argument], result, type=ARROW)
    connection.execute(_BOARD)


def _book(build: Build, shards: list[Shard]) -> Book:
    """The build's book or, while it has none, a book of the rows so far."""
    if build.folder.info(BOOK) and (book := build.book()).header == build.header:
        return book
    return Book.from_bytes(encode_book(build.header, build.values(shards)))


def _keys(moves: pa.ChunkedArray) -> pa.Array:
    return pa.array(bitboard.key(STANDARD, *replay(STANDARD, moves)))


def _plays(book: Book, moves: pa.ChunkedArray) -> pa.Array:
    """For each position, a list of its legal moves."""
    mover, discs = replay(STANDARD, moves)
    landings = np.column_stack([bitboard.drop(STANDARD, discs, column) for column in STANDARD.columns])
    rows, columns = np.nonzero(landings)
    values = book.columns_many(bitboard.encode(STANDARD, mover, discs))[rows, columns]
    waiting, after = (mover ^ discs)[rows], discs[rows] | landings[rows, columns]
    over = (bitboard.fours(STANDARD, waiting ^ after) != 0) | (after == STANDARD.all_cells)
    plays = {
        "col": pa.array(columns + 1, pa.int8()),
        "next_key": pa.array(bitboard.key(STANDARD, waiting, after), mask=over),
        "outcome": outcomes(values),
        "score": scores(values, book.exact),
    }
    starts = np.searchsorted(rows, np.arange(len(discs) + 1))
    return pa.ListArray.from_arrays(starts, pa.StructArray.from_arrays(plays.values(), list(plays)))


def _draw_moves(moves: pa.ChunkedArray) -> pa.Array:
    return pa.array([str(Position.from_moves(string)) for string in moves.to_pylist()], pa.string())


def _draw_keys(keys: pa.ChunkedArray) -> pa.Array:
    boards = []
    for key in keys.to_pylist():
        position = Position.from_key(key)
        if bitboard.encode(STANDARD, position.mover, position.discs) != key:
            raise InputError(f"{key} is not the key of a position: write a move string in quotes, as in board('4453')")
        boards.append(str(position))
    return pa.array(boards, pa.string())
