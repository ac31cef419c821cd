"""c4book's own format, for a book that is cut down."""

from pathlib import Path

from c4book.book import cut_book
from c4book.exports.formats import Selection, Written


def write(selection: Selection, path: Path) -> Written:
    path.write_bytes(cut_book(selection.book, depth=selection.plies[-1]))
    return Written(selection.size)
