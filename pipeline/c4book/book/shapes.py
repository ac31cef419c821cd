"""Counts, lists and numbers shapes. A shape says how many discs each column holds above a root.

`room` is how many discs each column can still take. Shapes are in ascending order, with column 1 as the highest digit.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver import Position

NO_SHAPE = 1 << 40
"""Greater than the number of any shape."""


class ShapeList(NamedTuple):
    """Shapes as numbers with a digit for each column, the same for their mirrors, and how many discs each has."""

    digits: NDArray[np.int64]
    mirrors: NDArray[np.int64]
    discs: NDArray[np.int64]


def floors_of(root: Position) -> list[int]:
    """How many discs each column holds."""
    return [root.discs_in(column) for column in root.geometry.columns]


def room_of(root: Position) -> list[int]:
    return [root.geometry.height - floor for floor in floors_of(root)]


def count_shapes(room: Sequence[int]) -> NDArray[np.int64]:
    """How many shapes there are of no disc, of one disc, and so on until the columns are full."""
    return reduce(np.convolve, (np.ones(cells + 1, np.int64) for cells in room), np.ones(1, np.int64))


def count_mirror_pairs(room: Sequence[int]) -> NDArray[np.int64]:
    """`count_shapes` for a symmetric `room`, with a shape and its mirror counted once."""
    half = len(room) // 2
    both_sides = np.zeros(2 * sum(room[:half]) + 1, np.int64)
    both_sides[::2] = count_shapes(room[:half])
    symmetric = np.convolve(both_sides, count_shapes(room[half:-half]))
    return (count_shapes(room) + symmetric) // 2


def list_shapes(room: Sequence[int], most: int, base: int) -> ShapeList:
    """All shapes of up to `most` discs."""
    digits = mirrors = discs = np.zeros(1, np.int64)
    for column, cells in enumerate(room):
        choices = np.minimum(most - discs, cells) + 1
        count = np.arange(choices.sum()) - np.repeat(np.cumsum(choices) - choices, choices)
        digits = np.repeat(digits * base, choices) + count
        mirrors = np.repeat(mirrors, choices) + count * base**column
        discs = np.repeat(discs, choices) + count
    return ShapeList(digits, mirrors, discs)


def shapes_passed(room: Sequence[int], most: int, column: int, counts: int) -> NDArray[np.int64]:
    """What a column, counted from 0, adds to a shape's place in `list_shapes`: the sum over all columns is that place.

    The table goes by the discs to the left, up to `most` + 1, and by the discs in the column, below `counts`. It holds
    how many shapes agree to the left and have fewer discs here, or NO_SHAPE if that many discs do not fit.
    """
    to_the_right = np.cumsum(count_shapes(room[column + 1 :]))  # by the most discs that they may hold
    count = np.arange(counts)
    spare = most - np.arange(most + 2)[:, None] - count
    shapes = to_the_right.take(spare, mode="clip")
    return np.where((spare >= 0) & (count <= room[column]), np.cumsum(shapes, axis=1) - shapes, NO_SHAPE)
