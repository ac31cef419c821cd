"""Answers every question about a position: from the book where it can, and by search otherwise."""

import random
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from c4book.analysis.books import BookChoice, open_book, table_size
from c4book.analysis.estimate import Estimate, centre_first, deepen, estimate
from c4book.analysis.knowledge import Knowledge, keeping_outcome, known_bounds, unbeaten
from c4book.analysis.levels import ChosenColumn, Level, choose
from c4book.analysis.limits import NAMED_TIMES, Share, stop_after
from c4book.analysis.loading import SearchLoader
from c4book.analysis.report import Analysis, Reporter, rank
from c4book.analysis.review import Review, Reviewer
from c4book.book import Book
from c4book.reasons import Reason
from c4book.reasons.finding import find_reason
from c4solver import Bounds, GameOverError, Position, Setup, Solver, Stop, read_position
from c4solver.geometry import STANDARD, BoardChoice, Geometry
from c4solver.notation import Written, own_geometry

_FIRST_ESTIMATE_DEPTH = 4
_ESTIMATE_SHARE = 0.125
_FIRST_WAIT_SECONDS = 0.1
_LARGE_BOARD_SECONDS = NAMED_TIMES["deep"]
_NO_TIME = Stop(0)


class Lookup(NamedTuple):
    """What is proven, without the reasons. `columns` has an entry for each, with None where no disc can be played."""

    value: Bounds
    columns: list[Bounds | None]

    def best(self, exact: bool = True) -> list[int]:
        """The columns that no other can beat or, if not `exact`, that keep the outcome and may be the best."""
        most = self.value.high
        if exact and (reaching := [column for column, own in enumerate(self.columns, 1) if own and own.low == most]):
            return reaching
        legal = {column: bounds for column, bounds in enumerate(self.columns, 1) if bounds}
        return unbeaten(legal) if exact else keeping_outcome(legal, self.value)

    def settled(self, exact: bool = True) -> bool:
        """Whether every column's score is proven or, if not `exact`, its outcome."""
        return all(bounds.settled(exact) for bounds in self.columns if bounds)


class Analyst:
    """A book and a solver for one board. Any number of threads may share one."""

    def __init__(self, book: BookChoice = True, solver: Solver | None = None, board: BoardChoice = None) -> None:
        self.book, self.geometry = open_book(book, board)
        self.solver = solver or _shared_solver(table_size(self.book), self.geometry)
        self._loader = SearchLoader(self.solver, self.geometry)

    def lookup(self, position: Position) -> Lookup:
        """The bare scores, as fast as they can be had. It never searches."""
        return self.scores(position, stop=_NO_TIME)

    def value(self, position: Position, *, exact: bool = True, stop: Stop | None = None) -> Bounds:
        """The position's bare score, which costs less than its columns do."""
        known = known_bounds(self.book, position)
        if known.settled(exact) or not self._loader.ready_by(stop):
            return known
        return self.solver.bounds(position, exact=exact, known=known, stop=stop)

    def scores(self, position: Position, *, exact: bool = True, stop: Stop | None = None) -> Lookup:
        """The bare scores of the position and its columns, searched where they must be."""
        if isinstance(self.book, Book) and self.book.exact and (columns := self.book.columns(position)):
            return Lookup(max(filter(None, columns)), columns)
        knowledge = Knowledge(self.book, self.solver)
        if knowledge.open_columns(position, exact) and self._loader.ready_by(stop):
            deque(knowledge.prove_columns(position, exact, stop), maxlen=0)
        return Lookup(knowledge.value(position), list(map(knowledge.columns(position).get, position.geometry.columns)))

    def columns(self, position: Position, *, exact: bool = True, stop: Stop | None = None) -> list[Bounds | None]:
        return self.scores(position, exact=exact, stop=stop).columns

    def analyze(
        self, position: Written, *, exact: bool = True, line: bool = False, why: bool = False, stop: Stop | None = None
    ) -> Analysis:
        """The last of `analyses`."""
        return deque(self._reports(position, exact, line, why, stop), maxlen=1)[0]()

    def analyses(
        self, position: Written, *, exact: bool = True, line: bool = False, why: bool = False, stop: Stop | None = None
    ) -> Iterator[Analysis]:
        """Ever sharper analyses, until all is proven or the stop comes. The first needs no search.

        With a stop, columns that are still unproven carry an estimate. `line` follows best play to the end of the game.
        With `why`, the last has the `reason`.
        """
        last = None
        for report in self._reports(position, exact, line, why, stop):
            if (now := report()) != last:
                yield (last := now)

    def reason(self, position: Written, *, exact: bool = True, stop: Stop | None = None) -> Reason | None:
        """Why the position has its value. None if the game is over, or the outcome is not proven by the stop."""
        setup = read_position(position, board=self.geometry)
        return self._reason(setup, Knowledge(self.book, self.solver), exact, stop)

    def move(
        self,
        position: Written,
        level: str = "perfect",
        *,
        seed: int | None = None,
        stop: Stop | None = None,
        zero_based: bool = False,
        to_move: str | None = None,
        notation: str | None = None,
    ) -> ChosenColumn:
        """The column that an opponent plays, counted from 1. The same seed gives the same column in the same position.

        `perfect` falls back on the estimate at the stop, which on a board larger than 7x6 comes even if none is given.
        """
        setup = read_position(position, zero_based=zero_based, to_move=to_move, notation=notation, board=self.geometry)
        start, level = setup.position, Level.named(level)
        if start.finished:
            raise GameOverError("the game is over, so there is no move to make")
        chance = random.Random(None if seed is None else f"{seed} {start.mover} {start.discs}")
        if level is not Level.PERFECT:
            return ChosenColumn(choose(start, level, chance, stop))
        knowledge, order = Knowledge(self.book, self.solver), chance.sample(self.geometry.columns, self.geometry.width)
        if stop is None and self.geometry.cell_count > STANDARD.cell_count:
            self._loader.wait()
            stop = Stop(_LARGE_BOARD_SECONDS)
        if stop is None:
            return ChosenColumn(next(knowledge.prove_best(start, True, None, order)), proven=True)
        return self._best_in_time(knowledge, start, order, stop)

    def review(self, game: Written, *, stop: Stop | None = None, zero_based: bool = False) -> Review:
        """Grades each move of a game, as far as the time allows."""
        reviewer = self._reviewer(game, zero_based)
        if not reviewer.report().complete and self._loader.ready_by(stop):
            deque(reviewer.prove(stop), maxlen=0)
        return reviewer.report()

    def reviews(self, game: Written, *, stop: Stop | None = None, zero_based: bool = False) -> Iterator[Review]:
        """Ever fuller reviews, of which the first needs no search and the last is that of `review`."""
        reviewer = self._reviewer(game, zero_based)
        yield (last := reviewer.report())
        if not last.complete and self._loader.ready_by(stop):
            for _ in reviewer.prove(stop):
                if (now := reviewer.report()) != last:
                    yield (last := now)

    def _reviewer(self, game: Written, zero_based: bool) -> Reviewer:
        setup = read_position(game, zero_based=zero_based, board=self.geometry)
        return Reviewer(setup, Knowledge(self.book, self.solver))

    def _best_in_time(self, knowledge: Knowledge, start: Position, order: list[int], stop: Stop) -> ChosenColumn:
        """Searches in turns of growing length, and deepens the estimate between them, in case no proof comes."""
        guess, seconds = None, _FIRST_WAIT_SECONDS
        while guess is None or not stop.is_set():
            turn = Share(seconds, stop)
            if not knowledge.open_columns(start, exact=True) or self._loader.ready_by(turn):
                next(knowledge.prove_best(start, False, turn, order), None)  # The outcome matters most.
                column = next(knowledge.prove_best(start, True, turn, order), None)
                # A turn that was cut short may have passed over the column that the seed puts first.
                if column and (stop.is_set() or not turn.is_set()):
                    return ChosenColumn(column, proven=True)
            guess = guess or estimate(start, _FIRST_ESTIMATE_DEPTH)
            guess, seconds = deepen(start, guess, Share(seconds * _ESTIMATE_SHARE, stop)), seconds * 2
        best = knowledge.best(start, exact=True)
        favoured = best or knowledge.best(start, exact=False)
        return ChosenColumn(rank(self.geometry, knowledge.columns(start), guess.values, favoured)[0], bool(best))

    def _reports(
        self, position: Written, exact: bool, line: bool, why: bool, stop: Stop | None
    ) -> Iterator[Callable[[], Analysis]]:
        """Yields on any news a function that reports it, since writing a report can cost more than the search did."""
        setup, knowledge = read_position(position, board=self.geometry), Knowledge(self.book, self.solver)
        reporter, start = Reporter(setup, knowledge, exact), setup.position

        def report(guess: Estimate | None) -> Analysis:
            return reporter.report(self._line(knowledge, start, exact), guess)

        guess: Estimate | None = None
        yield (latest := partial(report, guess))
        if why and stop and not stop.is_set():
            self._loader.start_plans()  # The scores may take all the time, and a plan that holds already takes none.
        if knowledge.open_columns(start, exact):
            first = estimate(start, _FIRST_ESTIMATE_DEPTH) if stop else None
            for guess in self._sharpen(knowledge, start, exact, stop, first):
                yield (latest := partial(report, guess))
        if line and not start.finished and self._loader.ready_by(stop):
            yield (latest := partial(reporter.report, self._whole_line(knowledge, start, exact, stop), guess))
        if why:
            yield partial(replace, latest(), reason=self._reason(setup, knowledge, exact, stop))

    def _reason(self, setup: Setup, knowledge: Knowledge, exact: bool, stop: Stop | None) -> Reason | None:
        if setup.position.finished or not self._loader.plans_ready_by(stop):
            return None
        value = knowledge.prove_value(setup.position, exact, stop)
        if not value.outcome:
            return None

        def best_move(now: Setup, preferred: list[int]) -> int | None:
            order = sorted(centre_first(self.geometry), key=lambda column: column not in preferred)
            return next(knowledge.prove_best(now.position, exact and value.settled(exact), stop, order), None)

        return find_reason(setup, value, best_move)

    def _sharpen(
        self, knowledge: Knowledge, start: Position, exact: bool, stop: Stop | None, guess: Estimate | None
    ) -> Iterator[Estimate | None]:
        """Searches, and deepens the estimate while the search loads and between its rounds. Yields on any news."""
        yield guess
        waiting = _FIRST_WAIT_SECONDS
        while stop and guess and not self._loader.ready_by(Share(waiting, stop)) and not stop.is_set():
            yield (guess := deepen(start, guess, Share(waiting * _ESTIMATE_SHARE, stop)))
            waiting *= 2
        for seconds in knowledge.prove_columns(start, exact, stop):
            if seconds and stop and guess:
                guess = deepen(start, guess, Share(seconds * _ESTIMATE_SHARE, stop))
            yield guess

    def _line(self, knowledge: Knowledge, position: Position, exact: bool) -> list[int]:
        """Best play for as long as it is known already."""
        line = []
        while best := knowledge.best(position, exact):
            line.append(min(best, key=centre_first(position.geometry).index))
            position = position.play(line[-1])
        return line

    def _whole_line(self, knowledge: Knowledge, position: Position, exact: bool, stop: Stop | None) -> list[int]:
        line = []
        while column := next(knowledge.prove_best(position, exact, stop, centre_first(position.geometry)), None):
            line.append(column)
            position = position.play(column)
        return line


def analyze(
    position: Written = "",
    *,
    time: float | str | None = None,
    exact: bool = True,
    line: bool = False,
    why: bool = False,
    zero_based: bool = False,
    to_move: str | None = None,
    notation: str | None = None,
    board: BoardChoice = None,
    book: BookChoice = True,
    solver: Solver | None = None,
) -> Analysis:
    """Every column of a position in any notation, and with `why` the reason. `time` is seconds or a named time."""
    stop, analyst = stop_after(time), Analyst(book, solver, own_geometry(position) if board is None else board)
    setup = read_position(position, zero_based=zero_based, to_move=to_move, notation=notation, board=analyst.geometry)
    return analyst.analyze(setup, exact=exact, line=line, why=why, stop=stop)


@cache
def _shared_solver(memory: int | None, geometry: Geometry) -> Solver:
    return Solver(memory, board=geometry)
