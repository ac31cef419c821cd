"""The formats, what each needs of a book, and the interface that their modules share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from c4book.book import Book, Values
from c4book.progress import Progress, no_progress
from c4solver import InputError
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD


class ExportError(InputError):
    """A book cannot be written in a format so that the other program would read it right."""


class ForeignFileError(InputError):
    """A file is not in the format that it was said to have."""


@dataclass(frozen=True)
class Selection:
    """The plies of a book that are to be written."""

    book: Book
    plies: range
    progress: Progress = no_progress

    def batches(self, stage: str = "export") -> Iterator[tuple[int, Bitboards, Values]]:
        """The ply, keys and values of each batch, shallowest first."""
        done = 0
        self.progress(stage, done, self._size)
        for ply in self.plies:
            for keys, values in self.book.batches(ply):
                yield ply, keys, values
                done += len(keys)
                self.progress(stage, done, self._size)

    @cached_property
    def _size(self) -> int:
        return sum(map(self.book.count, self.plies))


class Written(NamedTuple):
    records: int
    dropped: int = 0
    """Positions that the other program would look up, but for which its format has no room."""


class Records(NamedTuple):
    """What another program's book says: a value for the mover on each encoded board."""

    boards: Bitboards
    values: Values


@dataclass(frozen=True)
class Format:
    """A format is a module with `write(selection, path) -> Written`, and perhaps `read(path) -> Records`.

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
    deepest: int = STANDARD.cell_count

    @property
    def needs(self) -> str:
        needs = {
            "exact scores": self.exact,
            f"depth {self.ply}": self.ply,
            "no root": self.complete,
            "one ply more than it writes": self.lookahead,
        }
        return ", ".join(need for need, applies in needs.items() if applies) or "any book"

    def write(self, selection: Selection, path: Path) -> Written:
        written: Written = resolve_name(f"{__package__}.{self.writer}")(selection, path)
        return written

    def read(self, path: Path) -> Records:
        records: Records = resolve_name(f"{__package__}.{self.reader}")(path)
        return records


def _bitbully(about: str, layout: str, ply: int, exact: bool = False) -> Format:
    return Format(about, f"bitbully:{layout}.write", f"bitbully:{layout}.read", exact, ply, complete=True)


FORMATS = {
    "pons": Format("Pascal Pons's 7x6.book", "pons:write", exact=True, deepest=31),
    "bitbully-8": _bitbully("BitBully's 8-ply .dat", "EIGHT", 8),
    "bitbully-12": _bitbully("BitBully's 12-ply .dat", "TWELVE", 12),
    "bitbully-12-distances": _bitbully("the same with scores", "DISTANCES", 12, exact=True),
    "rall": Format("connect-four-ai's .bin", "rall:write", "rall:read", exact=True),
    "steininger": Format("c4's book-7x6.csv", "steininger:write", exact=True, lookahead=1),
    "uci": Format("the UCI data set", "uci:write", "uci:read", ply=8),
    "csv": Format("a row a position", "tables:write_csv"),
    "jsonl": Format("a line a position", "tables:write_jsonl"),
    "parquet": Format("a row a position", "tables:write_parquet"),
    "sqlite": Format("a table of positions", "sqlite:write"),
}
READABLE = {name: form for name, form in FORMATS.items() if form.reader}


def choose(name: str, formats: dict[str, Format], verb: str) -> Format:
    if name.lower() not in formats:
        raise InputError(f'cannot {verb} the format "{name}": choose one of {", ".join(formats)}')
    return formats[name.lower()]
