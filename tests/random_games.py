"""Seeded games for tests, and what the naive twin says about a `Position`."""

import random

import naive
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


def naive_score(position):
    return -(22 - (position.ply + 1) // 2) if position.won else naive.score(_board(position))


def naive_columns(position):
    return [None] * 7 if position.won else naive.column_scores(_board(position))


def _board(position):
    return tuple("".join(column).replace(".", "") for column in zip(*reversed(position.rows()), strict=True))
