"""What `label` found in a file as a whole."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, SupportsFloat, SupportsInt

from c4solver.geometry import STANDARD, Geometry


class Rate(NamedTuple):
    """In how many rows the choice mattered, in how many the move was right, and in how many a random one would be."""

    rows: int = 0
    right: int = 0
    by_chance: float = 0.0

    def plus(self, rows: SupportsInt, right: SupportsInt, by_chance: SupportsFloat) -> "Rate":
        return Rate(self.rows + int(rows), self.right + int(right), self.by_chance + float(by_chance))


@dataclass
class Labelled:
    """Counts of the rows and of the bad ones, and of the moves that were graded, were best and kept the result.

    The rates leave out the rows in which every legal move would be right. Each has the keys "all"; "win", "draw" and
    "loss", by the position's outcome; and those of `stages`.
    """

    rows: int = 0
    bad_rows: int = 0
    moves: int = 0
    best_moves: int = 0
    kept_results: int = 0
    turns_assumed: int = 0
    first_fault: str | None = None
    keeping_rates: dict[str, Rate] = field(default_factory=dict)
    best_rates: dict[str, Rate] = field(default_factory=dict)
    geometry: Geometry = STANDARD


def stages(geometry: Geometry) -> dict[str, range]:
    """The thirds of a game, by discs on the board."""
    ends = pairwise(geometry.cell_count * third // 3 for third in range(4))
    return {name: range(*own) for name, own in zip(("opening", "middle", "end"), ends, strict=True)}
