import pickle

import numpy as np
import pytest

from c4solver import (
    Colour,
    FullColumnError,
    IllegalMoveError,
    InputError,
    MoveAfterEndError,
    Notation,
    Remedy,
    ZeroBasedError,
    read_position,
)
from c4solver.notation import play_moves, read_column


@pytest.mark.parametrize(
    "written",
    [
        *("4453", " 4 4 5 3 ", "4,4,5,3", "4;4;5;3", "4-4-5-3", "4 -> 4 -> 5 -> 3", "4453\r\n", "4\n4\n5\n3", '"4453"'),
        *("ddec", "D d E c", "[d, d, e, c]", "d1 d2 e1 c1", "d1d2e1c1", "D1, D2, E1, C1"),
        *(
            "1. d1 d2 2. e1 c1",
            "1. d1 d2\n2. e1 c1\n",
            "1. d1 d2 2. e1 c1 0-1",
            "1. d d 2. e c *",
            "1.d1! d2 2.e1?? c1",
        ),
        *("4 - 4 - 5 - 3", "4>4>5>3", "4;4;5;3;", "'4453", '="4453"', "`4453`", "“4453”"),
        *("01. d1 d2 02. e1 c1", "0: 4\n1: 4\n2: 5\n3: 3", ["4", "4", "5", "3", ""], [4, 4, 5, 3, np.nan, None]),
        *("np.array([4, 4, 5, 3])", "Array([4, 4, 5, 3], dtype=int32)", "tensor([4, 4, 5, 3], device='cuda:0')"),
        *("1.4 2.4 3.5 4.3", "1) 4 4 2) 5 3", "1: 4, 2: 4, 3: 5, 4: 3", "1. 4\n2. 4\n3. 5\n4. 3"),
        *("[4, 4, 5, 3]", "(4, 4, 5, 3)", "[4 4 5 3]", "[4. 4. 5. 3.]", "array([4, 4, 5, 3], dtype=int8)"),
        *([4, 4, 5, 3], ("4", "4", "5", "3"), list("ddec"), ["d1", "d2", "e1", "c1"]),
        *(np.array([4, 4, 5, 3]), list(np.array([4, 4, 5, 3])), str(list(np.array([4, 4, 5, 3])))),
    ],
    ids=str,
)
def test_every_way_to_write_4453_is_that_game(written):
    setup = read_position(written)
    assert (setup.played, setup.to_move, setup.notation) == ("4453", Colour.RED, Notation.MOVES)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("8", 'move 1 of "8": "8" is not a column from 1 to 7'),
        ("x453", 'move 1 of "x453": "x" is not a column from 1 to 7'),
        ("4444444", 'move 7 of "4444444": column 4 is full'),
        ("ddddddd", 'move 7 of "ddddddd": column d is full'),
        ("12121212", 'move 8 of "12121212": the game ended with move 7'),
        ("4, 12", '"12" is not a column'),
        ([4, 12], '"12" is not a column'),
        ("4357 2", "no score may follow"),
        ("4453 -2", "no score may follow"),
        ("4,,5", "move 2"),
        ("d 4", '"4" is not a column from a to g'),
        ("4٤", "move 2"),
        ([4, 4.5], '"4.5" is not a column'),
        ("d1 d3", "lands on d2, not on d3"),
        ("1. d1 d2 3. e1", "where 2 is due"),
        ("1) 3 5 2) 4 3) 2 6", "number 2 has 1"),
        ("1. a1 b1 2. a2 b2 3. a3 b3 4. a4 0-1", "its moves end in 1-0"),
        ("[(0, 2), (1, 4)]", "not pairs"),
        ([[4], [4], [5]], "flat list"),
        ([4, 4, 5] + [-1] * 39, 'move 4 .* "-1" is not a column'),
        ([4, None, 5], "move 2"),
        ("<C5>,<C3>", "is not moves"),
        ("4.45E+11", "lost its moves"),
        ("4453.0", "lost its moves"),
        (4453, "as text"),
        ("4453\n445", "2 lines"),
        ("4" * 20_000, "at most 10,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_no_game_gets_its_cause_named(written, message):
    with pytest.raises(InputError, match=message):
        read_position(written)


def test_numbers_count_from_zero_only_when_told():
    for written in ("334", "3 3 4", "1.3 2.3 3.4", np.array([3, 3, 4]), "dde"):
        assert read_position(written, zero_based=True).played == "445"
    assert read_position("334").played == "334"


def test_counting_from_zero_is_advised_only_where_it_would_help():
    with pytest.raises(ZeroBasedError) as caught:
        read_position("304")
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.message == 'move 2 of "304": "0" is not a column from 1 to 7'
    assert str(error) == f"{error.message}; if columns count from 0, add zero_based=True"
    assert error.worded(Remedy.as_flag).endswith("add --zero-based")
    assert error.worded(Remedy.as_parameter).endswith("add zero_based=true")
    with pytest.raises(IllegalMoveError) as caught:
        read_position("704")
    assert caught.value.remedy is None


def test_a_full_column_and_a_finished_game_are_told_apart():
    with pytest.raises(FullColumnError) as caught:
        read_position("3333333", zero_based=True)
    assert (caught.value.number, caught.value.column) == (7, 4)
    with pytest.raises(MoveAfterEndError):
        play_moves(read_position("121212"), "1 3")


def test_past_nine_columns_a_game_is_spelt_in_letters():
    for written in ("jae", "10 1 5", [10, 1, 5], "1. j1 a1 2. e1"):
        assert read_position(written, board="10x6").played == "jae"
    assert read_position("10", board="10x6").played == read_position("9", board="10x6", zero_based=True).played == "j"
    with pytest.raises(IllegalMoveError, match="write letters or leave gaps"):
        read_position("4453", board="10x6")


def test_moves_go_on_from_a_grid():
    start = read_position("......./" * 5 + "...o...")
    assert play_moves(start, "3, 4", zero_based=True).position == read_position("445").position


def test_one_column_is_a_number_or_a_letter():
    assert [read_column(move) for move in (4, 4.0, "4", " 4.0", "D", np.int8(4))] == [4] * 6
    assert read_column(0, zero_based=True) == 1
    for wrong in ("44", "", "d1", [4], 8):
        with pytest.raises(InputError):
            read_column(wrong)
