import numpy as np
import pytest

import naive
from c4book.samples.games import play_games
from c4solver import Geometry, Position


def has_win_in_one(moves, geometry):
    board, height = naive.board_of(moves, geometry.width), geometry.height
    return any(naive.play(board, column, height)[1] for column in range(len(board)) if len(board[column]) < height)


@pytest.mark.parametrize("board", ["5x4", "7x6", "8x7", "10x6"])
@pytest.mark.parametrize("blunder", [False, True])
def test_only_the_blunder_that_was_asked_for_allows_a_win_in_one(board, blunder):
    geometry = Geometry.of(board)
    games = play_games(geometry, np.arange(6, geometry.cell_count), np.random.default_rng(1), blunder)
    assert len(games) > geometry.cell_count / 2
    for moves, ply, mover, discs in games.tolist():
        moves = moves.decode()
        assert (Position.from_moves(moves, board), len(moves)) == (Position(mover, discs, geometry), ply)
        assert [has_win_in_one(moves[:end], geometry) for end in range(ply + 1)] == [False] * ply + [blunder]


def test_games_last_to_the_end_of_a_large_board():
    games = play_games(Geometry.of("10x6"), np.full(100, 59), np.random.default_rng(1), blunder=False)
    assert len({moves[:20] for moves in games["moves"]}) == len(games) > 10
