"""The book: one byte for each position's value, found by a perfect hash."""

from c4book.book.cutting import cut_book
from c4book.book.format import BookError, DamagedBookError, Header
from c4book.book.reader import SHIPPED, Book, NotInBookError
from c4book.book.writer import encode_book
from c4solver.backing_up import ABSENT, Values

__all__ = [
    "ABSENT",
    "SHIPPED",
    "Book",
    "BookError",
    "DamagedBookError",
    "Header",
    "NotInBookError",
    "Values",
    "cut_book",
    "encode_book",
]
