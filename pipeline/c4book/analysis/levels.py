"""Opponents that are not perfect: the estimate at growing depths, with some chance in the choice."""

import random
from contextlib import suppress
from enum import StrEnum
from typing import Self

from c4book.analysis.estimate import estimate, is_forced
from c4solver import InputError, Position, SearchStoppedError, Stop
from c4solver.choices import choice_named


class LevelError(InputError):
    """No opponent has this name."""


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    PERFECT = "perfect"

    @classmethod
    def named(cls, name: str) -> "Level":
        return choice_named(cls, name, "level", LevelError)


class ChosenColumn(int):
    """The column that an opponent plays, counted from 1. It is `proven` if no other column can score more."""

    proven: bool

    def __new__(cls, column: int, proven: bool = False) -> Self:
        chosen = super().__new__(cls, column)
        chosen.proven = proven
        return chosen


# How many discs each level looks ahead, and how far below its best guess a column may be and still be played.
_STYLES = {Level.EASY: (2, 60), Level.MEDIUM: (4, 8), Level.HARD: (8, 2)}
_SHALLOWEST = 2
_MOST_LINES_OF_PLAY = 7**8  # A level looks less far ahead on a board that is too wide for this.


def choose(position: Position, level: Level, chance: random.Random, stop: Stop | None) -> int:
    """The column that a level below perfect plays. If it is stopped, it still wins or blocks a win in one."""
    depth, slack = _STYLES[level]
    while position.geometry.width**depth > _MOST_LINES_OF_PLAY:
        depth -= 1
    values = estimate(position, _SHALLOWEST).values
    with suppress(SearchStoppedError):
        values = estimate(position, depth, stop).values
    top = max(values.values())
    enough = top if is_forced(top) else top - slack
    return chance.choice([column for column, value in values.items() if value >= enough])
