"""The shapes of the answers that only the service gives. Analyses and reviews are the analysis layer's own."""

from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter
from pydantic_core import to_json

from c4book.analysis import Analysis, Level, Lookup
from c4solver import Bounds, ImpossibleBoardError, Outcome


@dataclass(frozen=True, slots=True)
class ColumnScore:
    column: int
    outcome: Outcome | None
    score: int | None
    low: int
    high: int


@dataclass(slots=True)
class Scores:
    """The bare scores of an analysis. `best` has the columns that are proven to reach the position's score."""

    outcome: Outcome | None
    score: int | None
    low: int
    high: int
    best: list[int]
    columns: list[ColumnScore | None]

    @classmethod
    def of(cls, lookup: Lookup) -> "Scores":
        value = lookup.value
        columns = [bounds and _column_score(column, bounds) for column, bounds in enumerate(lookup.columns, 1)]
        best = [own.column for own in columns if own and own.low == value.high]
        return cls(value.outcome, value.score, *value, best, columns)

    def json(self) -> bytes:
        return _SCORES.dump_json(self)


_SCORES = TypeAdapter(Scores)


@dataclass(frozen=True, slots=True)
class Problem:
    """What is wrong, in one line. `cells` has the (column, row) of any discs at fault."""

    detail: str
    cells: list[tuple[int, int]]

    @classmethod
    def of(cls, cause: object) -> "Problem":
        # A message may quote input with half of a surrogate pair in it, which UTF-8 cannot carry.
        detail = str(cause).encode(errors="replace").decode()
        return cls(detail, cause.cells if isinstance(cause, ImpossibleBoardError) else [])

    def json(self) -> bytes:
        return to_json(self)


@dataclass(frozen=True, slots=True)
class Check:
    """Either an analysis without search, or a problem. `played` has the moves as digits, unless a grid was given."""

    analysis: Analysis | None = None
    played: str | None = None
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    column: int
    level: Level


@dataclass(frozen=True, slots=True)
class BookDetails:
    """A book of `depth` discs, which holds the positions that follow the moves in `root`."""

    name: str
    depth: int
    exact: bool
    root: str


@dataclass(frozen=True, slots=True)
class Health:
    """`searches` are running or waiting for one of the `threads`; there is room for `capacity` of them."""

    searches: int
    threads: int
    capacity: int


def settled(columns: list[Bounds | None], exact: bool = True) -> bool:
    return all(bounds.settled(exact) for bounds in columns if bounds)


@cache
def _column_score(column: int, bounds: Bounds) -> ColumnScore:
    return ColumnScore(column, bounds.outcome, bounds.score, *bounds)
