"""A reason as plain data, which is also its JSON. Cells are (column, row), counted from 1."""

from dataclasses import dataclass
from string import ascii_lowercase
from typing import Literal, TypeAlias

from c4solver import Colour

Cell: TypeAlias = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Plan:
    """Fixed answers with which `player`, who has just moved, `wins` or else does not lose. The first that applies:

    1. Make four.
    2. If the cell above the opponent's disc is `claimed`, or is the upper of one of the `stacks`, take it.
    3. If that disc is in one of the `pairs`, take the other cell.
    4. Block a four.
    5. Take the cell above that disc, unless it is one to `keep_out` of, or the `spare` move.
    6. Take any other such cell; failing that, the spare move.

    The `winning` cells are claimed ones that make four. They are `threats` if each does so alone.
    """

    player: Colour
    wins: bool
    winning: list[Cell]
    threats: bool
    claimed: list[Cell]
    keep_out: list[Cell]
    pairs: list[tuple[Cell, Cell]]
    stacks: list[tuple[Cell, Cell]]
    spare: Cell | None


@dataclass(frozen=True, slots=True)
class Reason:
    """The columns of `line` are played first. Then a `plan` holds, or the game is won by `forcing`.

    Of kind `search`, it says that no such short reason was found.
    """

    kind: Literal["forcing", "plan", "search"]
    words: str
    line: list[int]
    plan: Plan | None = None


def cell_name(cell: Cell) -> str:
    """Such as c3: the column's letter, and the row from the bottom."""
    return f"{ascii_lowercase[cell[0] - 1]}{cell[1]}"
