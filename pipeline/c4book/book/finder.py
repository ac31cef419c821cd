"""Finds the slots of encoded boards, by reading their shape and colouring from tables, a group of columns at a time."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4book.book.colourings import RankTables
from c4book.book.shapes import floors_of, room_of, shapes_passed
from c4solver import Position
from c4solver.geometry import Geometry

NOWHERE = -(1 << 31)
"""In place of a slot. It stays negative when a colouring's rank is added."""

_MOST_GROUP_BITS = 14


class _Group(NamedTuple):
    """The tables for two neighbouring columns, or for one where a pair's would be too large."""

    shift: int
    mask: int
    counts: Any
    """By the group's bits: how many discs it holds above the root."""
    colours: Any
    """By the group's bits: which of those discs are the mover's."""
    rows: Any
    """By the group's bits: where their row of `passed` starts."""
    passed: Any
    """By that start plus the discs of all earlier groups: what the group adds to the shape's place."""


def movers_discs(root: Position) -> NDArray[np.int64]:
    """Those of the root's discs that are the mover's, after an even and after an odd number of further moves."""
    return np.array([root.mover, root.opponent], root.geometry.dtype)


def slot_finder(
    root: Position, most: int, starts: NDArray[np.int32], ranks: RankTables, mirrored: bool, for_arrays: bool
) -> Callable[[Any], Any]:
    """A function from codes to their slots or, if `mirrored`, to their mirrors' slots. It is negative for no slot.

    `starts` has NOWHERE, and then for each shape of `list_shapes` the start of its run, or NOWHERE if it has none.
    """
    # The same steps serve an array of codes and an int, for which lists and plain tuples are much the fastest.
    count_bits: Any = np.bitwise_count if for_arrays else int.bit_count
    has_objects = for_arrays and root.geometry.dtype is object
    groups: list[Any] = list(map(tuple, _groups(root, most, mirrored, for_arrays)))
    seen_root = root.mirror() if mirrored else root
    root_discs, root_colours = seen_root.discs, _table(movers_discs(seen_root), for_arrays)
    run_starts, low_ranks, high_rows, high_ranks = (_table(array, for_arrays) for array in (starts, *ranks[1:]))
    low_bits, low_mask, shape_count = ranks.low_bits, (1 << ranks.low_bits) - 1, len(starts)

    def find(code: Any) -> Any:
        shape, added, colouring = 1, 0, 0
        for shift, mask, counts, colours, rows, passed in groups:
            bits = (code >> shift) & mask
            if has_objects:
                bits = bits.astype(np.int64)
            count = counts[bits]
            shape += passed[rows[bits] + added]
            colouring = (colouring << count) | colours[bits]
            added += count
        inside = (shape < shape_count) & (count_bits(colouring) == added >> 1)
        if root_discs:
            inside &= (code & root_discs) == root_colours[added & 1]
        colouring *= inside
        low = colouring & low_mask
        return run_starts[shape * inside] + low_ranks[low] + high_ranks[high_rows[low] + (colouring >> low_bits)]

    return find


def _table(array: NDArray[Any], for_arrays: bool) -> Any:
    """A long list would take too long to make."""
    return array if for_arrays else array.tolist() if len(array) <= 1 << _MOST_GROUP_BITS else array.data


def _groups(root: Position, most: int, mirrored: bool, for_arrays: bool) -> list[_Group]:
    """In the order in which a shape has its columns."""
    geometry, floors, room, groups = root.geometry, floors_of(root), room_of(root), []
    stride, size = geometry.stride, _MOST_GROUP_BITS // geometry.stride
    counts = np.arange(stride + 1)[:, None]
    for first in range(0, geometry.width, size):
        columns = range(first, min(first + size, geometry.width))
        passed, earlier = np.zeros(1, np.int64), np.arange(geometry.key_bits + 1)
        for column in columns:  # Each adds an axis for its count, before the last one, which is for the earlier discs.
            earlier = earlier[..., None, :]
            by_count = shapes_passed(room, most, column, len(counts))[np.minimum(earlier, most + 1), counts]
            passed, earlier = passed[..., None, :] + by_count, earlier + counts
        shift = stride * (geometry.width - columns.stop if mirrored else first)
        by_bits = _by_bits(geometry, tuple(floors[first : columns.stop]), mirrored, for_arrays)
        groups.append(_Group(shift, (1 << stride * len(columns)) - 1, *by_bits, _table(passed.ravel(), for_arrays)))
    return groups


@lru_cache(maxsize=32)
def _by_bits(geometry: Geometry, floors: tuple[int, ...], mirrored: bool, for_arrays: bool) -> tuple[Any, Any, Any]:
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
    flat = [_table(table.ravel("C" if mirrored else "F"), for_arrays) for table in (counts, colours, rows)]
    return flat[0], flat[1], flat[2]
