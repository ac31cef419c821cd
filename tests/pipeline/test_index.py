"""The numbering of boards, against a list that is made as docs/book.md describes it. Nothing here is compiled."""

import itertools
import math
import random

import numpy as np
import pytest

from c4book.book.colourings import colourings_at
from c4book.book.index import MOST_SLOTS, BoardIndex, deepest_book
from c4solver import InputError, Position, bitboard
from random_games import random_game

OPENINGS = [
    ("7x6", "", 4),
    ("7x6", "4444441", 3),
    ("4x4", "", 8),
    ("4x4", "11114", 7),
    ("6x5", "1166", 4),
    ("6x5", "1661", 4),  # a symmetric shape, but not symmetric colours
    ("8x7", "88888881", 3),
    ("10x6", "ajja", 3),
    ("12x9", "", 3),
    ("9x13", "5" * 12, 3),
    ("12x4", "l", 3),
]


def naive_boards(root, added):
    """The boards that add this many discs to the root, in the order of their slots."""
    geometry = root.geometry
    floors = [sum(bool(root.discs & geometry.cell(c, row)) for row in geometry.rows) for c in geometry.columns]
    choices = itertools.combinations_with_replacement(geometry.columns, added)
    for shape in sorted([chosen.count(column) for column in geometry.columns] for chosen in choices):
        tops = [floor + count for floor, count in zip(floors, shape, strict=True)]
        if max(tops) > geometry.height or (root == root.mirror() and shape > shape[::-1]):
            continue
        cells = [geometry.cell(c, row) for c in geometry.columns for row in range(tops[c - 1], floors[c - 1], -1)]
        for colouring in itertools.product((0, 1), repeat=added):
            if sum(colouring) == added // 2:
                mover = (root.opponent if added % 2 else root.mover) + sum(itertools.compress(cells, colouring))
                yield bitboard.encode(geometry, mover, root.discs + sum(cells))


@pytest.mark.parametrize(("board", "moves", "most"), OPENINGS)
def test_boards_and_slots_are_in_the_documented_order(board, moves, most):
    root = Position.from_moves(moves, board)
    index, geometry = BoardIndex(root, root.ply + most), root.geometry
    boards = [code for added in range(most + 1) for code in naive_boards(root, added)]
    listed = [codes for ply in range(root.ply, index.depth + 1) for _, codes in index.boards(ply)]
    assert np.concatenate(listed).tolist() == boards
    assert index.size == len(boards)

    slots = {code: slot for slot, code in enumerate(boards)}
    others = [*naive_boards(root, most + 1), *naive_boards(Position(root.opponent, root.discs, geometry), 2)]
    others += naive_boards(Position.empty(board), 2)
    asked = [side for code in boards + others[::7] for side in (code, bitboard.mirror(geometry, code))]
    own = [slots.get(code, -1) for code in asked]
    mirrored = [slots.get(bitboard.mirror(geometry, code), -1) for code in asked]
    either = [first if first >= 0 else second for first, second in zip(own, mirrored, strict=True)]
    codes = np.array(asked, geometry.dtype)
    assert index.own_slots(codes).clip(-1).tolist() == own
    assert index.mirror_slots(codes).clip(-1).tolist() == mirrored
    assert index.slots(codes).clip(-1).tolist() == either
    assert [max(index.slot(code), -1) for code in asked] == either


@pytest.mark.parametrize("board", ["7x6", "8x7", "12x9", "9x13"])
def test_full_columns_and_numbers_that_are_no_board_have_no_slot(board):
    root, chance = Position.empty(board), random.Random(0)
    geometry, index = root.geometry, BoardIndex(root, 4)
    numbers = [0, (1 << geometry.key_bits) - 1, geometry.all_cells + geometry.bottom, root.key - 1]
    numbers += [chance.getrandbits(geometry.key_bits) for _ in range(2000)]
    assert max(map(index.slot, numbers)) < 0
    assert index.slots(np.array([*numbers, -1, root.key | 1 << geometry.key_bits], geometry.dtype)).max() < 0


def test_any_range_of_a_ply_is_that_part_of_the_whole():
    index, chance = BoardIndex(Position.from_moves("3", "5x4"), 6), random.Random(0)
    whole = list(naive_boards(index.root, 5))
    for start in chance.sample(range(len(whole)), 100):
        numbers = range(start, start + chance.randrange(40))
        assert index.boards_at(6, numbers).tolist() == whole[numbers.start : numbers.stop]
    assert index.boards_at(6, range(len(whole) - 1, len(whole) + 9)).tolist() == whole[-1:]


def test_colourings_are_in_ascending_order():
    for discs in range(12):
        expected = [bits for bits in range(1 << discs) if bits.bit_count() == discs // 2]
        assert colourings_at(range(len(expected)), discs).tolist() == expected


@pytest.mark.parametrize(("board", "plies"), [("7x6", 1), ("7x6", 16), ("5x5", 0), ("4x13", 22), ("10x6", 0)])
def test_the_largest_index_finds_the_boards_that_it_lists(board, plies):
    root = Position.from_moves(random_game(random.Random(1), plies, board), board)
    index = BoardIndex(root, deepest_book(root))
    assert MOST_SLOTS // 20 < index.size <= MOST_SLOTS
    for ply in range(root.ply, index.depth + 1):
        span = index.span(ply)
        for numbers in (range(len(span))[part] for part in (np.s_[:50], np.s_[len(span) // 3 :], np.s_[-50:])):
            codes = index.boards_at(ply, numbers[:50])
            assert index.own_slots(codes).tolist() == [span[number] for number in numbers[:50]]
            assert index.slot(int(codes[-1])) == span[numbers[:50][-1]]


def test_a_book_of_too_many_slots_is_refused_by_their_number():
    root = Position.from_moves("a", "12x9")
    slots = sum(math.comb(added + 11, 11) * math.comb(added, added // 2) for added in range(9))
    assert BoardIndex(root, 9).size == slots
    with pytest.raises(InputError, match=r"from 1 to 12, .* not 108: that book would have [\d,]{40,} slots"):
        BoardIndex(root, 108)
