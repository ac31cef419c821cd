"""A position as people see it, and the notations in which they write one."""

from dataclasses import dataclass
from enum import StrEnum

from c4solver.choices import choice_named
from c4solver.colours import Colour
from c4solver.errors import NotationError
from c4solver.position import Position


class Notation(StrEnum):
    MOVES = "moves"
    GRID = "grid"
    BOTTOM_FIRST = "bottom-first"
    COLUMNS = "columns"
    PLANES = "planes"
    RED_PLANES = "red-planes"

    @classmethod
    def named(cls, name: str) -> "Notation":
        return choice_named(cls, name, "notation", NotationError)

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = {
    Notation.MOVES: "moves",
    Notation.GRID: "a grid, top row first",
    Notation.BOTTOM_FIRST: "a grid, bottom row first",
    Notation.COLUMNS: "cells that run up each column",
    Notation.PLANES: "two planes, the mover's first",
    Notation.RED_PLANES: "two planes, Red's first",
}


@dataclass(frozen=True, slots=True)
class Setup:
    """A position with colours, the moves that were `played` where they are known, and the notation that read it."""

    position: Position
    to_move: Colour
    played: str | None = None
    turn_assumed: bool = False
    notation: Notation | None = None

    @classmethod
    def red_began(cls, position: Position, played: str | None = None, notation: Notation | None = None) -> "Setup":
        return cls(position, Colour.YELLOW if position.ply % 2 else Colour.RED, played, False, notation)

    @property
    def moves(self) -> str | None:
        """The moves that were played, or else some that lead here; None if none are found."""
        return self.position.move_order() if self.played is None else self.played

    @property
    def first(self) -> Colour:
        """The colour that began."""
        return self.to_move.other if self.position.ply % 2 else self.to_move

    def play(self, column: int) -> "Setup":
        after = self.position.play(column)
        played = None if self.played is None else self.played + after.geometry.symbols[column - 1]
        return Setup(after, self.to_move.other, played, False, self.notation)
