"""Numbers the boards above a root. A book stores a value under each number and no keys; a shard is a range of them.

A board's *shape* is how many discs each column holds above the root, and its *colouring* is which of those n discs are
the mover's. There are always n // 2 of these, so each shape owns a run of C(n, n // 2) slots:

    slot = start of the shape's run + rank of the colouring

Every board has a slot to itself, whether a game can reach it or not, so a hit is never false. Under a symmetric root,
only one of two mirrored shapes has a run; a board of the other shape is found through its mirror.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c4book.book.colourings import colourings_at, count_colourings, rank_tables
from c4book.book.finder import NOWHERE, movers_discs, slot_finder
from c4book.book.shapes import count_mirror_pairs, count_shapes, floors_of, list_shapes, room_of
from c4solver import InputError, Position
from c4solver.bitboard import Bitboards

MOST_SLOTS = 1_000_000_000

LISTED_AT_ONCE = 1 << 16
_FOUND_AT_ONCE = 1 << 14

Slots: TypeAlias = NDArray[np.int64]
_Finder: TypeAlias = Callable[[Any], Any]


class BoardIndex:
    """The slots of all boards with up to `depth` discs that hold the discs of `root`. Tables are made on use."""

    def __init__(self, root: Position, depth: int) -> None:
        check_depth(root, depth)
        self.root, self.depth, self.geometry = root, depth, root.geometry
        self.is_folded = root == root.mirror()
        self._most = depth - root.ply
        self._ply_starts = [0, *_sizes(root)[: self._most + 1]]
        self._first_column = self.geometry.first_key_column
        self._last_shift = self.geometry.key_bits - self.geometry.stride
        self.size = self._ply_starts[-1]

    def span(self, ply: int) -> range:
        """The slots of one ply."""
        return range(self._ply_starts[ply - self.root.ply], self._ply_starts[ply - self.root.ply + 1])

    def slot(self, code: int) -> int:
        """The slot of an encoded board or else of its mirror; negative if neither has one."""
        as_it_is, of_mirror = self._int_finders
        has_no_run = self.is_folded and _is_lower(code >> self._last_shift, code & self._first_column)
        slot: int = NOWHERE if has_no_run else as_it_is(code)
        return slot if slot >= 0 else of_mirror(code)

    def slots(self, codes: Bitboards) -> Slots:
        """`slot` for each of a flat array of numbers."""
        return self._find(codes, own=True, mirrors=True)

    def own_slots(self, codes: Bitboards) -> Slots:
        """The slots of these boards as they are."""
        return self._find(codes, own=True, mirrors=False)

    def mirror_slots(self, codes: Bitboards) -> Slots:
        """The slots of these boards' mirrors."""
        return self._find(codes, own=False, mirrors=True)

    def boards(self, ply: int) -> Iterator[tuple[slice, Bitboards]]:
        """A ply's slots in short runs, each with the encoded boards that they stand for."""
        span = self.span(ply)
        for first in range(0, len(span), LISTED_AT_ONCE):
            run = span[first : first + LISTED_AT_ONCE]
            yield slice(run.start, run.stop), self.boards_at(ply, range(first, first + len(run)))

    def boards_at(self, ply: int, numbers: range) -> Bitboards:
        """The encoded boards that have these numbers, counted from the start of their ply and as far as it goes."""
        added, blocks = ply - self.root.ply, [np.zeros(0, self.geometry.dtype)]
        run, numbers = count_colourings(added), range(len(self.span(ply)))[numbers.start : numbers.stop]
        while numbers:  # At most three times: the end of one shape's run, whole runs, and the start of one.
            shape, rank = divmod(numbers.start, run)
            ranks = range(rank, min(rank + len(numbers), run))
            shapes = self._shapes[added][shape:][: len(numbers) // run if len(ranks) == run else 1]
            blocks.append(self._paint(shapes, colourings_at(ranks, added), added))
            numbers = numbers[len(shapes) * len(ranks) :]
        return np.concatenate(blocks)

    def _paint(self, shapes: NDArray[np.int64], colourings: NDArray[np.int64], added: int) -> Bitboards:
        """Each of these shapes in each of these colourings."""
        geometry = self.geometry
        codes = np.full((len(shapes), len(colourings)), movers_discs(self.root)[added % 2], geometry.dtype)
        counts = np.unravel_index(shapes[:, None], (geometry.stride,) * geometry.width)
        later = np.full_like(counts[0], added)
        for column, (floor, count) in enumerate(zip(floors_of(self.root), counts, strict=True)):
            later -= count
            marker = 1 << count
            bits = colourings >> later
            bits &= marker - 1
            bits |= marker
            bits = bits.astype(geometry.dtype, copy=False)
            bits <<= geometry.stride * column + floor
            codes |= bits
        return codes.ravel()

    def _find(self, codes: Bitboards, own: bool, mirrors: bool) -> Slots:
        """Tries the boards as they are, their mirrors, or first the one and then the other."""
        as_it_is, of_mirror = self._array_finders
        slots = np.full(len(codes), NOWHERE)
        for start in range(0, len(codes), _FOUND_AT_ONCE):
            batch, found = codes[start : start + _FOUND_AT_ONCE], slots[start : start + _FOUND_AT_ONCE]
            own_rows = mirror_rows = batch >> self.geometry.key_bits == 0
            if self.is_folded:  # Mostly the outer columns show which of the two has no run, and that saves the attempt.
                first, last = batch & self._first_column, batch >> self._last_shift
                own_rows, mirror_rows = own_rows & ~_is_lower(last, first), mirror_rows & ~_is_lower(first, last)
            if own and len(rows := np.flatnonzero(own_rows)):
                found[rows] = as_it_is(batch[rows])
            if mirrors and len(rows := np.flatnonzero(mirror_rows & (found < 0))):
                found[rows] = of_mirror(batch[rows])
        return slots

    @cached_property
    def _runs(self) -> tuple[int, NDArray[np.int64], NDArray[np.int64]]:
        """How many shapes there are, and the places and digits of those that have a run, in the order of their runs."""
        shapes = list_shapes(room_of(self.root), self._most, self.geometry.stride)
        places = np.flatnonzero((shapes.digits <= shapes.mirrors) | (not self.is_folded))
        places = places[np.argsort(shapes.discs[places].astype(np.uint8), kind="stable")]
        return len(shapes.digits), places, shapes.digits[places]

    @cached_property
    def _shapes(self) -> list[NDArray[np.int64]]:
        """The digits of the shapes that have a run, by how many discs they add to the root."""
        return np.split(self._runs[2], np.cumsum(_shape_counts(self.root)[: self._most]))

    @cached_property
    def _array_finders(self) -> tuple[_Finder, _Finder]:
        return self._finders(for_arrays=True)

    @cached_property
    def _int_finders(self) -> tuple[_Finder, _Finder]:
        return self._finders(for_arrays=False)

    def _finders(self, for_arrays: bool) -> tuple[_Finder, _Finder]:
        shape_count, places, _ = self._runs
        runs = np.repeat([count_colourings(added) for added in range(self._most + 1)], list(map(len, self._shapes)))
        starts = np.full(shape_count + 1, NOWHERE, np.int32)
        starts[places + 1] = np.cumsum(runs) - runs
        finder = partial(slot_finder, self.root, self._most, starts, rank_tables(self._most), for_arrays=for_arrays)
        return finder(mirrored=False), finder(mirrored=True)


def deepest_book(root: Position) -> int:
    """The greatest depth of a book under this root."""
    return root.ply - 1 + sum(size <= MOST_SLOTS for size in _sizes(root))


def check_depth(root: Position, depth: int) -> None:
    """Refuses a depth that no book under this root can have."""
    deepest = deepest_book(root)
    if not root.ply <= depth <= deepest:
        counting = f", as it counts the {root.ply} discs of the root" if root.ply else ""
        cause = f"the depth must be from {root.ply} to {deepest}{counting}, not {depth}"
        if deepest < depth <= root.geometry.cell_count:
            cause += f": that book would have {_sizes(root)[depth - root.ply]:,} slots, and the most is {MOST_SLOTS:,}"
        raise InputError(cause)


def _is_lower(column: Any, other: Any) -> Any:
    """Whether one column of a code holds fewer discs than another: whether its highest bit, the marker, is lower."""
    return column < (other & ~column)


def _shape_counts(root: Position) -> NDArray[np.int64]:
    """How many shapes have a run, by how many discs they add to the root."""
    return (count_mirror_pairs if root == root.mirror() else count_shapes)(room_of(root))


def _sizes(root: Position) -> list[int]:
    """How many slots a book has, by how many discs it adds to the root."""
    return list(accumulate(int(count) * count_colourings(added) for added, count in enumerate(_shape_counts(root))))
