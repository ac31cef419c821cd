"""Random games in every notation: whole they are read, and damaged they are refused or read as what they then say."""

import random
import re
import tracemalloc

import numpy as np
import pytest

from c4solver import InputError, NotationError, read_position
from c4solver.notation import read_many
from spellings import GRIDS, MOVES, cell_names, cells_after, cells_of, numbered, random_columns

BOARDS = ["7x6", "7x6", "7x6", "5x4", "6x5", "8x7", "10x6"]


def read_cells(written, board, notation=None):
    try:
        return cells_of(read_position(written, notation=notation, board=board))
    except InputError:
        return None


def damaged_rows(chance, rows):
    """A row or a cell added, lost or changed."""
    rows, depth, column = [*map(list, rows)], chance.randrange(len(rows)), chance.randrange(len(rows[0]))
    match chance.randrange(6):
        case 0:
            del rows[depth]
        case 1:
            rows.insert(depth, list(chance.choice(rows)))
        case 2:
            del rows[depth][column]
        case 3:
            rows[depth].insert(column, chance.randrange(3))
        case 4:
            rows = [row[:column] + row[column + 1 :] for row in rows]
        case _:
            rows[depth][column] = chance.randrange(3)
    return rows


@pytest.mark.parametrize("name", GRIDS)
def test_a_damaged_grid_is_refused_or_read_as_it_stands(name):
    (write, notation), chance = GRIDS[name], random.Random(name)
    for board in BOARDS * 6:
        rows = cells_after(random_columns(chance, board, fewest=2), board)
        assert read_cells(write(rows), board, notation) == rows, write(rows)
        for _ in range(4):
            if any(map(any, damaged := damaged_rows(chance, rows))):  # Blanks alone are no moves.
                assert read_cells(write(damaged), board, notation) in (None, damaged), write(damaged)


@pytest.mark.parametrize("name", MOVES)
def test_damaged_moves_are_refused_or_read_as_they_stand(name):
    write, chance = MOVES[name], random.Random(name)
    for board in BOARDS * 6:
        columns = random_columns(chance, board, fewest=3)
        assert read_cells(write(columns), board) == cells_after(columns, board), write(columns)
        place = chance.randrange(len(columns))
        for added in ([], [chance.randrange(1, 13)], [columns[place], chance.randrange(1, 27)]):
            damaged = [*columns[:place], *added, *columns[place + 1 :]]
            assert read_cells(write(damaged), board) in (None, cells_after(damaged, board)), write(damaged)


@pytest.mark.parametrize("name", [name for name in GRIDS if name not in ("titled", "printed dict", "kaggle")])
def test_a_stray_or_lost_character_never_makes_another_position(name):
    """One character more or less cannot state another board, since each cell needs at least one."""
    (write, notation), chance = GRIDS[name], random.Random(name)
    for _ in range(30):
        rows = cells_after(random_columns(chance, "7x6", fewest=6))
        text = str(write(rows))
        for _ in range(4):
            place = chance.randrange(len(text))
            added = text[:place] + chance.choice("q?7#é") + text[place:]
            found = read_cells(added, "7x6", notation)
            assert found in (None, rows), added
            found = read_cells(lost := text[:place] + text[place + 1 :], "7x6", notation)
            # Where blanks are cells, or a sign is the colour, the loss changes that one cell.
            assert found is None or np.sum(np.array(found) != rows) <= (text[place] in "XO-"), lost


def test_a_numbered_record_that_lost_a_word_before_its_last_number_is_refused():
    chance = random.Random(1)
    for _ in range(100):
        columns = random_columns(chance, "7x6", fewest=7)
        words = numbered(chance.choice([columns, cell_names(columns)]), 2).split()
        del words[chance.randrange(len(words) - 3)]
        assert read_cells(" ".join(words), "7x6") is None, words


def test_any_text_gets_a_position_or_one_short_line():
    chance = random.Random(2)
    pieces = [
        *"0124.xob-|,[](){}:'\"/?= \n\t",
        "d1",
        "1.",
        "-1",
        "🔴",
        ":x:",
        "pos",
        '"board":',
        '"steps":',
        "[[",
        "1-0",
    ]
    for _ in range(6000):
        text = "".join(chance.choices(pieces, k=chance.randrange(14)))
        try:
            read_position(text, notation=chance.choice([None, None, "grid", "moves", "planes"]))
        except InputError as error:
            assert re.fullmatch(r".{10,300}", str(error)), text  # noqa: PT017


def test_any_json_value_gets_a_position_or_one_short_line():
    chance = random.Random(3)
    keys = ["board", "moves", "observation", "action_mask", "observer", "mark", "steps", "rows", "then", "zero_based"]

    def value(depth):
        kind = chance.randrange(3 if depth else 1)
        if kind == 1:
            return [value(depth - 1) for _ in range(chance.randrange(3))]
        if kind == 2:
            return {key: value(depth - 1) for key in chance.sample(keys, chance.randrange(4))}
        plain = [np.zeros((6, 7, 2)), np.ones(7), [0] * 42, np.array(3), b"44"]
        return chance.choice([None, True, 0, 4, 1.5, 10**5000, float("nan"), "", "44", "a\n" * 200, *plain])

    for _ in range(6000):
        try:
            read_position(value(4))
        except InputError as error:
            assert re.fullmatch(r".{10,300}", str(error))  # noqa: PT017


@pytest.mark.parametrize(
    "huge",
    [
        ["a" * 20000] + ["a"] * 12000,
        [["a" * 20000] + ["a"] * 12000],
        {"observation": ["a" * 20000] + ["a"] * 12000, "action_mask": []},
        [[[0] * 1000] * 1000] * 1000,
        np.broadcast_to(0, (10**5, 10**5)),
    ],
    ids=range(5),
)
def test_shapes_are_checked_before_anything_is_made(huge):
    tracemalloc.start()
    with pytest.raises(NotationError, match="too large"):
        read_position(huge)
    assert "too large" in str(read_many([huge]).faults[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20
