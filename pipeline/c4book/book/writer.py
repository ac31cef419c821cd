"""Turns batches of proven values into a book."""

from collections.abc import Iterable

import numpy as np

from c4book.book.format import ABSENT, CHECKSUM, HEAD, BookError, Header, Values, seal
from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD


def encode_book(header: Header, batches: Iterable[tuple[Bitboards, Values]]) -> memoryview:
    """The bytes of a book, which depend neither on the order of the (keys, values) nor on how they are batched.

    Beside the book itself, only one batch is in memory at a time.
    """
    index = header.index()
    data = np.full(HEAD.size + index.size + CHECKSUM.size, ABSENT, np.int8)
    slots, greatest = data[HEAD.size : -CHECKSUM.size], STANDARD.max_score if header.exact else 1
    for keys, values in batches:
        if ((values < -greatest) | (values > greatest)).any():
            raise BookError(f"this book's values must lie between {-greatest} and {greatest}")
        # Where both a board and its mirror have a slot, both are filled, so a lookup can stop at the first it finds.
        own, mirrored = index.own_slots(keys), index.own_slots(bitboard.mirror(STANDARD, keys))
        outside = (own < 0) & (mirrored < 0)
        if outside.any():
            raise BookError(f"the position with key {keys[outside][0]} lies outside this book's root and depth")
        for found in (own, mirrored):
            slots[found[found >= 0]] = values[found >= 0]
    book = data.data.cast("B")
    seal(book, header)
    return book
