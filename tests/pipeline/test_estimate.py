import pytest

from c4book.analysis import Analyst
from c4book.analysis.estimate import FORCED, deepen, estimate
from c4solver import Position, SearchStoppedError, Stop
from random_games import naive_cells, random_games

LINES = [
    [(row + step * down, column + step * right) for step in range(4)]
    for row in range(6)
    for column in range(7)
    for down, right in ((0, 1), (1, 0), (1, 1), (-1, 1))
    if 0 <= row + 3 * down < 6 and column + 3 * right < 7
]


def pattern_score(moves, me):
    cells, score = naive_cells(moves), 0
    for line in LINES:
        held = [cells[row][column] for row, column in line]
        score += {(3, 0): 50, (0, 3): -80, (2, 0): 8, (0, 2): -9}.get((held.count(me), held.count(3 - me)), 0)
    for row in cells:
        score += sum((3 - abs(column - 3)) * (1 if disc == me else -1) for column, disc in enumerate(row) if disc)
    return score


def minimax(moves, depth, me):
    position, my_turn = Position.from_moves(moves), len(moves) % 2 + 1 == me
    if position.finished:
        return (len(moves) - FORCED if my_turn else FORCED - len(moves)) * position.won
    if not depth:
        return pattern_score(moves, me)
    return (max if my_turn else min)(minimax(f"{moves}{column}", depth - 1, me) for column in position.legal_columns)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_estimate_is_minimax_over_the_pattern_score(depth):
    for moves in random_games(24, range(42), seed=depth):
        position = Position.from_moves(moves)
        expected = {c: minimax(f"{moves}{c}", depth - 1, len(moves) % 2 + 1) for c in position.legal_columns}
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
