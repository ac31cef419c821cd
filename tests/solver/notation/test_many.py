"""Reading all at once gives what reading one by one does, for right and wrong positions alike."""

import random

import numpy as np
import pytest

from c4solver import Geometry, InputError, read_position
from c4solver.notation import read_many
from spellings import cells_after, flat, planes, random_columns, up_columns


def alone(written, to_move, **settings):
    """`to_move` counts only where the position leaves the turn open."""
    try:
        try:
            setup = read_position(written, **settings)
            is_open = setup.turn_assumed
        except InputError:
            setup, is_open = None, True
        if is_open and (to_move or not setup):
            setup = read_position(written, to_move=to_move, **settings)
    except InputError:
        return 0, 0, True, False
    return setup.position.mover, setup.position.discs, False, setup.turn_assumed


def check(positions, to_move=None, **settings):
    found = read_many(positions, to_move=to_move, **settings)
    faults = [index in found.faults for index in range(len(positions))]
    expected = [alone(written, to_move, **settings) for written in positions]
    assert list(zip(found.mover, found.discs, faults, found.turn_assumed, strict=True)) == expected
    assert 0 < sum(faults) < len(faults)


@pytest.mark.parametrize("board", ["7x6", "5x4", "8x7", "10x6"])
@pytest.mark.parametrize("zero_based", [False, True])
def test_move_strings(board, zero_based):
    chance, geometry = random.Random(1), Geometry.of(board)
    symbols = [*geometry.symbols * 12, *"09d \0é"]
    texts = ["".join(chance.choices(symbols, k=chance.randrange(geometry.cell_count // 2))) for _ in range(300)]
    check(
        [*texts, geometry.symbols[1] * 200, geometry.symbols[-1] * geometry.stride], board=board, zero_based=zero_based
    )


@pytest.mark.parametrize("board", ["7x6", "8x7", "10x6"])
@pytest.mark.parametrize("to_move", [None, "yellow"])
def test_arrays_and_records(board, to_move):
    chance = random.Random(1)
    boards = [cells_after(random_columns(chance, board), board) for _ in range(60)]
    for rows in boards[::3]:
        chance.choice(rows)[chance.randrange(len(rows[0]))] = chance.choice([0, 1, 2, 2, 3])
    check(np.array(boards), to_move, board=board)
    check(np.where(np.array(boards) == 2, -1, boards), to_move, board=board)
    check([list(map(str, flat(rows))) for rows in boards], to_move, board=board)
    check([up_columns(rows) for rows in boards], to_move, board=board, notation="columns")
    check([{"board": flat(rows), "mark": chance.choice([1, 2])} for rows in boards], to_move, board=board)
    check(np.array([planes(rows) for rows in boards]), to_move, board=board, notation="red-planes")
    check(np.moveaxis([planes(rows, chance.choice([1, 2])) for rows in boards], 1, 3), board=board, notation="planes")
