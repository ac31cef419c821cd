"""The shapes of the answers that only the service gives. Analyses and reviews are the analysis layer's own."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from c4book.analysis import Analysis, Level, Lookup
from c4book.proving.book import BookOrProof, ProofBook
from c4jobs.service.problems import Problem
from c4solver import Bounds, Outcome
from c4solver.geometry import Geometry


@dataclass(frozen=True, slots=True)
class ColumnScore:
    column: int
    outcome: Outcome | None
    score: int | None
    low: int
    high: int


@dataclass(slots=True)
class BareScores:
    """The bare scores of an analysis. `best` has the columns that no other can beat."""

    outcome: Outcome | None
    score: int | None
    low: int
    high: int
    best: list[int]
    columns: list[ColumnScore | None]

    @classmethod
    def of(cls, lookup: Lookup) -> "BareScores":
        value = lookup.value
        columns = [bounds and _column_score(column, bounds) for column, bounds in enumerate(lookup.columns, 1)]
        return cls(value.outcome, value.score, *value, lookup.best(), columns)

    def json(self) -> bytes:
        return _SCORES.dump_json(self)


_SCORES = TypeAdapter(BareScores)


@dataclass(frozen=True, slots=True)
class PositionCheck:
    """Either an analysis without search, or a problem. `played` is the move string, unless a grid was given."""

    analysis: Analysis | None = None
    played: str | None = None
    turn_assumed: bool = False
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class MoveReply:
    """`proven` says that no column is better. It is false at the lower levels, and where the time was too short."""

    column: int
    level: Level
    proven: bool


@dataclass(frozen=True, slots=True)
class BookDetails:
    """A book of `depth` discs, which holds the positions that follow the moves in `root`.

    A `proof` holds only those that it took to settle the root.
    """

    name: str
    depth: int
    exact: bool
    root: str
    proof: bool

    @classmethod
    def of(cls, book: BookOrProof | None) -> "BookDetails | None":
        if book is None:
            return None
        return cls(Path(book.name).name, book.depth, book.exact, book.root, isinstance(book, ProofBook))


@dataclass(frozen=True, slots=True)
class BoardDetails:
    """A size of board. `symbols` spell its columns in a move string, and it is `ready` once its search is loaded."""

    name: str
    width: int
    height: int
    symbols: str
    max_score: int
    ready: bool
    book: BookDetails | None

    @classmethod
    def of(cls, geometry: Geometry, ready: bool, book: BookOrProof | None) -> "BoardDetails":
        size = geometry.name, geometry.width, geometry.height
        return cls(*size, geometry.symbols, geometry.max_score, ready, BookDetails.of(book))


@dataclass(frozen=True, slots=True)
class BoardList:
    """The boards that the service offers. The `default` comes first, and is meant wherever no `board` is given."""

    default: str
    boards: list[BoardDetails]


@dataclass(frozen=True, slots=True)
class Health:
    """`searches` are running or waiting for one of the `threads`; there is room for `capacity` of them."""

    searches: int
    threads: int
    capacity: int


@cache
def _column_score(column: int, bounds: Bounds) -> ColumnScore:
    return ColumnScore(column, bounds.outcome, bounds.score, *bounds)
