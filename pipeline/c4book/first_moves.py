"""The seven first moves, proven from scratch, beside what was published in 1988."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from c4book.certificates.claims import Claim, claims_of
from c4solver import Outcome, Position, Solver
from c4solver.geometry import STANDARD

# James D. Allen and Victor Allis, independently, October 1988. The search never sees this.
PUBLISHED_OUTCOMES = {
    1: Outcome.LOSS,
    2: Outcome.LOSS,
    3: Outcome.DRAW,
    4: Outcome.WIN,
    5: Outcome.DRAW,
    6: Outcome.LOSS,
    7: Outcome.LOSS,
}
_OPPOSITE = {Outcome.WIN: Outcome.LOSS, Outcome.DRAW: Outcome.DRAW, Outcome.LOSS: Outcome.WIN}


class FirstMove(NamedTuple):
    """The first player's outcome after opening in a column, and what the proof took."""

    column: int
    outcome: Outcome
    nodes: int
    seconds: float

    @property
    def published(self) -> Outcome:
        return PUBLISHED_OUTCOMES[self.column]


def prove_first_moves(solver: Solver) -> Iterator[FirstMove]:
    """Reads no book. A column's mirror comes cheaply, since the table already holds its proof."""
    solver.warm_up()
    for column in STANDARD.columns:
        nodes, start = solver.nodes, time.perf_counter()
        outcome = _OPPOSITE[solver.outcome(Position().play(column))]
        yield FirstMove(column, outcome, solver.nodes - nodes, time.perf_counter() - start)


def claims_about(moves: list[FirstMove]) -> list[Claim]:
    """What a certificate of these results must prove: the first player's win, and then each lesser move's outcome.

    A strategy serves its mirror image too, so the columns right of the centre need none.
    """
    claims = []
    for move in reversed(moves[: (len(moves) + 1) // 2]):
        if move.outcome is Outcome.WIN:
            claims += claims_of(STANDARD, "", Outcome.WIN)
        else:
            claims += claims_of(STANDARD, str(move.column), _OPPOSITE[move.outcome])
    return claims
