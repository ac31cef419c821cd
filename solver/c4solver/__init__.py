"""Connect Four positions, and a search that proves their value."""

from c4solver.colours import Colour
from c4solver.errors import (
    C4Error,
    FullColumnError,
    GameOverError,
    IllegalMoveError,
    ImpossibleBoardError,
    InputError,
    MoveAfterEndError,
    NotationError,
    Remedy,
    SearchStoppedError,
    WrongSizeError,
    ZeroBasedError,
)
from c4solver.geometry import STANDARD, Geometry
from c4solver.notation import read_position
from c4solver.position import Position
from c4solver.scores import Bounds, Outcome
from c4solver.setups import Notation, Setup
from c4solver.solver import Solver
from c4solver.stop import Stop

__all__ = [
    "STANDARD",
    "Bounds",
    "C4Error",
    "Colour",
    "FullColumnError",
    "GameOverError",
    "Geometry",
    "IllegalMoveError",
    "ImpossibleBoardError",
    "InputError",
    "MoveAfterEndError",
    "Notation",
    "NotationError",
    "Outcome",
    "Position",
    "Remedy",
    "SearchStoppedError",
    "Setup",
    "Solver",
    "Stop",
    "WrongSizeError",
    "ZeroBasedError",
    "read_position",
]
