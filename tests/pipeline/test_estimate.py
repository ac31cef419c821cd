from itertools import product

import pytest

from c4book.analysis import Analyst
from c4book.analysis.estimate import FORCED, deepen, estimate
from c4solver import Geometry, Position, SearchStoppedError, Stop
from random_games import random_games


def pattern_score(position, me):
    cells, score = position.rows(), 0
    height, width, them = len(cells), len(cells[0]), "xo".replace(me, "")
    for row, column, (down, right) in product(range(height), range(width), ((0, 1), (1, 0), (1, 1), (-1, 1))):
        if 0 <= row + 3 * down < height and column + 3 * right < width:
            held = [cells[row + step * down][column + step * right] for step in range(4)]
            score += {(3, 0): 50, (0, 3): -80, (2, 0): 8, (0, 2): -9}.get((held.count(me), held.count(them)), 0)
    for row in cells:
        score += sum(min(x, width - 1 - x) * {me: 1, them: -1, ".": 0}[disc] for x, disc in enumerate(row))
    return score


def minimax(position, depth, me):
    my_turn = "xo"[position.ply % 2] == me
    if position.finished:
        return (position.ply - FORCED if my_turn else FORCED - position.ply) * position.won
    if not depth:
        return pattern_score(position, me)
    return (max if my_turn else min)(minimax(position.play(column), depth - 1, me) for column in position.legal_columns)


@pytest.mark.parametrize(("board", "depth"), [("7x6", 1), ("7x6", 2), ("7x6", 3), ("5x4", 3), ("10x6", 2)])
def test_the_estimate_is_minimax_over_the_pattern_score(board, depth):
    for moves in random_games(24, range(Geometry.of(board).cell_count), depth, board):
        position = Position.from_moves(moves, board)
        me = "xo"[position.ply % 2]
        expected = {column: minimax(position.play(column), depth - 1, me) for column in position.legal_columns}
        assert estimate(position, depth).values == expected


def test_deepening_ends_at_the_stop_or_at_the_end_of_the_game():
    shallow = estimate(Position(), 2)
    assert deepen(Position(), shallow, Stop(0)) == shallow
    with pytest.raises(SearchStoppedError):
        estimate(Position(), 30, Stop(0))
    late = Position.from_moves(random_games(1, [35])[0])
    assert deepen(late, estimate(late, 1), Stop()).depth == 7


@pytest.mark.parametrize(("stronger", "weaker"), [("medium", "easy"), ("hard", "medium")])
def test_each_level_beats_the_one_below(solver, stronger, weaker):
    analyst, lead = Analyst(None, solver), 0
    for seed in range(12):
        position, levels = Position(), (stronger, weaker) if seed % 2 else (weaker, stronger)
        while not position.finished:
            position = position.play(analyst.move(position, levels[position.ply % 2], seed=seed))
        lead += position.won * (1 if levels[(position.ply - 1) % 2] == stronger else -1)
    assert lead >= 4
