"""A perfect hash of the boards above a root, which lets a book store values without keys.

A board's *shape* is how many discs each column holds above the root, and its *colouring* is which of those n discs are
the mover's. There are always n // 2 of these, so each shape owns a run of C(n, n // 2) slots:

    slot = start of the shape's run + rank of the colouring

Every board has a slot to itself, whether a game can reach it or not, so a hit is never false. Under a symmetric root,
only one of two mirrored shapes has a run; a board of the other shape is found through its mirror.
"""

from collections.abc import Iterator
from functools import cache, cached_property, reduce
from math import comb
from typing import Any, NamedTuple

import numpy as np

from c4solver import Position, bitboard
from c4solver.bitboard import Bitboards, Bits
from c4solver.geometry import STANDARD

_MAX_ADDED = 16  # discs above the root

# A shape is a number with one digit for each column, column 1 first.
_DIGITS = (STANDARD.height + 1,) * STANDARD.width
_SHAPES = (STANDARD.height + 1) ** STANDARD.width
# Boards are read two columns at a time, through tables.
_PAIR_BITS = 2 * STANDARD.stride
_PAIR = (1 << _PAIR_BITS) - 1
# Negative even when the greatest slot is added.
_NOWHERE = -(1 << 30)
_BATCH = 1 << 16


class _Tables(NamedTuple):
    """Arrays to look up arrays of boards, or memoryviews of them, which are faster for one board."""

    pairs: list[tuple[Any, Any, Any]]  # by the bits of two columns: their shape, disc count and colouring
    starts: Any  # by shape
    ranks: Any  # by colouring, behind a leading 1 that gives its length


class Index:
    """The slots of all boards with up to `depth` discs that hold the discs of `root`."""

    def __init__(self, root: Position, depth: int) -> None:
        self.root, self.depth = root, depth
        self._floors = [(root.discs & STANDARD.column_cells(column)).bit_count() for column in STANDARD.columns]
        self._shapes = _shapes(self._floors, depth - root.ply, fold=root == root.mirror())
        self._ply_starts = [0]
        starts = np.full(_SHAPES, _NOWHERE, np.int32)
        ranks = np.full(2 << (depth - root.ply), _NOWHERE, np.int32)
        for added, shapes in enumerate(self._shapes):
            run = comb(added, added // 2)
            starts[shapes] = self.size + run * np.arange(len(shapes))
            ranks[(1 << added) | all_colourings(added)] = np.arange(run)
            self._ply_starts.append(self.size + run * len(shapes))
        self._arrays = _Tables(_pair_tables(self._floors), starts, ranks)

    @property
    def size(self) -> int:
        return self._ply_starts[-1]

    def span(self, ply: int) -> range:
        """The slots of one ply."""
        return range(self._ply_starts[ply - self.root.ply], self._ply_starts[ply - self.root.ply + 1])

    def slot(self, code: int) -> int:
        """The slot of an encoded board or else of its mirror; negative if neither has one."""
        slot = self._slot(code, self._views)
        return slot if slot >= 0 else self._slot(bitboard.mirror(STANDARD, code), self._views)

    def has_own_slot(self, code: int) -> bool:
        return self._slot(code, self._views) >= 0

    def slots(self, codes: Bitboards) -> Bitboards:
        """`slot` for each of a flat array of encoded boards."""
        slots = np.empty(len(codes), np.int64)
        for start in range(0, len(codes), _BATCH // 4):
            batch = codes[start : start + _BATCH // 4]
            found = self.own_slots(batch)
            others = np.flatnonzero((found < 0) & (batch >> STANDARD.key_bits == 0))
            found[others] = self.own_slots(bitboard.mirror(STANDARD, batch[others]))
            slots[start : start + len(batch)] = found
        return slots

    def own_slots(self, codes: Bitboards) -> Bitboards:
        """The slots of these boards as they are, without trying their mirrors."""
        return self._slot(codes, self._arrays)

    def boards(self, ply: int) -> Iterator[tuple[slice, Bitboards]]:
        """The inverse of the hash: runs of a ply's slots, each with the encoded boards that they stand for."""
        added = ply - self.root.ply
        shapes, colourings, start = self._shapes[added], all_colourings(added), self.span(ply).start
        step = max(_BATCH // len(colourings), 1)
        for first in range(0, len(shapes), step):
            counts = np.unravel_index(shapes[first : first + step, None], _DIGITS)
            codes = np.full((len(counts[0]), len(colourings)), self.root.opponent if added % 2 else self.root.mover)
            later = np.full_like(counts[0], added)
            for index, (floor, count) in enumerate(zip(self._floors, counts, strict=True)):
                later -= count
                marker = 1 << count
                codes |= (((colourings >> later) & (marker - 1)) | marker) << (STANDARD.stride * index + floor)
            yield slice(start, start + codes.size), codes.ravel()
            start += codes.size

    def _slot(self, code: Bits, tables: _Tables) -> Bits:
        rest, shape, colouring = code, 0, 1
        for shapes, counts, colours in tables.pairs:
            pair = rest & _PAIR
            rest = rest >> _PAIR_BITS
            shape = shape + shapes[pair]
            colouring = (colouring << counts[pair]) | colours[pair]
        inside = (rest == 0) & (shape < _SHAPES) & (colouring < len(tables.ranks))
        if self.root.discs:
            # The base of a shape is odd, so it is odd just when its digit sum is, and the root's colours are swapped.
            inside &= (code & self.root.discs) == self.root.mover ^ (self.root.discs * (shape & 1))
        slot: Bits = tables.starts[shape * inside] + tables.ranks[colouring * inside]
        return slot

    @cached_property
    def _views(self) -> _Tables:
        pairs, starts, ranks = self._arrays
        return _Tables(
            [(shapes.data, counts.data, bits.data) for shapes, counts, bits in pairs], starts.data, ranks.data
        )


def deepest_book(root_ply: int) -> int:
    """The greatest depth of a book whose root has this many discs."""
    return min(root_ply + _MAX_ADDED, STANDARD.cell_count)


@cache
def all_colourings(added: int) -> Bitboards:
    """In ascending order, each way to give the mover half of this many discs."""
    return np.flatnonzero(np.bitwise_count(np.arange(1 << added)) == added // 2)


def _shapes(floors: list[int], most: int, fold: bool) -> list[Bitboards]:
    """For each number of discs up to `most`, the shapes that have a run of slots, in ascending order."""
    digits = np.arange(STANDARD.height + 1, dtype=np.uint8)
    totals = reduce(
        np.add.outer, [np.where(digits <= STANDARD.height - floor, digits, most + 1) for floor in floors]
    ).ravel()
    shapes = np.flatnonzero(totals <= most)
    if fold:
        shapes = shapes[shapes <= np.ravel_multi_index(np.unravel_index(shapes, _DIGITS), _DIGITS, order="F")]
    totals = totals[shapes]
    return [shapes[totals == added] for added in range(most + 1)]


def _pair_tables(floors: list[int]) -> list[tuple[Bitboards, Bitboards, Bitboards]]:
    """What any two columns add to a shape and a colouring. Impossible columns push the shape out of range."""
    bits = np.arange(STANDARD.first_key_column + 1)
    heights = np.array([int(column).bit_length() - 1 for column in bits])
    columns = []
    for index, floor in enumerate(floors):
        counts = np.maximum(heights - floor, 0)
        shapes = np.where(heights >= floor, counts * (STANDARD.height + 1) ** (STANDARD.width - 1 - index), _SHAPES)
        columns.append((shapes, counts, (bits >> floor) & ((1 << counts) - 1)))
    columns.append((_SHAPES * (bits > 0), 0 * bits, 0 * bits))  # the last column's partner, which must be blank
    return [
        (
            (shapes + next_shapes[:, None]).ravel(),
            (counts + next_counts[:, None]).ravel(),
            ((colours << next_counts[:, None]) | next_colours[:, None]).ravel(),
        )
        for (shapes, counts, colours), (next_shapes, next_counts, next_colours) in zip(
            columns[::2], columns[1::2], strict=True
        )
    ]
