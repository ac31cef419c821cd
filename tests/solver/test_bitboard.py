import numpy as np
import pytest

import naive
from c4solver import Position, bitboard
from c4solver.geometry import STANDARD
from c4solver.lines import cells_on, lines_within
from random_games import random_games

GAMES = random_games(300, range(42), seed=11)
POSITIONS = [Position.from_moves(moves) for moves in GAMES]


def test_positions_per_ply_are_the_published_counts():
    keys, counts = np.array([Position().key]), []
    for _ in range(10):
        counts.append(len(keys))
        mover, discs = bitboard.decode(STANDARD, keys)
        move = np.array([bitboard.drop(STANDARD, discs, column) for column in range(1, 8)])
        keys = np.unique(
            bitboard.key(STANDARD, mover ^ discs, discs | move)[
                (move != 0) & (bitboard.fours(STANDARD, mover | move) == 0)
            ]
        )
    assert counts == [1, 4, 25, 121, 568, 2144, 8231, 27109, 91295, 269531]


def test_threats_are_the_empty_cells_that_complete_a_line():
    for position in POSITIONS:
        own = {(column - 1, row - 1) for column, row in STANDARD.cells_of(position.mover)}
        lacking = [missing.pop() for line in naive.LINES if len(missing := set(line) - own) == 1]
        expected = sum({STANDARD.cell(column + 1, row + 1) for column, row in lacking}) & ~position.discs
        assert bitboard.threats(STANDARD, position.mover, position.discs) == expected


def test_safe_moves_allow_no_four_in_reply():
    for moves, position in zip(GAMES, POSITIONS, strict=True):
        safe = bitboard.safe_moves(
            STANDARD, position.discs, bitboard.threats(STANDARD, position.opponent, position.discs)
        )
        for column in position.legal_columns:
            board = naive.board_of(f"{moves}{column}")
            loses = any(naive.play(board, reply)[1] for reply in range(7) if len(board[reply]) < 6)
            assert bool(safe & bitboard.drop(STANDARD, position.discs, column)) != loses


def test_a_key_names_a_position_and_its_mirror():
    for position in POSITIONS:
        assert position.key == position.mirror().key
        assert Position.from_key(position.key) in (position, position.mirror())


@pytest.mark.parametrize(("spread", "beyond"), [(bitboard.and_above, int.__ge__), (bitboard.and_below, int.__le__)])
def test_cells_spread_along_their_columns(spread, beyond):
    for cells in (position.mover for position in POSITIONS):
        expected = {STANDARD.cell(c, row) for c, r in STANDARD.cells_of(cells) for row in range(1, 7) if beyond(row, r)}
        assert spread(STANDARD, cells) == sum(expected)


def test_a_line_set_has_one_bit_for_each_row_and_diagonal():
    lines = lines_within(STANDARD.all_cells)
    found = [cells_on(1 << bit) for bit in range(64) if lines >> bit & 1]
    slanted = [line for line in naive.LINES if line[0][0] != line[1][0]]
    assert sorted(found) == sorted(sum(STANDARD.cell(column + 1, row + 1) for column, row in line) for line in slanted)
