"""Reading many grids that are spelt alike gives what reading each alone does."""

import random

import pytest

from c4solver import Colour, InputError, Position, read_position
from c4solver.notation import many, read_many
from random_games import random_games


def rows_of(moves, board, swapped=False):
    return Position.from_moves(moves, board).rows(Colour.YELLOW if swapped else Colour.RED)


def numbers(rows):
    return [".xo".index(cell) for cell in "".join(rows)]


def uci(rows):
    return [cell.replace(".", "b") for column in zip(*reversed(rows), strict=True) for cell in column]


SPELLINGS = {
    "digits": lambda rows: "".join(map(str, numbers(rows))),
    "json": lambda rows: str(numbers(rows)),
    "drawn": lambda rows: "\n".join(f"|{row}|" for row in rows),
    "uci": uci,
}


def damaged(written, chance):
    place, other = chance.randrange(len(written) + 1), chance.choice("012478xob.a é")
    other = other if isinstance(written, str) else [other]
    return written[:place] + other * chance.choice([0, 1, 1, 1, 2]) + written[place + 1 :]


@pytest.mark.parametrize("board", ["7x6", "5x4", "10x6"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_grids_read_at_once_agree_with_each_read_alone(monkeypatch, board, spelling):
    chance, given, alone, parse = random.Random(1), [], [], many.parse
    for moves in random_games(200, range(12), board=board):
        written = SPELLINGS[spelling](rows_of(moves, board, swapped=chance.random() < 0.3))
        given.append(damaged(written, chance) if given and chance.random() < 0.4 else written)
    monkeypatch.setattr(many, "parse", lambda written, hints: alone.append(written) or parse(written, hints))
    found = read_many(given, board=board)
    assert len(alone) < len(given) / 2
    for index, written in enumerate(given):
        try:
            setup = read_position(written, board=board)
            expected = setup.position.mover, setup.position.discs, setup.turn_assumed, "None"
        except InputError as error:
            expected = 0, 0, False, str(error)
        read = found.mover[index], found.discs[index], found.turn_assumed[index], str(found.faults.get(index))
        assert read == expected
