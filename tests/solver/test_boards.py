"""The search on boards other than 7x6."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from c4solver import Geometry, InputError, Position, Solver, bitboard
from c4solver.network import shipped_weights
from random_games import naive_columns, random_games


def all_values(geometry):
    """The key and score of every unfinished position, by minimax over whole plies with no search and no pruning."""
    plies, keys = [], np.array([Position.empty(geometry).key])
    while len(keys):
        mover, discs = bitboard.decode(geometry, keys)
        moves = np.array([bitboard.drop(geometry, discs, column) for column in geometry.columns])
        wins, children = (
            bitboard.fours(geometry, mover | moves) != 0,
            bitboard.key(geometry, mover ^ discs, discs | moves),
        )
        going_on = (moves != 0) & ~wins & (discs | moves != geometry.all_cells)
        plies.append((keys, np.where(wins, (geometry.cell_count - len(plies) + 1) // 2, 0), moves, going_on, children))
        keys = np.unique(children[going_on])
    scores = keys
    for own, values, moves, going_on, children in reversed(plies):
        values[going_on] = -scores[np.searchsorted(keys, children[going_on])]
        keys, scores = own, np.where(moves != 0, values, -99).max(axis=0)
        yield keys, scores


@pytest.mark.parametrize(("board", "positions"), [("4x4", 60_000), ("5x4", 1_500_000)])
def test_every_position_of_a_small_board_scores_as_by_brute_force(board, positions):
    solver, seen = Solver("16MB", board=board), 0
    for keys, scores in all_values(Geometry.of(board)):
        assert (solver.prove(keys, exact=True).values == scores).all()
        seen += len(keys)
    assert seen > positions


@pytest.mark.parametrize("board", ["6x5", "8x7", "10x6"])
def test_every_column_scores_as_by_brute_force_with_one_solver_for_all_boards(solver, board):
    cells = Geometry.of(board).cell_count
    for moves in random_games(12, range(cells - 9, cells - 5), seed=3, board=board):
        position = Position.from_moves(moves, board)
        assert [bounds and bounds.score for bounds in solver.columns(position)] == naive_columns(position), moves


@pytest.mark.parametrize("name", ["5x4", "6x5", "7x7", "8x7", "4x13", "10x6-middle"])
def test_published_scores_hold_with_many_threads_on_a_small_table(shared_data, name):
    board, solver = name.partition("-")[0], Solver("16MB", threads=2)
    rows = [line.split() for line in (shared_data / "boards" / f"{name}.txt").read_text().splitlines()[:30]]
    with ThreadPoolExecutor(4) as pool:
        scores = pool.map(solver.score, [Position.from_moves(moves, board) for moves, _ in rows])
        assert list(scores) == [int(score) for _, score in rows]


def test_weights_must_be_those_of_the_board():
    Solver(weights=shipped_weights(Geometry.of("8x7")), board="8x7")
    with pytest.raises(InputError, match=r"ordering on 7x6 .* `c4book train`"):
        Solver(weights=shipped_weights(Geometry.of("8x7")))
