import random
import xml.etree.ElementTree as ET

import pytest

from c4solver import Geometry, IllegalMoveError, ImpossibleBoardError, NotationError, Position, read_position
from random_games import naive_cells, random_games

EXAMPLE = Position.from_moves("445")
OPEN_SPIEL = ".......\n" * 4 + "...o...\n...xx..\n"
KAGGLE = [{31: 2, 38: 1, 39: 1}.get(index, 0) for index in range(42)]


def grid(*last_rows):
    return "\n".join(["......."] * (6 - len(last_rows)) + list(last_rows))


@pytest.mark.parametrize(
    ("board", "message", "cells"),
    [
        (grid("o......", "...x..."), "yellow disc in column 1, row 2 floats", [(1, 2)]),
        (grid("xxx...."), "Red has 2 discs too many", []),
        (grid("oo....."), "Yellow has 1 disc too many", []),
        (grid(*["xo....."] * 4), "both Red and Yellow have four", [(c, r) for c in (1, 2) for r in range(1, 5)]),
        (grid("ooo....", "xxxx..o"), "play went on after Red had four", [(c, 1) for c in range(1, 5)]),
        (grid("x......", "oooxo..", "xxxxo.o"), "play went on after Red had four", [(c, 1) for c in range(1, 5)]),
        (grid("xx.....", "oooxo..", "xxxxo.o"), "no top disc", [(c, 1) for c in range(1, 5)]),
    ],
)
def test_an_impossible_board_is_told_which_discs_are_wrong(board, message, cells):
    with pytest.raises(ImpossibleBoardError, match=message) as caught:
        read_position(board)
    assert (caught.value.cells, caught.value.rows) == (cells, board.split())


def test_the_colour_with_more_discs_cannot_be_to_move():
    with pytest.raises(ImpossibleBoardError, match="cannot be Red's turn"):
        read_position(OPEN_SPIEL, to_move="red")


def test_a_grid_is_read_on_any_board_but_moves_are_no_grid():
    wide = Position.from_moves("jja", "10x6")
    assert Position.from_grid(wide.rows()[::-1], notation="bottom-first", board="10x6") == wide
    with pytest.raises(NotationError, match="not a grid"):
        Position.from_grid("445")


@pytest.mark.parametrize("board", ["5x4", "8x7", "10x6"])
def test_other_boards_give_back_moves_that_reach_them(board):
    for moves in random_games(30, range(Geometry.of(board).cell_count * 2 // 3), board=board):
        position = Position.from_moves(moves, board)
        assert Position.from_moves(position.move_order(), board) == position


def test_the_search_for_a_move_order_gives_up_on_a_large_board():
    """The bottom row is all Yellow's, so Red cannot have begun, which shows only when all else is taken off."""
    rows = ["xxooxxooxxoo", "ooxxooxxooxx"] * 4 + ["o" * 12]
    geometry = Geometry.of("12x9")
    cells = [(symbol, geometry.cell(x, 9 - y)) for y, row in enumerate(rows) for x, symbol in enumerate(row, 1)]
    red = sum(cell for symbol, cell in cells if symbol == "x")
    assert Position(geometry.all_cells ^ red, geometry.all_cells, geometry).move_order() is None


def test_from_moves_agrees_with_playing_move_by_move():
    chance = random.Random(1)
    for _ in range(2000):
        moves = "".join(chance.choices("1234567" * 20 + "08x", k=chance.randrange(46)))
        position, played = Position(), 0
        while played < len(moves) and moves[played] in map(str, position.legal_columns):
            position, played = position.play(int(moves[played])), played + 1
        if played == len(moves):
            assert Position.from_moves(moves) == position
        else:
            with pytest.raises(IllegalMoveError) as caught:
                Position.from_moves(moves)
            assert caught.value.number == played + 1


def test_a_board_gives_back_moves_that_reach_it():
    for start in random_games(150, range(42)):
        position = Position.from_moves(start)
        for moves in (start, *(f"{start}{column}" for column in position.legal_columns)):
            board = Position.from_grid(naive_cells(moves))
            assert board == Position.from_moves(moves) == Position.from_moves(board.move_order())


def test_only_boards_that_a_game_reaches_have_a_move_order():
    reached = {Position()}
    for _ in range(4):
        reached = {position.play(column) for position in reached for column in range(1, 8)}
    for discs in {position.discs for position in reached}:
        cells = [1 << bit for bit in range(49) if discs >> bit & 1]
        for board in (Position(one | other, discs) for one in cells for other in cells if one < other):
            assert (board.move_order() is not None) == (board in reached)


def test_a_position_draws_itself_as_text_and_in_a_notebook():
    assert f"{EXAMPLE}\n" == OPEN_SPIEL
    fills = [shape.get("fill") for shape in ET.fromstring(EXAMPLE._repr_svg_()) if shape.tag.endswith("circle")]
    assert [list(dict.fromkeys([fills[0], fills[38], fills[31]])).index(fill) for fill in fills] == KAGGLE


@pytest.mark.parametrize(
    ("moves", "column", "reason"),
    [("444444", 4, "column 4 is full"), ("1212121", 3, "the game is over"), ("", 8, '"8" is not a column')],
)
def test_a_column_that_cannot_be_played_says_why(moves, column, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        Position.from_moves(moves).play(column)
