"""Turns batches of proven values into a book."""

from collections.abc import Iterable

import numpy as np

from c4book.book.format import CHECKSUM, BookError, Header, seal
from c4solver.backing_up import ABSENT, Values
from c4solver.bitboard import Bitboards


class BookDraft:
    """A book in memory that begins without any position."""

    def __init__(self, header: Header) -> None:
        self.header, self.index = header, header.index()
        self._data = np.full(header.size + self.index.size + CHECKSUM.size, ABSENT, np.int8)
        self.values = self._data[header.size : -CHECKSUM.size]
        """By slot."""

    def put(self, keys: Bitboards, values: Values) -> None:
        greatest = self.header.geometry.max_score if self.header.exact else 1
        if ((values < -greatest) | (values > greatest)).any():
            raise BookError(f"this book's values must lie between {-greatest} and {greatest}")
        # Where both a board and its mirror have a slot, both are filled, so a lookup can stop at the first it finds.
        own, mirrored = self.index.own_slots(keys), self.index.mirror_slots(keys)
        outside = (own < 0) & (mirrored < 0)
        if outside.any():
            raise BookError(f"the position with key {keys[outside][0]} lies outside this book's root and depth")
        for found in (own, mirrored):
            self.values[found[found >= 0]] = values[found >= 0]

    def sealed(self) -> memoryview:
        """The bytes of the file."""
        book = self._data.data.cast("B")
        seal(book, self.header)
        return book


def encode_book(header: Header, batches: Iterable[tuple[Bitboards, Values]]) -> memoryview:
    """The bytes of a book, which depend neither on the order of the (keys, values) nor on how they are batched.

    Beside the book itself, only one batch is in memory at a time.
    """
    draft = BookDraft(header)
    for keys, values in batches:
        draft.put(keys, values)
    return draft.sealed()
