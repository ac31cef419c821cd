"""Numbers the boards above a root. A book stores a value under each number and no keys; a shard is a range of them.

A board's *shape* is how many discs each column holds above the root, and its *colouring* is which of those n discs are
the mover's. There are always n // 2 of these, so each shape owns a run of C(n, n // 2) slots:

    slot = start of the shape's run + rank of the colouring

Every board has a slot to itself, whether a game can reach it or not, so a hit is never false. Under a symmetric root,
only one of two mirrored shapes has a run; a board of the other shape is found through its mirror.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4book.book.colourings import RankTables, colourings_at, count_colourings, rank_tables
from c4book.book.shapes import count_mirror_pairs, count_shapes, list_shapes
from c4book.book.slot_tables import GroupTables, group_tables, groups_of
from c4solver import InputError, Position
from c4solver.bitboard import Bitboards, Bits

MOST_SLOTS = 1_000_000_000

_NOWHERE = -(1 << 31)  # negative even when the greatest rank is added
_LISTED_AT_ONCE, _FOUND_AT_ONCE = 1 << 16, 1 << 13

Slots = NDArray[np.int64]


class _Finder(NamedTuple):
    """What it takes to find the slots of boards as they are, or else those of their mirrors."""

    root: Position
    groups: list[GroupTables]
    starts: Any
    """Where each shape's run starts, by its number from 1."""
    ranks: RankTables
    count_bits: Callable[[Any], Any]

    def slot(self, code: Bits, parts: list[Bits]) -> Bits:
        """Negative if there is none. `parts` are the bits of the code's groups of columns."""
        root, groups, starts, (low_bits, low_ranks, rows, high_ranks), count_bits = self
        shape: Any = 1
        added: Any = 0
        colouring: Any = 0
        for group, counts, colours, passed_rows, passed in groups:
            bits = parts[group]
            count = counts[bits]
            shape += passed[passed_rows[bits] + added]
            colouring = (colouring << count) | colours[bits]
            added += count
        inside = (shape < len(starts)) & (count_bits(colouring) == added >> 1)
        if root.discs:
            seen, odd = code & root.discs, added & 1
            inside &= ((seen == _movers_discs(root, 0)) > odd) | ((seen == _movers_discs(root, 1)) & (odd == 1))
        colouring *= inside
        low = colouring & ((1 << low_bits) - 1)
        slot: Bits = starts[shape * inside] + low_ranks[low] + high_ranks[rows[low] + (colouring >> low_bits)]
        return slot

    def for_one_board(self) -> "_Finder":
        low_bits, *tables = self.ranks
        ranks = RankTables(low_bits, *map(memoryview, tables))  # type: ignore[arg-type]
        return _Finder(self.root, [group.as_views() for group in self.groups], self.starts.data, ranks, int.bit_count)


class BoardIndex:
    """The slots of all boards with up to `depth` discs that hold the discs of `root`. Tables are made on use."""

    def __init__(self, root: Position, depth: int) -> None:
        check_depth(root, depth)
        self.root, self.depth, self.geometry = root, depth, root.geometry
        self.is_folded = root == root.mirror()
        self._most = depth - root.ply
        self._ply_starts = [0, *_sizes(root)[: self._most + 1]]
        self._groups = [(group.shift, group.mask) for group in groups_of(root.geometry)]
        self.size = self._ply_starts[-1]

    def span(self, ply: int) -> range:
        """The slots of one ply."""
        return range(self._ply_starts[ply - self.root.ply], self._ply_starts[ply - self.root.ply + 1])

    def slot(self, code: int) -> int:
        """A slot of an encoded board or of its mirror; negative if neither has one."""
        parts = [(code >> shift) & mask for shift, mask in self._groups]
        mirrored, own = self._one_board_finders
        slot = mirrored.slot(code, parts)
        return slot if slot >= 0 else own.slot(code, parts)

    def slots(self, codes: Bitboards) -> Slots:
        """`slot` for each of a flat array of numbers."""
        # A key is the board whose last column is the lower, and a shape has a run if its first is. So mirrors go first.
        return self._find(codes, self._mirrored_finder, self._own_finder)

    def own_slots(self, codes: Bitboards) -> Slots:
        """The slots of these boards as they are."""
        return self._find(codes, self._own_finder)

    def mirror_slots(self, codes: Bitboards) -> Slots:
        """The slots of these boards' mirrors."""
        return self._find(codes, self._mirrored_finder)

    def boards(self, ply: int) -> Iterator[tuple[slice, Bitboards]]:
        """A ply's slots in short runs, each with the encoded boards that they stand for."""
        span = self.span(ply)
        for first in range(0, len(span), _LISTED_AT_ONCE):
            run = span[first : first + _LISTED_AT_ONCE]
            yield slice(run.start, run.stop), self.boards_at(ply, range(first, first + len(run)))

    def boards_at(self, ply: int, numbers: range) -> Bitboards:
        """The encoded boards that have these numbers, counted from the start of their ply."""
        added, blocks = ply - self.root.ply, [np.zeros(0, self.geometry.dtype)]
        run = count_colourings(added)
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
        codes = np.full((len(shapes), len(colourings)), _movers_discs(self.root, added), geometry.dtype)
        counts = np.unravel_index(shapes[:, None], (geometry.stride,) * geometry.width)
        later = np.full_like(counts[0], added)
        for column, (floor, count) in enumerate(zip(_floors(self.root), counts, strict=True)):
            later -= count
            marker = 1 << count
            bits = ((colourings >> later) & (marker - 1)) | marker
            codes |= bits.astype(geometry.dtype, copy=False) << (geometry.stride * column + floor)
        return codes.ravel()

    def _find(self, codes: Bitboards, finder: _Finder, fallback: _Finder | None = None) -> Slots:
        slots = np.empty(len(codes), np.int64)
        for start in range(0, len(codes), _FOUND_AT_ONCE):
            batch = codes[start : start + _FOUND_AT_ONCE]
            parts = [((batch >> shift) & mask).astype(np.int64, copy=False) for shift, mask in self._groups]
            found = finder.slot(batch, parts)
            if fallback and len(others := np.flatnonzero(found < 0)):
                found[others] = fallback.slot(batch[others], [part[others] for part in parts])
            found[batch >> self.geometry.key_bits != 0] = _NOWHERE
            slots[start : start + len(batch)] = found
        return slots

    @cached_property
    def _runs(self) -> tuple[int, NDArray[np.int64], NDArray[np.int64]]:
        """How many shapes there are, and the places and digits of those that have a run, in the order of their runs."""
        shapes = list_shapes(_room(self.root), self._most, self.geometry.stride)
        places = np.flatnonzero((shapes.digits <= shapes.mirrors) | (not self.is_folded))
        places = places[np.argsort(shapes.discs[places].astype(np.uint8), kind="stable")]
        return len(shapes.digits), places, shapes.digits[places]

    @cached_property
    def _shapes(self) -> list[NDArray[np.int64]]:
        """The digits of the shapes that have a run, by how many discs they add to the root."""
        return np.split(self._runs[2], np.cumsum(_shape_counts(self.root)[: self._most]))

    @cached_property
    def _own_finder(self) -> _Finder:
        shape_count, places, _ = self._runs
        runs = np.repeat([count_colourings(added) for added in range(self._most + 1)], list(map(len, self._shapes)))
        starts = np.full(shape_count + 1, _NOWHERE, np.int32)
        starts[places + 1] = np.cumsum(runs) - runs
        groups = group_tables(self.geometry, _floors(self.root), self._most, mirrored=False)
        return _Finder(self.root, groups, starts, rank_tables(self._most), np.bitwise_count)

    @cached_property
    def _mirrored_finder(self) -> _Finder:
        groups = group_tables(self.geometry, _floors(self.root), self._most, mirrored=True)
        return self._own_finder._replace(root=self.root.mirror(), groups=groups)

    @cached_property
    def _one_board_finders(self) -> tuple[_Finder, _Finder]:
        return self._mirrored_finder.for_one_board(), self._own_finder.for_one_board()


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


def _movers_discs(root: Position, added: int) -> int:
    """Those of the root's discs that belong to the side to move, after this many more."""
    return root.opponent if added % 2 else root.mover


def _floors(root: Position) -> list[int]:
    return [(root.discs & root.geometry.column_cells(column)).bit_count() for column in root.geometry.columns]


def _room(root: Position) -> list[int]:
    return [root.geometry.height - floor for floor in _floors(root)]


def _shape_counts(root: Position) -> NDArray[np.int64]:
    """How many shapes have a run, by how many discs they add to the root."""
    return (count_mirror_pairs if root == root.mirror() else count_shapes)(_room(root))


def _sizes(root: Position) -> list[int]:
    """How many slots a book has, by how many discs it adds to the root."""
    return list(accumulate(int(count) * count_colourings(added) for added, count in enumerate(_shape_counts(root))))
