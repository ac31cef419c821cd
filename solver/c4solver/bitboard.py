"""The rules of the game as bit operations.

These are plain functions without branches, so one copy serves Python ints, int64 arrays and, once compiled, the
search's words and vectors. `stones` are one player's discs, `mover` those of the side to move, `discs` everyone's.
"""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from c4solver.geometry import (
    ACROSS,
    BOARD,
    BOTTOM,
    FALLING,
    FIRST_COLUMN,
    FIRST_KEY_COLUMN,
    RISING,
    STRIDE,
    UP,
    WIDTH,
)

Boards: TypeAlias = NDArray[np.int64]
Bits = TypeVar("Bits", int, Boards)

# The cells from which a shift by 1, 2 or 4 rows stays within the column, the spare row included.
_LOW_SIX, _LOW_FIVE, _LOW_THREE = (BOTTOM * (FIRST_KEY_COLUMN >> rows) for rows in (1, 2, 4))


def playable(discs: Bits) -> Bits:
    """The lowest empty cell of each column."""
    return (discs + BOTTOM) & BOARD


def drop(discs: Bits, column: int) -> Bits:
    """The cell where a disc lands in this column (1-7); zero if it is full."""
    return playable(discs) & (FIRST_COLUMN << (STRIDE * (column - 1)))


def line_starts(stones: Bits, step: int) -> Bits:
    """The first cell of each four in one direction."""
    pairs = stones & (stones >> step)
    return pairs & (pairs >> (2 * step))


def line_cells(starts: Bits, step: int) -> Bits:
    """All cells of the lines that begin at `starts`."""
    pairs = starts | (starts << step)
    return pairs | (pairs << (2 * step))


def fours(stones: Bits) -> Bits:
    """The first cell of each four; zero if there is none."""
    return (
        line_starts(stones, UP)
        | line_starts(stones, ACROSS)
        | line_starts(stones, RISING)
        | line_starts(stones, FALLING)
    )


def gaps(stones: Bits, step: int) -> Bits:
    """The cells that three stones in one direction lack to be four. Some may be taken, or off the board."""
    two_before = (stones << step) & (stones << (2 * step))
    two_after = (stones >> step) & (stones >> (2 * step))
    return (two_before & ((stones << (3 * step)) | (stones >> step))) | (
        two_after & ((stones >> (3 * step)) | (stones << step))
    )


def threats(stones: Bits, discs: Bits) -> Bits:
    """The empty cells, playable or not, where one more stone makes four."""
    on_top = (stones << 1) & (stones << 2) & (stones << 3)
    return (on_top | gaps(stones, ACROSS) | gaps(stones, RISING) | gaps(stones, FALLING)) & (BOARD ^ discs)


def winning_moves(stones: Bits, discs: Bits) -> Bits:
    """The playable cells where one more stone makes four."""
    return threats(stones, discs) & playable(discs)


def safe_moves(discs: Bits, danger: Bits) -> Bits:
    """The moves that do not lose to the very next disc, given the opponent's threats."""
    forced = playable(discs) & danger
    choice: Bits = (forced | (playable(discs) * (forced == 0))) * (forced & (forced - 1) == 0)
    return choice & ~(danger >> 1)


def and_above(cells: Bits) -> Bits:
    """These cells and all cells above them."""
    # Subtracting borrows from each column's lowest cell (the spare row, if it has none) and so flips all up to it.
    fenced = cells | (BOARD + BOTTOM)
    flipped: Bits = fenced ^ (fenced - BOTTOM)
    return (cells | ~flipped) & BOARD


def and_below(cells: Bits) -> Bits:
    """These cells and all cells beneath them."""
    cells = cells | ((cells >> 1) & _LOW_SIX)
    cells = cells | ((cells >> 2) & _LOW_FIVE)
    return cells | ((cells >> 4) & _LOW_THREE)


def mirror(bits: Bits) -> Bits:
    """A bitboard or a key with its columns reversed."""
    mirrored = bits & (FIRST_KEY_COLUMN << (STRIDE * (WIDTH // 2)))
    for index in range(WIDTH // 2):
        left, distance = FIRST_KEY_COLUMN << (STRIDE * index), STRIDE * (WIDTH - 1 - 2 * index)
        mirrored = mirrored | ((bits & left) << distance) | ((bits >> distance) & left)
    return mirrored


def encode(mover: Bits, discs: Bits) -> Bits:
    """The board as one number: in each column, the mover's discs and a marker above the top disc."""
    return mover + discs + BOTTOM


def decode(code: Bits) -> tuple[Bits, Bits]:
    """The `mover` and `discs` of an encoded board, or of a key."""
    discs = (and_below(code) >> 1) & BOARD
    return code & discs, discs


def key(mover: Bits, discs: Bits) -> Bits:
    """The smaller of the encoded board and its mirror, which names a position in tables, builds and books."""
    code = encode(mover, discs)
    excess = mirror(code) - code
    return code + excess * (excess < 0)
