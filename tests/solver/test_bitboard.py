import numpy as np
import pytest

import naive
from c4solver import STANDARD, Geometry, InputError, Position, bitboard
from c4solver.geometry import HEIGHTS, WIDTHS
from c4solver.lines import cells_on, lines_within
from random_games import random_games

ALL_SIZES = [f"{width}x{height}" for width in WIDTHS for height in HEIGHTS if width * (height + 1) <= 128]


@pytest.fixture(scope="module", params=["7x6", "4x4", "6x5", "8x7", "5x12", "12x9"])
def games(request):
    geometry = Geometry.of(request.param)
    played = random_games(100, range(min(geometry.cell_count, 42)), seed=11, board=geometry)
    return geometry, {moves: Position.from_moves(moves, geometry) for moves in played}


def test_positions_per_ply_are_the_published_counts():
    keys, counts = np.array([Position().key]), []
    for _ in range(10):
        counts.append(len(keys))
        mover, discs = bitboard.decode(STANDARD, keys)
        move = np.array([bitboard.drop(STANDARD, discs, column) for column in range(1, 8)])
        going_on = (move != 0) & (bitboard.fours(STANDARD, mover | move) == 0)
        keys = np.unique(bitboard.key(STANDARD, mover ^ discs, discs | move)[going_on])
    assert counts == [1, 4, 25, 121, 568, 2144, 8231, 27109, 91295, 269531]


def test_threats_are_the_empty_cells_that_complete_a_line(games):
    geometry, positions = games
    lines = naive.lines(geometry.width, geometry.height)
    for position in positions.values():
        own = {(column - 1, row - 1) for column, row in geometry.cells_of(position.mover)}
        lacking = [missing.pop() for line in lines if len(missing := set(line) - own) == 1]
        expected = sum({geometry.cell(column + 1, row + 1) for column, row in lacking}) & ~position.discs
        assert bitboard.threats(geometry, position.mover, position.discs) == expected


def test_safe_moves_allow_no_four_in_reply(games):
    geometry, positions = games
    for moves, position in positions.items():
        danger = bitboard.threats(geometry, position.opponent, position.discs)
        safe = bitboard.safe_moves(geometry, position.discs, danger)
        for column in position.legal_columns:
            board = naive.board_of(moves + geometry.symbols[column - 1], geometry.width)
            replies = [reply for reply in range(geometry.width) if len(board[reply]) < geometry.height]
            loses = any(naive.play(board, reply, geometry.height)[1] for reply in replies)
            assert bool(safe & bitboard.drop(geometry, position.discs, column)) != loses


def test_a_key_names_a_position_and_its_mirror_alone_or_in_an_array(games):
    geometry, positions = games
    for position in positions.values():
        assert position.key == position.mirror().key
        assert Position.from_key(position.key, geometry) in (position, position.mirror())
    mover, discs = np.array([(own.mover, own.discs) for own in positions.values()], geometry.dtype).T
    assert bitboard.key(geometry, mover, discs).tolist() == [position.key for position in positions.values()]


@pytest.mark.parametrize(("spread", "beyond"), [(bitboard.and_above, int.__ge__), (bitboard.and_below, int.__le__)])
def test_cells_spread_along_their_columns(spread, beyond):
    for geometry in map(Geometry.of, ALL_SIZES):
        for column, row in geometry.cells_of(geometry.all_cells):
            expected = sum(geometry.cell(column, other) for other in geometry.rows if beyond(other, row))
            assert spread(geometry, geometry.cell(column, row)) == expected


def test_a_line_set_has_one_bit_for_each_row_and_diagonal():
    for geometry in map(Geometry.of, ALL_SIZES):
        lines = lines_within(geometry, geometry.all_cells)
        found = [cells_on(geometry, 1 << bit) for bit in range(geometry.line_bits) if lines >> bit & 1]
        slanted = [line for line in naive.lines(geometry.width, geometry.height) if line[0][0] != line[1][0]]
        assert sorted(found) == sorted(sum(geometry.cell(c + 1, r + 1) for c, r in line) for line in slanted)


@pytest.mark.parametrize("written", ["8x7", " 8 X 7 ", "8\N{MULTIPLICATION SIGN}7"])
def test_a_size_is_columns_by_rows(written):
    assert (Geometry.of(written).width, Geometry.of(written).height) == (8, 7)
    assert Geometry.of(written) is Geometry.of("8x7")


@pytest.mark.parametrize(
    ("written", "cause"),
    [("3x6", "4 to 12 columns"), ("7x14", "4 to 13 rows"), ("12x10", "up to 9 rows"), ("9x6x5", "four in a row")],
)
def test_other_sizes_are_refused(written, cause):
    with pytest.raises(InputError, match=cause):
        Geometry.of(written)
