"""Tables that take an encoded board apart into its shape and its colouring, a group of columns at a time."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4book.book.shapes import shapes_passed
from c4solver.geometry import Geometry

_MOST_GROUP_BITS = 14


class Group(NamedTuple):
    """Neighbouring columns, whose bits in a code are `(code >> shift) & mask`."""

    columns: range
    shift: int
    mask: int


class GroupTables(NamedTuple):
    """Arrays to look up arrays of boards, or memoryviews of them, which are faster for one board."""

    group: int
    """Its place in `groups_of`."""
    counts: Any
    """By the group's bits: how many discs it holds above the root."""
    colours: Any
    """By the group's bits: which of those discs are the mover's."""
    rows: Any
    """By the group's bits: where their row of `passed` starts."""
    passed: Any
    """By that start plus the discs of all earlier groups: what the group adds to the shape's number."""

    def as_views(self) -> "GroupTables":
        return GroupTables(self.group, self.counts.data, self.colours.data, self.rows.data, self.passed.data)


def groups_of(geometry: Geometry) -> list[Group]:
    """Pairs of columns, or single ones where pairs would make the tables too large. Columns count from 0."""
    size, columns = _MOST_GROUP_BITS // geometry.stride, range(geometry.width)
    parts = [columns[first : first + size] for first in columns[::size]]
    return [Group(part, geometry.stride * part.start, (1 << geometry.stride * len(part)) - 1) for part in parts]


def group_tables(geometry: Geometry, floors: list[int], most: int, mirrored: bool) -> list[GroupTables]:
    """For boards with up to `most` discs above these floors or, if `mirrored`, for boards whose mirrors are such."""
    room, found = [geometry.height - floor for floor in floors], []
    for place, group in enumerate(groups_of(geometry)):
        columns = sorted(geometry.width - 1 - column if mirrored else column for column in group.columns)
        passed, earlier = np.zeros(1, np.int64), np.arange(geometry.key_bits + 1)
        for column in columns:  # Each adds an axis for its count, before the last one, which is for the earlier discs.
            table = shapes_passed(room, most, column, geometry.stride + 1)
            counts, earlier = np.arange(geometry.stride + 1)[:, None], earlier[..., None, :]
            passed, earlier = passed[..., None, :] + table[np.minimum(earlier, most + 1), counts], earlier + counts
        by_bits = _by_bits(geometry, tuple(floors[column] for column in columns), mirrored)
        found.append(GroupTables(place, *by_bits, passed.ravel()))
    return found[::-1] if mirrored else found


@lru_cache(maxsize=32)
def _by_bits(geometry: Geometry, floors: tuple[int, ...], mirrored: bool) -> list[NDArray[np.int64]]:
    """`counts`, `colours` and `rows`. A column whose marker lies beneath its floor counts as one too full to exist."""
    bits = np.arange(geometry.first_key_column + 1)
    heights = np.frexp(bits)[1].astype(np.int64) - 1
    counts = colours = rows = np.zeros((), np.int64)
    for floor in floors:
        count = np.where(heights >= floor, heights - floor, geometry.stride)
        counts = counts[..., None] + count
        colours = (colours[..., None] << count) | ((bits >> floor) & ((1 << count) - 1))
        rows = rows[..., None] * (geometry.stride + 1) + count * (geometry.key_bits + 1)
    # A code has its first column in the lowest bits, and its mirror in the highest.
    return [table.ravel("C" if mirrored else "F") for table in (counts, colours, rows)]
