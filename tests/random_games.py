"""Seeded games for tests, and what the naive twin says about a `Position`."""

import random

import naive
from c4solver import Position


def random_game(chance, plies, board=None):
    """The moves of an unfinished game with this many discs."""
    while True:
        moves, position = "", Position.empty(board)
        while position.ply < plies:
            columns = [column for column in position.legal_columns if not position.play(column).finished]
            if not columns:
                break
            column = chance.choice(columns)
            moves += position.geometry.symbols[column - 1]
            position = position.play(column)
        else:
            return moves


def random_games(count, plies, seed=1, board=None):
    chance = random.Random(seed)
    return [random_game(chance, chance.choice(plies), board) for _ in range(count)]


def naive_cells(moves):
    """The board as rows of 0, 1 and 2, top row first."""
    rows = [[0] * 7 for _ in range(6)]
    for number, column in enumerate(moves):
        next(row for row in reversed(rows) if not row[int(column) - 1])[int(column) - 1] = number % 2 + 1
    return rows


def naive_score(position):
    empty, height = position.geometry.cell_count - position.ply, position.geometry.height
    return -(empty // 2 + 1) if position.won else naive.score(naive_board(position), height)


def naive_columns(position):
    width, height = position.geometry.width, position.geometry.height
    return [None] * width if position.won else naive.column_scores(naive_board(position), height)


def naive_board(position):
    geometry, first = position.geometry, position.opponent if position.ply % 2 else position.mover
    cells = [[geometry.cell(column, row) for row in geometry.rows] for column in geometry.columns]
    return tuple("".join("x" if first & cell else "o" for cell in own if position.discs & cell) for own in cells)
