"""What a score means. Scores and outcomes are always the mover's.

A draw scores 0. A win scores one more than the discs that the winner has left over, and a loss the negative of that:
the sooner the win, the higher the score. On 7x6 that is 22 minus the winner's discs, the winning one included.
"""

from enum import StrEnum
from typing import NamedTuple

from c4solver.bitboard import Bits
from c4solver.geometry import Geometry

_QUICK_WIN_DISCS = 7
_CHEAP_FROM_SCORE = 8  # Testing so high a score costs little beside settling the outcome.


class Outcome(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"

    @classmethod
    def of(cls, score: int) -> "Outcome":
        return cls.WIN if score > 0 else cls.LOSS if score < 0 else cls.DRAW


def win_now(geometry: Geometry, ply: Bits) -> Bits:
    """The score of a mover who makes four with the next disc, when `ply` discs are on the board."""
    return (geometry.cell_count + 1 - ply) >> 1


def winning_disc(geometry: Geometry, score: int, ply: int) -> int:
    """With which of their own discs the winner makes four, if the mover has this score, other than 0, at `ply`."""
    winner_began = (score > 0) == (ply % 2 == 0)
    return win_now(geometry, 0 if winner_began else 1) + 1 - abs(score)


def next_beta(geometry: Geometry, ply: int, low: int, high: int, exact: bool) -> int:
    """Which score to test next.

    A quick win is cheap to find or rule out, so that comes first, and ever slower ones while the end is far. Next,
    whether the leader wins. Then the winner's score climbs, since showing a win takes far fewer nodes than showing
    that there is no faster one.
    """
    quick = win_now(geometry, ply) - _QUICK_WIN_DISCS
    worth_testing = exact and quick > 2
    while worth_testing:
        if low < quick <= high:
            return quick
        if low < 1 - quick <= high:
            return 1 - quick
        quick -= 2
        worth_testing = quick >= _CHEAP_FROM_SCORE
    if low < 0 < high:
        mover_leads = (geometry.cell_count - ply) % 2 == 0
        return 1 if mover_leads else 0
    return low + 1 if low >= 0 else high


class Bounds(NamedTuple):
    """What is proven about a score: it lies between `low` and `high`, both included."""

    low: int
    high: int

    @classmethod
    def widest(cls, geometry: Geometry, ply: int) -> "Bounds":
        """What holds for every unfinished position with this many discs."""
        most = geometry.max_score
        return cls(-min(win_now(geometry, ply + 1), most), min(win_now(geometry, ply), most))

    @property
    def score(self) -> int | None:
        """The exact score, if it is proven."""
        return self.low if self.low == self.high else None

    @property
    def outcome(self) -> Outcome | None:
        """Win, draw or loss, if that is proven."""
        worst = Outcome.of(self.low)
        return worst if worst is Outcome.of(self.high) else None

    def settled(self, exact: bool) -> bool:
        """Whether the exact score is proven or, if that is not asked for, the outcome."""
        return (self.score if exact else self.outcome) is not None

    def __neg__(self) -> "Bounds":
        """The same knowledge from the opponent's side."""
        return Bounds(-self.high, -self.low)

    def __and__(self, other: "Bounds") -> "Bounds":
        """What two proofs say together."""
        return Bounds(max(self.low, other.low), min(self.high, other.high))
