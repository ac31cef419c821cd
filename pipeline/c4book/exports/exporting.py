"""Writes a book in another format, unless the other program would misread it."""

from os import PathLike
from pathlib import Path

from c4book.book import Book, cut_book
from c4book.book.index import deepest_book
from c4book.datafiles.kinds import packed_output, refuse_false_ending
from c4book.exports.formats import FORMATS, BookFormat, Excerpt, Exported, ExportError, choose
from c4book.files import refuse_own_input
from c4book.progress import Progress, no_progress
from c4solver import Position
from c4solver.geometry import STANDARD


def export_book(
    format: str,
    out: str | PathLike[str],
    book: Book | str | PathLike[str] | None = None,
    *,
    depth: int | None = None,
    root: str | None = None,
    exact: bool | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> Exported:
    """Writes `book`, by default the one that ships, up to `depth` discs. It never searches.

    With a `root`, only what follows those moves is written, and with `exact=False` only wins, draws and losses.
    """
    book = book if isinstance(book, Book) else Book(book)
    form = choose(format, FORMATS, "export", book)
    refuse_own_input(out, book.name)
    refuse_false_ending(Path(out), form.kind)
    if root is not None or exact is not None:
        book = Book.from_bytes(cut_book(book, root=root, exact=exact), book.name)
    plies = _plies(format, form, book, depth)
    with packed_output(out, force=force) as temporary:
        return form.write(Excerpt(book, plies, progress), temporary)


def _plies(name: str, form: BookFormat, book: Book, depth: int | None) -> range:
    """The plies to write."""
    first = len(book.root)
    if form.ply and depth not in (None, form.ply):
        raise ExportError(f"{name} holds the positions of exactly {form.ply} discs: leave out --depth")
    if depth is not None and depth < first:
        raise ExportError(f"--depth {depth} leaves nothing to write: this book starts at {first} discs")
    if depth is None:
        depth = form.ply or max(book.depth - form.lookahead, first)
    if depth > (deepest := form.deepest(book.geometry)):
        advice = f": add --depth {deepest}" if first <= deepest else ""
        raise ExportError(f"{name} cannot hold positions of more than {deepest} discs{advice}")

    needed = depth + form.lookahead
    root = "" if form.complete or first > depth else book.root
    faults = {
        "needs exact scores, and this book has only wins, draws and losses": form.exact and not book.exact,
        f"needs a book of depth {needed}, and this one has depth {book.depth}": needed > book.depth,
        f"reads a missing position as a win, and this book holds only what follows {book.root}": (
            form.complete and bool(book.root)
        ),
        f"holds positions of {depth} discs, and this book starts at {first}": first > depth and not form.complete,
    }
    if any(faults.values()):
        flags = f"--depth {needed}{' --exact' if form.exact else ''}{f' --root {root}' if root else ''}"
        flags += "" if book.geometry is STANDARD else f" --board {book.geometry}"
        buildable = needed <= deepest_book(Position.from_moves(root, book.geometry))
        advice = f"`c4book build {flags}` makes a book that serves" if buildable else "lower --depth"
        raise ExportError(f"{name} {'; it '.join(fault for fault, found in faults.items() if found)}: {advice}")
    return range(form.ply or first, depth + 1)
