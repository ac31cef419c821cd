"""The rules of the game as bit operations.

These are plain functions that never branch on a bitboard, so one copy serves Python ints, arrays and, once compiled,
the search's words and vectors. `stones` are one player's discs, `mover` those of the side to move, `discs` everyone's.
"""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from c4solver.geometry import Geometry

Bitboards: TypeAlias = NDArray[np.int64]
"""An array of `Geometry.dtype`: int64 or, where that is too narrow, Python's own integers, which act alike."""

Bits = TypeVar("Bits", int, Bitboards)


def playable(geometry: Geometry, discs: Bits) -> Bits:
    """The lowest empty cell of each column."""
    return (discs + geometry.bottom) & geometry.all_cells


def drop(geometry: Geometry, discs: Bits, column: int) -> Bits:
    """The cell where a disc lands in this column; zero if it is full."""
    return playable(geometry, discs) & (geometry.first_column << (geometry.stride * (column - 1)))


def line_starts(stones: Bits, step: int) -> Bits:
    """The first cell of each four in one direction."""
    pairs = stones & (stones >> step)
    return pairs & (pairs >> (2 * step))


def line_cells(starts: Bits, step: int) -> Bits:
    """All cells of the lines that begin at `starts`."""
    pairs = starts | (starts << step)
    return pairs | (pairs << (2 * step))


def fours(geometry: Geometry, stones: Bits) -> Bits:
    """The first cell of each four; zero if there is none."""
    return (
        line_starts(stones, geometry.up)
        | line_starts(stones, geometry.across)
        | line_starts(stones, geometry.rising)
        | line_starts(stones, geometry.falling)
    )


def gaps(stones: Bits, step: int) -> Bits:
    """The cells that three stones in one direction lack to be four. Some may be taken, or off the board."""
    two_before = (stones << step) & (stones << (2 * step))
    two_after = (stones >> step) & (stones >> (2 * step))
    return (two_before & ((stones << (3 * step)) | (stones >> step))) | (
        two_after & ((stones >> (3 * step)) | (stones << step))
    )


def threats(geometry: Geometry, stones: Bits, discs: Bits) -> Bits:
    """The empty cells, playable or not, where one more stone makes four."""
    on_top = (stones << 1) & (stones << 2) & (stones << 3)
    beside = gaps(stones, geometry.across) | gaps(stones, geometry.rising) | gaps(stones, geometry.falling)
    return (on_top | beside) & (geometry.all_cells ^ discs)


def winning_moves(geometry: Geometry, stones: Bits, discs: Bits) -> Bits:
    """The playable cells where one more stone makes four."""
    return threats(geometry, stones, discs) & playable(geometry, discs)


def safe_moves(geometry: Geometry, discs: Bits, danger: Bits) -> Bits:
    """The moves that do not lose to the very next disc, given the opponent's threats."""
    moves = playable(geometry, discs)
    forced = moves & danger
    choice: Bits = (forced | (moves * (forced == 0))) * ((forced & (forced - 1)) == 0)
    return choice & ~(danger >> 1)


def choices(geometry: Geometry, opponent: Bits, discs: Bits) -> Bits:
    """The same, given the opponent's stones."""
    return safe_moves(geometry, discs, threats(geometry, opponent, discs))


def and_above(geometry: Geometry, cells: Bits) -> Bits:
    """These cells and all cells above them."""
    # Subtracting borrows from each column's lowest cell (the spare row, if it has none) and so flips all up to it.
    fenced = cells | (geometry.all_cells + geometry.bottom)
    flipped: Bits = fenced ^ (fenced - geometry.bottom)
    return (cells | ~flipped) & geometry.all_cells


def and_below(geometry: Geometry, cells: Bits) -> Bits:
    """These cells and all cells beneath them."""
    cells = cells | ((cells >> 1) & geometry.room_for_1)
    cells = cells | ((cells >> 2) & geometry.room_for_2)
    cells = cells | ((cells >> 4) & geometry.room_for_4)
    return cells | ((cells >> 8) & geometry.room_for_8) if geometry.stride > 8 else cells


def mirror(geometry: Geometry, bits: Bits) -> Bits:
    """A bitboard or a key with its columns reversed."""
    width, stride, column = geometry.width, geometry.stride, geometry.first_key_column
    mirrored = bits & ((column << (stride * (width // 2))) * (width % 2))
    for index in range(width // 2):
        left, distance = column << (stride * index), stride * (width - 1 - 2 * index)
        mirrored = mirrored | ((bits & left) << distance) | ((bits >> distance) & left)
    return mirrored


def encode(geometry: Geometry, mover: Bits, discs: Bits) -> Bits:
    """The board as one number: in each column, the mover's discs and a marker above the top disc."""
    return mover + discs + geometry.bottom


def decode(geometry: Geometry, code: Bits) -> tuple[Bits, Bits]:
    """The `mover` and `discs` of an encoded board, or of a key."""
    discs = (and_below(geometry, code) >> 1) & geometry.all_cells
    return code & discs, discs


def key(geometry: Geometry, mover: Bits, discs: Bits) -> Bits:
    """The smaller of the encoded board and its mirror, which names a position in tables, builds and books."""
    code = encode(geometry, mover, discs)
    mirrored = mirror(geometry, code)
    return code + (mirrored - code) * (mirrored < code)
