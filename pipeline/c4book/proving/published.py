"""The results of empty boards that John Tromp and Christophe Steininger have published.

A finished proof is compared against them. Nothing that searches or orders the work reads them.
"""

from typing import NamedTuple

from c4solver import Bounds, Outcome, Position
from c4solver.scores import win_now

SOURCE = "Tromp and Steininger"

# By winner, with the move on which perfect play ends where that is known.
_FIRST_PLAYER_WINS = {
    "8x5": 39, "9x5": 41, "10x5": 47, "11x5": 51, "7x6": 41, "10x6": 59, "6x7": 41, "8x7": 53, "9x7": 55, "7x8": 55,
    "6x9": 53, "8x9": None, "7x10": 69, "6x11": 63,
}  # fmt: skip
_SECOND_PLAYER_WINS = {
    "6x4": 24, "8x4": 32, "9x4": 36, "10x4": 40, "11x4": 44, "12x4": 48, "6x6": 36, "8x6": 48, "9x6": 52, "6x8": 48,
    "8x8": 62, "6x10": 60, "6x12": 72,
}  # fmt: skip
_DRAWS = {
    "4x4", "5x4", "7x4", "4x5", "5x5", "6x5", "7x5", "4x6", "5x6", "4x7", "5x7", "7x7", "4x8", "5x8", "4x9", "5x9",
    "7x9", "4x10", "5x10", "4x11", "5x11", "4x12", "5x12", "4x13", "5x13",
}  # fmt: skip


class Published(NamedTuple):
    outcome: Outcome
    score: int | None

    def agrees_with(self, bounds: Bounds) -> bool:
        """Whether the bounds prove this outcome, and leave room for this score."""
        return bounds.outcome is self.outcome and (self.score is None or bounds.low <= self.score <= bounds.high)


def published(position: Position) -> Published | None:
    geometry = position.geometry
    if position.ply:
        return None
    for outcome, sign, last_moves in ((Outcome.WIN, 1, _FIRST_PLAYER_WINS), (Outcome.LOSS, -1, _SECOND_PLAYER_WINS)):
        if geometry.name in last_moves:
            last_move = last_moves[geometry.name]
            return Published(outcome, None if last_move is None else sign * win_now(geometry, last_move - 1))
    return Published(Outcome.DRAW, 0) if geometry.name in _DRAWS else None
