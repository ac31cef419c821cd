"""Connect Four positions, and a search that proves their value."""

from c4solver.errors import (
    C4Error,
    GameOverError,
    IllegalMoveError,
    ImpossibleBoardError,
    InputError,
    SearchStoppedError,
)
from c4solver.position import Position
from c4solver.scores import Bounds, Outcome
from c4solver.solver import Solver
from c4solver.stop import Stop

__all__ = [
    "Bounds",
    "C4Error",
    "GameOverError",
    "IllegalMoveError",
    "ImpossibleBoardError",
    "InputError",
    "Outcome",
    "Position",
    "SearchStoppedError",
    "Solver",
    "Stop",
]
