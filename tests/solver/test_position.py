import json
import random
import xml.etree.ElementTree as ET

import numpy as np
import pytest

from c4solver import (
    Colour,
    IllegalMoveError,
    ImpossibleBoardError,
    InputError,
    NotationError,
    Position,
    ZeroBasedError,
    read_position,
)
from c4solver.geometry import STANDARD
from random_games import naive_cells, random_games

EXAMPLE = Position.from_moves("445")
OPEN_SPIEL = ".......\n" * 4 + "...o...\n...xx..\n"
KAGGLE = [{31: 2, 38: 1, 39: 1}.get(index, 0) for index in range(42)]
UCI = ",".join({"d1": "x", "d2": "o", "e1": "x"}.get(f"{c}{r}", "b") for c in "abcdefg" for r in range(1, 7))


def grid(*last_rows):
    return "\n".join(["......."] * (6 - len(last_rows)) + list(last_rows))


def respelled(symbols):
    return OPEN_SPIEL.translate(str.maketrans(dict(zip(".xo", symbols, strict=True))))


def observation(moves, observer):
    cells = np.array(naive_cells(moves))
    return np.stack([cells == observer, cells == 3 - observer], axis=2).astype(np.int8)


@pytest.mark.parametrize(
    "written",
    [
        *("445", " 4 4 5 ", "4,4,5", "[4, 4, 5]", "445\r\n", "4\n4\n5", "dde", "D d E"),
        *(OPEN_SPIEL, OPEN_SPIEL.upper(), OPEN_SPIEL.replace("\n", "\r\n"), OPEN_SPIEL.replace("\n", "/")),
        *(OPEN_SPIEL.replace("\n", ""), OPEN_SPIEL.split(), " ".join(OPEN_SPIEL)),
        *(respelled(".RY"), respelled("012"), respelled(".12"), respelled("_xo"), respelled("⚪🔴🟡")),
        respelled(["⚪\ufe0f", "🔴", "🟡"]),
        "My game\n+-------+\n" + "".join(f"|{row}|\n" for row in OPEN_SPIEL.split()) + " 1234567\n",
        *(KAGGLE, str(KAGGLE), ",".join(map(str, KAGGLE)), json.dumps({"board": KAGGLE, "mark": 2})),
        *(np.array(KAGGLE), np.reshape(KAGGLE, (6, 7)).astype(float), str(np.reshape(KAGGLE, (6, 7)))),
        *(UCI, f"{UCI},win", UCI.upper().replace(",", ";"), f"a1,a2,class\n{UCI},draw\n"),
        *(EXAMPLE, [4, 4, 5]),
    ],
)
def test_every_notation_of_445_gives_the_same_position(written):
    setup = read_position(written)
    assert (setup.position, setup.to_move, setup.moves) == (EXAMPLE, Colour.YELLOW, "445")


def test_digits_count_from_zero_only_when_told():
    assert read_position("334", zero_based=True).played == "445"
    assert read_position("334").played == "334"
    assert read_position("dde", zero_based=True).played == "445"
    with pytest.raises(ZeroBasedError, match=r'move 2 of "304".*zero_based=True'):
        read_position("304")


def test_ralls_grid_has_x_to_move_with_one_o_more():
    setup = read_position(grid("...x...", "...oo.."))
    assert (setup.position, setup.to_move, setup.first) == (EXAMPLE, Colour.RED, Colour.YELLOW)


def test_the_published_uci_rows_are_read_up_each_column():
    for moves, row in {
        "44444433": "bbbbbb bbbbbb xobbbb xoxoxo bbbbbb bbbbbb bbbbbb win",
        "44444412": "xbbbbb obbbbb bbbbbb xoxoxo bbbbbb bbbbbb bbbbbb loss",
        "11111122": "xoxoxo xobbbb bbbbbb bbbbbb bbbbbb bbbbbb bbbbbb draw",
    }.items():
        assert read_position(row).position == Position.from_moves(moves)


def test_the_published_pettingzoo_observation_is_read_with_its_mask():
    planes = np.zeros((6, 7, 2), np.int8)
    planes[4, 3, 0] = planes[5, 3, 1] = planes[5, 4, 1] = 1
    assert Position.from_grid({"observation": planes, "action_mask": np.ones(7)}) == EXAMPLE
    for unclear in (planes, {"observation": planes}):
        with pytest.raises(NotationError, match="action_mask"):
            Position.from_grid(unclear)


@pytest.mark.parametrize("moves", ["445", "4453", "1212121"])
@pytest.mark.parametrize("observer", [1, 2])
def test_a_pettingzoo_observation_gives_one_position_whoever_observes(moves, observer):
    planes, mask = observation(moves, observer), [int(observer == len(moves) % 2 + 1)] * 7
    for view in ({"action_mask": mask}, {"observer": f"player_{observer - 1}"}):
        assert Position.from_grid({"observation": planes, **view}) == Position.from_moves(moves)


def test_with_equal_counts_red_moves_unless_told_otherwise():
    board = grid("...o...", "...x...")
    assumed, told = read_position(board), read_position(board, to_move="O")
    assert (assumed.to_move, assumed.turn_assumed, assumed.position.mover) == (Colour.RED, True, STANDARD.cell(4, 1))
    assert (told.to_move, told.turn_assumed, told.position.mover) == (Colour.YELLOW, False, STANDARD.cell(4, 2))
    assert told.position.rows(told.first) == board.split()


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
    assert caught.value.cells == cells


def test_the_colour_with_more_discs_cannot_be_to_move():
    with pytest.raises(ImpossibleBoardError, match="cannot be Red's turn"):
        read_position(OPEN_SPIEL, to_move="red")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("8", 'move 1 of "8": "8" is not a column from 1 to 7'),
        ("4444444", 'move 7 of "4444444": column 4 is full'),
        ("ddddddd", 'move 7 of "ddddddd": column d is full'),
        ("12121212", 'move 8 of "12121212": the game ended with move 7'),
        ("4٤", "move 2"),
        ("4.45E+11", "lost its moves"),
        ("4453.0", "lost its moves"),
        (4453, "as text"),
        ("4453\n445", "2 lines"),
        (OPEN_SPIEL[8:], "found 5 rows"),
        (OPEN_SPIEL.replace("xx.", "xx"), "line 6 of the grid has 6 cells"),
        (OPEN_SPIEL.replace("o", "q"), 'line 5 of the grid has "q"'),
        (OPEN_SPIEL.replace("o", "0"), 'both "." and "0"'),
        (str(KAGGLE[1:]), "41 cells"),
        ([-1, *KAGGLE[1:]], 'both "-1" and "2"'),
        (np.zeros((7, 6)), "7 rows of 6 cells"),
        ([[0] * 7, [0]], "differ in length"),
        ("{nothing", "not valid JSON"),
        ('{"moves": 1}', '"board"'),
        ("4" * 20_000, "at most 10,000"),
    ],
)
def test_what_is_no_position_gets_its_cause_named(written, message):
    with pytest.raises(InputError, match=message):
        read_position(written)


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
