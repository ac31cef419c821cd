"""Positions as rows that people can read: with a move string, an outcome in words, and the value of each column."""

from collections.abc import Iterator
from itertools import compress, product

import numpy as np
import pyarrow as pa

from c4book import arrow
from c4book.book import Book
from c4book.book.replaying import replayable
from c4book.exports.formats import Excerpt
from c4solver.backing_up import ABSENT


def schema(book: Book, as_text: bool = False) -> pa.Schema:
    """`as_text` is for formats without bytes, in which a key too wide for int64 is hexadecimal."""
    value = ("score", pa.int8()) if book.exact else ("outcome", pa.string())
    columns = [(f"{value[0]}_{column}", value[1]) for column in book.geometry.columns]
    key = arrow.key_type(book.geometry)
    position = [("ply", pa.int8()), ("key", pa.string() if as_text and key != pa.int64() else key)]
    values = [("outcome", pa.string()), ("score", pa.int8()), ("best", pa.string())]
    return pa.schema([*position, ("moves", pa.string()), *values, *columns])


def rows(excerpt: Excerpt, as_text: bool = False) -> Iterator[pa.RecordBatch]:
    """Batches in the `schema`, each of one ply. Columns refer to the board that `moves` makes."""
    book, geometry, fields = excerpt.book, excerpt.book.geometry, schema(excerpt.book, as_text)
    # Each set of columns in symbols, by the binary number that has a digit for each column.
    sets = pa.array(
        ["".join(compress(geometry.symbols, own)) or None for own in product((0, 1), repeat=geometry.width)]
    )
    digits = 1 << np.arange(geometry.width, dtype=np.int16)[::-1]
    shown = arrow.scores if book.exact else arrow.outcomes
    for ply, keys, values in excerpt.batches():
        boards, orders = replayable(book, keys, ply)
        columns = (
            np.full((len(keys), geometry.width), ABSENT, np.int8) if ply == book.depth else book.columns_many(boards)
        )
        key_column = arrow.keys(geometry, keys)
        if fields.field("key").type == pa.string():
            key_column = pa.array([f"0x{key.hex()}" for key in key_column.to_pylist()])
        yield pa.record_batch(
            [
                np.full(len(keys), ply, np.int8),
                key_column,
                arrow.move_strings(geometry, book.root, orders),
                arrow.outcomes(values),
                arrow.scores(values, book.exact),
                sets.take((columns == values[:, None]) @ digits),
                *(shown(column) for column in columns.T),
            ],
            fields,
        )
