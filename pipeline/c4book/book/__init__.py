"""The book: one byte for each position's value, found by a perfect hash."""

from c4book.book.format import ABSENT, BookError, DamagedBookError, Header, Values
from c4book.book.reader import SHIPPED, Book, NotInBookError
from c4book.book.writer import encode_book

__all__ = [
    "ABSENT",
    "SHIPPED",
    "Book",
    "BookError",
    "DamagedBookError",
    "Header",
    "NotInBookError",
    "Values",
    "encode_book",
]
