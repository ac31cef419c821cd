"""Grades each move of a game by what it did to the proven score."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import accumulate
from typing import Any

from c4book.analysis.estimate import centre_first
from c4book.analysis.knowledge import Knowledge
from c4book.analysis.limits import Share
from c4book.analysis.report import Value
from c4book.analysis.words import in_words, list_columns
from c4solver import Bounds, Colour, NotationError, Outcome, Position, Setup, Stop

_QUICK_OUTCOME_SECONDS = 0.5


class Grade(StrEnum):
    BEST = "best"
    SLOWER = "slower"
    SOONER = "loses sooner"
    THROWS_AWAY = "throws away the win"
    LOSES = "loses"


@dataclass(frozen=True, slots=True)
class Move:
    """One move. `before` and `after` are its player's values, `red` is Red's after it. An unproven grade is None."""

    number: int
    colour: Colour
    column: int
    before: Value
    after: Value
    red: Value
    grade: Grade | None
    turning_point: bool
    better: list[int]
    words: str


@dataclass(frozen=True, slots=True)
class Review:
    """A graded game. `turning_points` has the numbers of the moves that changed the result."""

    size: str
    moves: str
    first: Colour
    grades: list[Move]
    turning_points: list[int]
    finished: bool
    winner: Colour | None
    complete: bool

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


class Reviewer:
    def __init__(self, game: Setup, knowledge: Knowledge) -> None:
        if game.played is None:
            raise NotationError(
                "a review needs the moves of the game, and a grid does not say in which order they came"
            )
        self.game, self.knowledge, geometry = game, knowledge, game.position.geometry
        self.played = [geometry.symbols.index(symbol) + 1 for symbol in game.played]
        self.positions = list(accumulate(self.played, Position.play, initial=Position.empty(geometry)))

    def prove(self, stop: Stop | None) -> Iterator[None]:
        """Works from the last move back: late positions are cheap, and fill the table for the earlier ones."""
        if stop:  # The time may run out, so the outcomes that come quickly go first.
            for position in reversed(self.positions):
                if not self.knowledge.prove_value(position, False, Share(_QUICK_OUTCOME_SECONDS, stop)).outcome:
                    break
        yield
        for ply in reversed(range(len(self.played))):
            position = self.positions[ply]
            after = -self.knowledge.prove_value(self.positions[ply + 1], True, stop)
            if after.high < self.knowledge.prove_value(position, True, stop).low:
                list(self.knowledge.prove_best(position, True, stop, centre_first(position.geometry)))
            yield
            if stop and stop.is_set():
                return

    def report(self) -> Review:
        moves, end = [self._move(ply) for ply in range(len(self.played))], self.game.position
        return Review(
            size=end.geometry.name,
            moves=self.game.played or "",
            first=self.game.first,
            grades=moves,
            turning_points=[move.number for move in moves if move.turning_point],
            finished=end.finished,
            winner=self.game.to_move.other if end.won else None,
            complete=all(move.grade is Grade.BEST or (move.grade and move.better) for move in moves),
        )

    def _move(self, ply: int) -> Move:
        position, column = self.positions[ply], self.played[ply]
        colour = self.game.first.other if ply % 2 else self.game.first
        before, best = self.knowledge.value(position), self.knowledge.best(position, exact=True)
        after = self.knowledge.columns(position)[column] & -self.knowledge.value(self.positions[ply + 1])
        grade = Grade.BEST if column in best else _grade(before, after)
        columns, better = self.knowledge.columns(position), best if grade not in (Grade.BEST, None) else []
        turned = grade in (Grade.THROWS_AWAY, Grade.LOSES)
        if turned and not better:
            better = [other for other, own in columns.items() if own.low >= min(before.low, 1)]
        words = f"Column {column} {in_words(after, position, colour)}"
        if better:
            promised = Bounds(min(columns[other].low for other in better), before.high)
            words += f"; {list_columns(better, 'or')} {in_words(promised, position, colour)}"
        red = after if colour is Colour.RED else -after
        values = Value.of(before), Value.of(after), Value.of(red)
        return Move(ply + 1, colour, column, *values, grade, turned, better, f"{words}.")


def _grade(before: Bounds, after: Bounds) -> Grade | None:
    if after.low >= before.high:
        return Grade.BEST
    if after.high < 0 <= before.low:
        return Grade.LOSES
    if after.outcome is Outcome.DRAW and before.outcome is Outcome.WIN:
        return Grade.THROWS_AWAY
    if after.high < before.low and after.outcome and after.outcome is before.outcome:
        return Grade.SLOWER if after.outcome is Outcome.WIN else Grade.SOONER
    return None
