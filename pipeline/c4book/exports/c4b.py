"""c4book's own format, for a book that is cut down."""

from pathlib import Path

from c4book.book import cut_book
from c4book.exports.formats import Excerpt, Exported


def write(excerpt: Excerpt, path: Path) -> Exported:
    path.write_bytes(cut_book(excerpt.book, depth=excerpt.plies[-1]))
    return Exported(excerpt.size)
