"""Which book answers, and how large a table the search needs beside it."""

from functools import cache
from os import PathLike

from c4book.book import Book
from c4book.proving.book import BookOrProof, book_or_proof
from c4solver import InputError, Solver
from c4solver.geometry import STANDARD, BoardChoice, Geometry

BookChoice = BookOrProof | str | PathLike[str] | bool | None
"""A book, its path or a proof's folder; True for the one that ships, which is for 7x6; False or None for no book."""

_SMALL_TABLE, _SHORT_SEARCH_CELLS = 128 << 20, 30


def open_book(book: BookChoice, board: BoardChoice = None) -> tuple[BookOrProof | None, Geometry]:
    """The book to use, and the board to play on. A book that is named brings its own board."""
    geometry = Geometry.of(board)
    if book is None or isinstance(book, bool):
        return _shipped_book() if book and geometry is STANDARD else None, geometry
    opened = book if isinstance(book, BookOrProof) else book_or_proof(book)
    if board is not None and opened.geometry is not geometry:
        raise InputError(f"{opened.name} is a book for the {opened.geometry} board, not for {geometry}")
    return opened, opened.geometry


def table_size(book: BookOrProof | None) -> int | None:
    """A deep exact book leaves only short searches, which take less time than a large table does to set up."""
    deep = book and book.exact and not book.root and book.geometry.cell_count - book.depth <= _SHORT_SEARCH_CELLS
    return _small_table() if deep else None


@cache
def _small_table() -> int:
    return min(_SMALL_TABLE, Solver().memory)


@cache
def _shipped_book() -> Book:
    return Book()
