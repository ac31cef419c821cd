"""Seeded games for tests, and a position's score by trying everything."""

import random
from functools import cache

from c4solver import Position


def random_game(chance, plies):
    """The moves of an unfinished game with this many discs."""
    while True:
        moves, position = "", Position()
        while position.ply < plies:
            columns = [column for column in position.legal_columns if not position.play(column).finished]
            if not columns:
                break
            moves += str(column := chance.choice(columns))
            position = position.play(column)
        else:
            return moves


def random_games(count, plies, seed=1):
    chance = random.Random(seed)
    return [random_game(chance, chance.choice(plies)) for _ in range(count)]


def naive_cells(moves):
    """The board as rows of 0, 1 and 2, top row first."""
    rows = [[0] * 7 for _ in range(6)]
    for number, column in enumerate(moves):
        next(row for row in reversed(rows) if not row[int(column) - 1])[int(column) - 1] = number % 2 + 1
    return rows


@cache
def naive_score(position):
    if position.won:
        return -(22 - (position.ply + 1) // 2)
    return max((score for score in naive_columns(position) if score is not None), default=0)


def naive_columns(position):
    legal = position.legal_columns
    return [-naive_score(position.play(column)) if column in legal else None for column in range(1, 8)]
