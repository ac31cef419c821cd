"""Connect Four positions, and a search that proves their value."""

from c4solver.errors import (
    C4Error,
    GameOverError,
    IllegalMoveError,
    ImpossibleBoardError,
    InputError,
    NotationError,
    SearchStoppedError,
    ZeroBasedError,
)
from c4solver.geometry import STANDARD, Geometry
from c4solver.grid import Colour
from c4solver.notation import Setup, read_position
from c4solver.position import Position
from c4solver.scores import Bounds, Outcome
from c4solver.solver import Solver
from c4solver.stop import Stop

__all__ = [
    "STANDARD",
    "Bounds",
    "C4Error",
    "Colour",
    "GameOverError",
    "Geometry",
    "IllegalMoveError",
    "ImpossibleBoardError",
    "InputError",
    "NotationError",
    "Outcome",
    "Position",
    "SearchStoppedError",
    "Setup",
    "Solver",
    "Stop",
    "ZeroBasedError",
    "read_position",
]
