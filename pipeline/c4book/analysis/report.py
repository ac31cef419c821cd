"""A position's analysis as plain data, which is also its JSON."""

from dataclasses import asdict, dataclass
from typing import Any

from c4book.analysis.estimate import FORCED, Estimate, centre_first, is_forced
from c4book.analysis.knowledge import Knowledge
from c4book.analysis.tactics import Alert, Threats, alerts
from c4book.analysis.words import in_words, list_columns, score_label
from c4book.reasons import Reason
from c4solver import Bounds, Colour, Outcome, Setup
from c4solver.geometry import Geometry
from c4solver.legality import cells_in_fours
from c4solver.scores import win_now


@dataclass(frozen=True, slots=True)
class Value:
    """What is proven about a score. `outcome` and `score` are None until they are."""

    outcome: Outcome | None
    score: int | None
    low: int
    high: int
    label: str

    @classmethod
    def of(cls, bounds: Bounds) -> "Value":
        return cls(*_value(bounds))


@dataclass(frozen=True, slots=True)
class Column(Value):
    """What the mover gets by playing a column, where the disc lands in `row`. `estimate` is a guess, never a proof."""

    column: int
    row: int
    words: str
    estimate: int | None


@dataclass(frozen=True, slots=True)
class Analysis(Value):
    """All that is known about a position, from the view of `to_move`. Cells are (column, row), counted from 1."""

    to_move: Colour
    first: Colour
    moves: str | None
    size: str
    board: list[str]
    ply: int
    words: str
    columns: list[Column | None]
    ranking: list[int]
    best: list[int]
    line: list[int]
    complete: bool
    searched: bool
    estimate_depth: int | None
    warnings: list[Alert]
    threats: dict[Colour, Threats]
    finished: bool
    winner: Colour | None
    winning_cells: list[tuple[int, int]]
    notes: list[str]
    reason: Reason | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


class Reporter:
    """Describes one position again and again, as more of it is proven."""

    def __init__(self, setup: Setup, knowledge: Knowledge, exact: bool) -> None:
        self.setup, self.knowledge, self.exact = setup, knowledge, exact
        self.moves = setup.moves
        self.alerts = [] if setup.position.finished else list(alerts(setup))

    def report(self, line: list[int], guess: Estimate | None = None) -> Analysis:
        position, mover, geometry = self.setup.position, self.setup.to_move, self.setup.position.geometry
        value, columns = self.knowledge.value(position), self.knowledge.columns(position)
        unproven = self.knowledge.open_columns(position, self.exact)
        guesses = {column: guess.values[column] for column in unproven} if guess else {}
        best = self.knowledge.best(position, self.exact)
        sides = {mover: position.mover, mover.other: position.opponent}
        return Analysis(
            *_value(value),
            to_move=mover,
            first=self.setup.first,
            moves=self.moves,
            size=geometry.name,
            board=position.rows(self.setup.first),
            ply=position.ply,
            words=self._verdict(value),
            columns=[self._column(column, columns.get(column), guesses.get(column)) for column in geometry.columns],
            ranking=rank(geometry, columns, guesses, best),
            best=best,
            line=line,
            complete=not unproven,
            searched=self.knowledge.searched,
            estimate_depth=guess.depth if guess and guesses else None,
            warnings=self.alerts + self._lost(value, columns),
            threats={
                colour: Threats.of(geometry, 0 if position.won else sides[colour], position.discs) for colour in Colour
            },
            finished=position.finished,
            winner=mover.other if position.won else None,
            winning_cells=geometry.cells_of(cells_in_fours(geometry, position.opponent)) if position.won else [],
            notes=self._notes(),
        )

    def _column(self, column: int, bounds: Bounds | None, guess: int | None) -> Column | None:
        if bounds is None:
            return None
        position = self.setup.position
        row = position.discs_in(column) + 1
        return Column(*_value(bounds), column, row, in_words(bounds, position, self.setup.to_move), guess)

    def _verdict(self, value: Bounds) -> str:
        position, mover = self.setup.position, self.setup.to_move
        if position.won:
            return f"{mover.other.title()} has won."
        if position.finished:
            return "The board is full: the game is drawn."
        if value.low < 0 < value.high:
            return "The result is not proven."
        return f"With best play, {mover.title()} {in_words(value, position, mover)}."

    def _lost(self, value: Bounds, columns: dict[int, Bounds]) -> list[Alert]:
        if value.outcome is not Outcome.LOSS or not columns:
            return []
        lost, longest = f"{self.setup.to_move.title()} is lost", self.knowledge.best(self.setup.position, exact=True)
        if len(longest) == len(columns):
            return [Alert("lost", longest, f"{lost}, and no column holds out longer than another.")]
        defence = f": the longest defence is {list_columns(longest, 'or')}" if longest else ""
        return [Alert("lost", longest, f"{lost}{defence}.")]

    def _notes(self) -> list[str]:
        notes = []
        if self.setup.turn_assumed and not self.setup.position.finished:
            notes.append("Both colours have as many discs, so Red (x, 1) is taken to be the one to move.")
        if self.moves is None:
            notes.append("No order of moves was found that reaches this board, but it is solved as it stands.")
        return notes


def rank(geometry: Geometry, columns: dict[int, Bounds], guesses: dict[int, int], best: list[int]) -> list[int]:
    """The columns from best to worst. A guess places a column only within its proven bounds."""

    def merit(column: int) -> tuple[bool, float, int, int]:
        (low, high), guess = columns[column], guesses.get(column, 0)
        likely = min(max(_as_score(geometry, guess), low), high)
        # Of two that are likely to score the same, one that can only do better beats one that can only do worse.
        leeway = 1 if likely == low and low < high else -1 if likely == high and low < high else 0
        return column in best, likely, leeway, guess

    return sorted((column for column in centre_first(geometry) if column in columns), key=merit, reverse=True)


def _as_score(geometry: Geometry, guess: int) -> float:
    """A forced result's score, and for a pattern score something between the slowest loss and the slowest win."""
    if not is_forced(guess):
        return guess / FORCED
    score = win_now(geometry, FORCED - abs(guess) - 1)
    return score if guess > 0 else -score


def _value(bounds: Bounds) -> tuple[Outcome | None, int | None, int, int, str]:
    return bounds.outcome, bounds.score, bounds.low, bounds.high, score_label(bounds)
