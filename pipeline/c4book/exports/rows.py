"""Positions as rows that people can read: with a move string, an outcome in words, and the value of each column."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from c4book.arrow import move_strings, outcomes, scores
from c4book.book import ABSENT, Book
from c4book.exports.formats import ExportError, Selection
from c4solver import Position, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.kernel.orders import move_orders

# By the set of best columns, with a bit for each.
_BEST = pa.array(
    ["".join(str(c) for c in STANDARD.columns if bits >> (c - 1) & 1) or None for bits in range(1 << STANDARD.width)]
)


def schema(exact: bool) -> pa.Schema:
    columns = [
        (f"score_{column}", pa.int8()) if exact else (f"outcome_{column}", pa.string()) for column in STANDARD.columns
    ]
    position = [("ply", pa.int8()), ("key", pa.int64()), ("moves", pa.string())]
    return pa.schema([*position, ("outcome", pa.string()), ("score", pa.int8()), ("best", pa.string()), *columns])


def rows(selection: Selection) -> Iterator[pa.RecordBatch]:
    """Batches in the `schema`, each of one ply. Columns refer to the board that `moves` makes."""
    book = selection.book
    for ply, keys, values in selection.batches():
        boards, orders = _replayable(book, keys, ply)
        columns = (
            book.columns_many(boards) if ply < book.depth else np.full((len(keys), STANDARD.width), ABSENT, np.int8)
        )
        best = np.packbits(columns == values[:, None], axis=1, bitorder="little").ravel()
        shown = scores if book.exact else outcomes
        yield pa.record_batch(
            [
                np.full(len(keys), ply, np.int8),
                keys,
                move_strings(book.geometry, book.root, orders),
                outcomes(values),
                scores(values, book.exact),
                _BEST.take(best),
                *(shown(column) for column in columns.T),
            ],
            schema(book.exact),
        )


def _replayable(book: Book, keys: Bitboards, ply: int) -> tuple[Bitboards, NDArray[np.uint8]]:
    """Each position on the side that follows the root, which may be the key's mirror, and moves that lead there."""
    root = Position.from_moves(book.root)
    added = ply - root.ply
    root_mover = root.opponent if added % 2 else root.mover
    boards, orders = np.zeros_like(keys), np.zeros((len(keys), added), np.uint8)
    for side in (keys, bitboard.mirror(STANDARD, keys)):
        mover, discs = bitboard.decode(STANDARD, side)
        tried = np.flatnonzero((boards == 0) & (discs & root.discs == root.discs) & (mover & root.discs == root_mover))
        reached, found = move_orders(STANDARD, mover[tried], discs[tried], root.discs, added)
        boards[tried[reached]], orders[tried[reached]] = side[tried[reached]], found[reached]
    if not boards.all():
        raise ExportError(f"{book.name} holds a position that no game reaches: run `c4book check` on it")
    return boards, orders
