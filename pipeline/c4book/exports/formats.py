"""The formats, what each needs of a book, and the interface that their modules share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from c4book.book import Book
from c4book.datafiles.kinds import FileKind
from c4book.progress import Progress, no_progress
from c4solver import InputError
from c4solver.backing_up import Values
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD, Geometry

if TYPE_CHECKING:
    from c4book.datafiles.rows import ReadOptions


class ExportError(InputError):
    """A book cannot be written in a format so that the other program would read it right."""


class ForeignFileError(InputError):
    """A file is not in the format that it was said to have."""


@dataclass(frozen=True)
class Excerpt:
    """The plies of a book that are to be written."""

    book: Book
    plies: range
    progress: Progress = no_progress

    def batches(self, stage: str = "export") -> Iterator[tuple[int, Bitboards, Values]]:
        """The ply, keys and values of each batch, in the order of the plies."""
        done = 0
        self.progress(stage, done, self.size)
        for ply in self.plies:
            for keys, values in self.book.batches(ply):
                yield ply, keys, values
                done += len(keys)
                self.progress(stage, done, self.size)

    @cached_property
    def size(self) -> int:
        """How many positions there are."""
        return sum(map(self.book.count, self.plies))


class Exported(NamedTuple):
    records: int
    dropped: int = 0
    """Positions that the other program would look up, but for which its format has no room."""


class Records(NamedTuple):
    """What another program's book says: a value for the mover on each encoded board."""

    boards: Bitboards
    values: Values


class BoardLimit(NamedTuple):
    """The sizes that a format can hold."""

    words: str
    allows: Callable[[Geometry], bool]


_ANY_BOARD = BoardLimit("any board", lambda _: True)
_STANDARD_ONLY = BoardLimit("the 7x6 board", lambda geometry: geometry is STANDARD)
# c4 reads a hash with `stoull`. Pons's solver asserts its width, and walks a board's columns with a 64-bit mask.
_ONE_WORD = BoardLimit("a board with columns x (rows + 1) at most 64", lambda geometry: geometry.key_bits <= 64)
_PONS_BOARDS = BoardLimit(
    f"{_ONE_WORD.words} and up to 9 columns", lambda geometry: _ONE_WORD.allows(geometry) and geometry.width <= 9
)
# A key has a base-3 digit for each disc and for all columns but one. The largest table tells this many digits apart.
_PONS_DIGITS = 37


@dataclass(frozen=True)
class BookFormat:
    """A format is a module with `write(excerpt, path) -> Exported`, and perhaps `read(path) -> Records`.

    They are named, not imported, so that a list of the formats loads none of their libraries.
    """

    about: str
    writer: str
    reader: str | None = None
    exact: bool = False
    """It holds exact scores."""
    ply: int | None = None
    """It holds this one ply."""
    complete: bool = False
    """A position that it lacks counts as a win."""
    lookahead: int = 0
    """It needs the book to reach this many plies further."""
    deepest: Callable[[Geometry], int] = lambda geometry: geometry.cell_count
    """The most discs that a position in it can have."""
    boards: BoardLimit = _ANY_BOARD
    kind: FileKind = FileKind.UNSPECIFIED
    """What its files are, if that is something that a file's ending can promise."""

    @property
    def needs(self) -> str:
        needs = {
            STANDARD.name: self.boards is _STANDARD_ONLY,
            "exact scores": self.exact,
            f"depth {self.ply}": self.ply,
            "no root": self.complete,
            "one ply more than it writes": self.lookahead,
        }
        return ", ".join(need for need, applies in needs.items() if applies) or "any book"

    def write(self, excerpt: Excerpt, path: Path) -> Exported:
        written: Exported = resolve_name(f"{__package__}.{self.writer}")(excerpt, path)
        return written

    def read(self, path: Path, options: "ReadOptions") -> Records:
        """Only a table is read with `options`."""
        arguments = (path, options) if self.kind is FileKind.CSV else (path,)
        records: Records = resolve_name(f"{__package__}.{self.reader}")(*arguments)
        return records


def _bitbully(about: str, book: str, ply: int, exact: bool = False) -> BookFormat:
    functions = f"bitbully:{book}.write", f"bitbully:{book}.read"
    return BookFormat(about, *functions, exact, ply, complete=True, boards=_STANDARD_ONLY)


FORMATS = {
    "pons": BookFormat(
        "Pascal Pons's 7x6.book",
        "pons:write",
        exact=True,
        deepest=lambda geometry: _PONS_DIGITS + 1 - geometry.width,
        boards=_PONS_BOARDS,
    ),
    "bitbully-8": _bitbully("BitBully's 8-ply .dat", "EIGHT", 8),
    "bitbully-12": _bitbully("BitBully's 12-ply .dat", "TWELVE", 12),
    "bitbully-12-distances": _bitbully("the same with scores", "DISTANCES", 12, exact=True),
    "rall": BookFormat("connect-four-ai's .bin", "rall:write", "rall:read", exact=True, boards=_STANDARD_ONLY),
    "steininger": BookFormat(
        "c4's book-7x6.csv", "steininger:write", exact=True, lookahead=1, boards=_ONE_WORD, kind=FileKind.CSV
    ),
    "uci": BookFormat("the UCI data set", "uci:write", "uci:read", ply=8, boards=_STANDARD_ONLY, kind=FileKind.CSV),
    "csv": BookFormat("a row a position", "tables:write_csv", kind=FileKind.CSV),
    "jsonl": BookFormat("a line a position", "tables:write_jsonl", kind=FileKind.JSON),
    "parquet": BookFormat("a row a position", "tables:write_parquet", kind=FileKind.PARQUET),
    "sqlite": BookFormat("a table of positions", "sqlite:write", kind=FileKind.SQLITE),
    "c4b": BookFormat("a smaller book of our own", "c4b:write", kind=FileKind.BOOK),
}
READABLE = {name: form for name, form in FORMATS.items() if form.reader}


def choose(name: str, formats: dict[str, BookFormat], verb: str, book: Book) -> BookFormat:
    if name.lower() not in formats:
        raise InputError(f'cannot {verb} the format "{name}": choose one of {", ".join(formats)}')
    form = formats[name.lower()]
    if not form.boards.allows(book.geometry):
        raise ExportError(f"{name} is only for {form.boards.words}, and {book.name} is a book for {book.geometry}")
    return form
