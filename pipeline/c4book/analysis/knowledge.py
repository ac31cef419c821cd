"""What is proven so far, gathered from the board itself, the book and the search, and what to search next."""

from collections.abc import Callable, Iterator

from c4book.analysis.estimate import centre_first
from c4book.analysis.limits import Share
from c4book.analysis.tactics import plain_bounds
from c4book.proving.book import BookOrProof
from c4solver import Bounds, Outcome, Position, Solver, Stop
from c4solver.backing_up import column_bounds

_FIRST_SHARE_SECONDS = 0.05


class Knowledge:
    """Bounds on the positions that one question touches. It belongs to one thread."""

    def __init__(self, book: BookOrProof | None, solver: Solver) -> None:
        self._book, self._solver = book, solver
        self._bounds: dict[Position, Bounds] = {}
        self._columns: dict[Position, dict[int, Bounds]] = {}
        self.searched = False

    def columns(self, position: Position) -> dict[int, Bounds]:
        """What the mover scores by each legal column, which is never more than the position is worth."""
        if position not in self._columns:
            most, found = self._own(position).high, enumerate(column_bounds(position, self._own), 1)
            self._columns[position] = {column: Bounds(own.low, min(own.high, most)) for column, own in found if own}
        return self._columns[position]

    def value(self, position: Position) -> Bounds:
        """What the position is worth to the mover: as much as its best column."""
        if position.finished:
            return self._own(position)
        lows, highs = zip(*self.columns(position).values(), strict=True)
        return self._own(position) & Bounds(max(lows), max(highs))

    def best(self, position: Position, exact: bool) -> list[int]:
        """The columns that no other can beat or, if not `exact`, that keep the outcome and may be the best."""
        columns = self.columns(position)
        return unbeaten(columns) if exact else keeping_outcome(columns, self.value(position))

    def open_columns(self, position: Position, exact: bool) -> list[int]:
        """The columns that are not settled yet."""
        return [column for column, bounds in self.columns(position).items() if not bounds.settled(exact)]

    def prove_value(self, position: Position, exact: bool, stop: Stop | None) -> Bounds:
        """Searches until the position's own value is settled, or until the stop."""
        if not (known := self.value(position)).settled(exact):
            self.searched = True
            self._learn(position, self._solver.bounds(position, exact=exact, known=known, stop=stop))
        return self.value(position)

    def prove_best(self, position: Position, exact: bool, stop: Stop | None, order: list[int]) -> Iterator[int]:
        """Yields each column, in this order, that keeps the value. Others are searched only until they fall short."""
        value = self.prove_value(position, exact, stop)
        if position.finished or not value.settled(exact):
            return
        needed = value.low if exact else min(value.low, 1)
        if not exact and value.outcome is Outcome.LOSS:
            needed = max(own.low for own in self.columns(position).values())
        for column in order:
            if column in self.columns(position):
                for _ in self._narrow(position, column, exact, stop, lambda own: own.low < needed <= own.high):
                    pass
                if self.columns(position)[column].low >= needed:
                    yield column

    def prove_columns(self, position: Position, exact: bool, stop: Stop | None) -> Iterator[float | None]:
        """Settles all columns, outcomes first. Yields None for each new bound, and each round's seconds after it.

        Where the time may run out, the columns take turns of growing length, so that a hard one starves no other.
        The table keeps what an interrupted turn has proven.
        """
        for precise in (False, True) if exact else (False,):
            seconds = _FIRST_SHARE_SECONDS
            while (waiting := self.open_columns(position, precise)) and not (stop and stop.is_set()):
                for column in sorted(waiting, key=centre_first(position.geometry).index):
                    yield from self._narrow(position, column, precise, stop and Share(seconds, stop))
                if self.open_columns(position, precise):
                    yield seconds * len(waiting)
                seconds *= 2

    def _narrow(
        self,
        position: Position,
        column: int,
        exact: bool,
        stop: Stop | None,
        wanted: Callable[[Bounds], bool] = lambda _: True,
    ) -> Iterator[None]:
        child, known = position.play(column), self.columns(position)[column]
        if known.settled(exact) or not wanted(known):
            return
        self.searched = True
        for bounds in self._solver.narrow(child, exact=exact, known=-known, stop=stop):
            self._learn(child, bounds & -known)
            yield None
            if not wanted(-bounds):
                return

    def _learn(self, position: Position, bounds: Bounds) -> None:
        self._bounds[position] = self._bounds[position.mirror()] = bounds
        self._columns.clear()

    def _own(self, position: Position) -> Bounds:
        if position not in self._bounds:
            self._bounds[position] = known_bounds(self._book, position)
        return self._bounds[position]


def unbeaten(columns: dict[int, Bounds]) -> list[int]:
    """The columns that are proven to score as much as any other can."""
    assured = max([own.low for own in columns.values()], default=0)
    may_score_more = [column for column, own in columns.items() if own.high > assured]
    if len(may_score_more) > 1:
        return []
    return [column for column in may_score_more or columns if columns[column].low == assured]


def keeping_outcome(columns: dict[int, Bounds], value: Bounds) -> list[int]:
    """The columns that are proven to keep the position's outcome, but for those proven to be worse than another."""
    outcome = value.outcome
    return [column for column, own in columns.items() if outcome and own.outcome is outcome and own.high >= value.low]


def known_bounds(book: BookOrProof | None, position: Position) -> Bounds:
    """What the book and a look at the board prove, without a search."""
    stored = book.get(position) if book else None
    if stored and stored.low == stored.high:
        return stored
    return plain_bounds(position) & stored if stored else plain_bounds(position)
