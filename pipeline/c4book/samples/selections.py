"""Which positions a sample takes: any, as many of each outcome, or puzzles."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from c4book.analysis.arrays import ArrayScorer
from c4book.samples.games import Games
from c4solver.geometry import Geometry
from c4solver.scores import win_now

UNWANTED = -1


class Selection(Protocol):
    """Sorts positions into groups, of each of which a sample has equally many."""

    @property
    def groups(self) -> tuple[str, ...]:
        """What a position of each group is called."""

    @property
    def after_blunder(self) -> bool:
        """Whether the positions are wins in one, which sensible play never reaches."""

    def possible(self, geometry: Geometry, ply: int) -> list[bool]:
        """For each group, False if the number of discs alone rules it out."""

    def sort(self, games: Games, scorer: ArrayScorer) -> NDArray[np.int64]:
        """The index of each position's group, or UNWANTED."""


class AnyPosition:
    groups = ("position",)
    after_blunder = False

    def possible(self, geometry: Geometry, ply: int) -> list[bool]:
        return [True]

    def sort(self, games: Games, scorer: ArrayScorer) -> NDArray[np.int64]:
        return np.zeros(len(games), np.int64)


class EachOutcome:
    groups = ("lost position", "drawn position", "won position")
    after_blunder = False

    def possible(self, geometry: Geometry, ply: int) -> list[bool]:
        """No position is a win in one, so a loss takes at least two more discs, and a win three."""
        empty_cells = geometry.cell_count - ply
        return [empty_cells >= 2, True, empty_cells >= 3]

    def sort(self, games: Games, scorer: ArrayScorer) -> NDArray[np.int64]:
        return scorer.score(games["mover"], games["discs"], columns=False, exact=False).outcome.astype(np.int64) + 1


@dataclass(frozen=True)
class Puzzle:
    """The mover makes four with the last of so many `moves`, and only one first move wins that soon."""

    moves: int

    @property
    def groups(self) -> tuple[str, ...]:
        return (f"win in {self.moves}",)

    @property
    def after_blunder(self) -> bool:
        return self.moves == 1

    def possible(self, geometry: Geometry, ply: int) -> list[bool]:
        return [1 <= win_now(geometry, ply) - (self.moves - 1) <= geometry.max_score]

    def sort(self, games: Games, scorer: ArrayScorer) -> NDArray[np.int64]:
        mover, discs = games["mover"], games["discs"]
        wanted = win_now(scorer.geometry, games["ply"].astype(np.int64)) - (self.moves - 1)
        wins = np.flatnonzero(scorer.score(mover, discs, columns=False).score == wanted)
        best_columns = scorer.score(mover[wins], discs[wins]).best.sum(axis=1)
        groups = np.full(len(games), UNWANTED)
        groups[wins[best_columns == 1]] = 0
        return groups
