import numpy as np
import pytest

from c4solver import STANDARD, Geometry, Position, bitboard
from c4solver.keys import BadKeyError, checked_keys

FOUR_AND_TO_MOVE = Position.from_moves("121212").play(1)


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("4453", "keys are integers"),
        (float(Position().key), "keys are integers"),
        (True, "keys are integers"),
        (None, "keys are integers"),
        (4453, "lacks a column"),
        (0, "lacks a column"),
        (-Position().key, "out of range"),
        (1 << 70, "out of range"),
        (bitboard.encode(STANDARD, 1, 1), "too many discs"),
        (bitboard.encode(STANDARD, FOUR_AND_TO_MOVE.opponent, FOUR_AND_TO_MOVE.discs | 1 << 42), "four in a row"),
    ],
)
def test_all_that_takes_keys_refuses_what_is_none(solver, key, cause):
    for take in (Position.from_key, lambda key: solver.prove([Position().key, key], exact=True)):
        with pytest.raises(BadKeyError, match=cause):
            take(key)
    with pytest.raises(BadKeyError, match=cause):
        checked_keys(np.array([key]), STANDARD)


@pytest.mark.parametrize("board", ["7x6", "8x7", "10x6"])
def test_keys_keep_every_bit(board):
    geometry = Geometry.of(board)
    positions = [Position.from_moves(geometry.symbols[-1] * count, geometry) for count in range(geometry.height + 1)]
    codes = [bitboard.encode(geometry, position.mover, position.discs) for position in positions]
    assert checked_keys(codes, geometry).tolist() == codes
    assert [Position.from_key(code, geometry) for code in codes] == positions


def test_a_key_of_another_board_is_refused():
    with pytest.raises(BadKeyError, match="not a key on the 8x7 board"):
        Position.from_key(Position().key, "8x7")
