"""Cuts a book down, without search."""

import numpy as np

from c4book.book.format import BookError, Header, read_root
from c4book.book.reader import Book
from c4book.book.writer import BookDraft
from c4solver import bitboard
from c4solver.backing_up import ABSENT
from c4solver.bitboard import Bitboards


def cut_book(book: Book, depth: int | None = None, root: str | None = None, exact: bool | None = None) -> memoryview:
    """The bytes that a build of this depth, root and mode would give, taken from a book that holds all its positions.

    What is None stays as the book has it.
    """
    header = Header(
        book.depth if depth is None else depth,
        book.exact if exact is None else exact,
        book.root if root is None else read_root(root, book.geometry),
        book.geometry,
    )
    if header.exact and not book.exact:
        raise BookError(f"{book.name} has only wins, draws and losses, and no exact scores")
    book.check_covers(header)
    draft = BookDraft(header)
    if header.position == book.header.position:  # Then the slots are the same, as far as they go.
        values = book.values[: len(draft.values)]
        draft.values[:] = values
        if not header.exact:
            np.sign(values, out=draft.values, where=values != ABSENT)
    else:
        _copy_what_follows_the_root(book, draft)
    return draft.sealed()


def _copy_what_follows_the_root(book: Book, draft: BookDraft) -> None:
    """Plays every move, ply by ply: a board can hold the root's discs though no game leads there from the root."""
    geometry, root = book.geometry, draft.index.root

    def copy(codes: Bitboards) -> None:
        values = book.lookup(codes)
        held = values != ABSENT  # A finished game is not.
        draft.put(codes[held], (values if draft.header.exact else np.sign(values))[held])

    copy(np.array([root.key], geometry.dtype))
    for ply in range(root.ply, draft.header.depth):
        for run, codes in draft.index.boards(ply):
            mover, discs = bitboard.decode(geometry, codes[draft.values[run] != ABSENT])
            for column in geometry.columns:
                landing = bitboard.drop(geometry, discs, column)
                copy(bitboard.encode(geometry, mover ^ discs, discs | landing)[landing != 0])
