"""The transposition table: proven bounds, which threads share without locks.

An entry is as wide as a bitboard, 64 or 128 bits, and a bucket of them fills a cache line. From its top bit down:

    the tag      as many of the key's low bits as fit: on 7x6, all 49
    5 bits       the log of the work that the entry saves; a full bucket gives up its cheapest
    5 to 7 bits  a lower bound on the mover's score
    5 to 7 bits  a lower bound on the opponent's score

A key's bucket is a hash of its tag, plus the rest of the key as a number. There are more buckets than such numbers, so
the tag and the bucket together give the whole key, and a hit is never false.

An entry is written whole and says only what was proven. A race between threads can lose one, but not falsify it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver.geometry import Cells, Geometry
from c4solver.kernel.compiler import inline
from c4solver.kernel.constants import constant
from c4solver.kernel.intrinsics import (
    CACHE_LINE,
    WORDS_PER_LINE,
    Pointer,
    advance,
    as_int,
    bit_length,
    lane_numbers,
    least,
    load_line,
    load_words,
    lowest_bit,
    nonzero_lanes,
    pointer_to,
    scatter,
    store_words,
)
from c4solver.kernel.words import LIMB_BITS, limbs_for

UNBOUNDED = 64

_WORK_BITS = 5
_MOST_WORK = (1 << _WORK_BITS) - 1


class Table(NamedTuple):
    geometry: Geometry
    entries: Pointer
    buckets: int


class _Layout(NamedTuple):
    bound_bits: int
    tag_bits: int
    slots: int  # in a bucket


def _layout(geometry: Geometry) -> _Layout:
    limbs = limbs_for(geometry.key_bits)
    bound_bits = 7 if limbs > 1 else 6 if geometry.key_bits > 49 else 5
    return _Layout(bound_bits, limbs * LIMB_BITS - _WORK_BITS - 2 * bound_bits, WORDS_PER_LINE // limbs)


def smallest_table(geometry: Geometry) -> int:
    """The bytes that it takes for the buckets to stand for what the tags leave out. That is at most 32 MB."""
    return CACHE_LINE << max(geometry.key_bits - _layout(geometry).tag_bits, 0)


@constant
def _bound_bits(geometry: Geometry) -> int:
    return _layout(geometry).bound_bits


@constant
def _tag_bits(geometry: Geometry) -> int:
    return _layout(geometry).tag_bits


@constant
def _tag_cells(geometry: Geometry) -> Cells:
    return (1 << _layout(geometry).tag_bits) - 1


@constant
def slots_per_bucket(geometry: Geometry) -> int:
    return _layout(geometry).slots


@inline
def table_in(geometry: Geometry, words: NDArray[np.int64]) -> Table:
    return Table(geometry, pointer_to(words), len(words) // WORDS_PER_LINE)


@inline
def _tag(geometry: Geometry, key: int) -> int:
    return key & _tag_cells(geometry) if geometry.key_bits > _tag_bits(geometry) else key


@inline
def _tag_shift(geometry: Geometry) -> int:
    return _WORK_BITS + 2 * _bound_bits(geometry)


@inline
def bucket_of(table: Table, key: int) -> Pointer:
    geometry = table.geometry
    number = scatter(_tag(geometry, key), table.buckets)
    if geometry.key_bits > _tag_bits(geometry):
        number += as_int(key >> _tag_bits(geometry))
        if number >= table.buckets:
            number %= table.buckets
    return advance(table.entries, number * WORDS_PER_LINE)


@inline
def _pack(bound: int, bits: int) -> int:
    """A lower bound as a field. One that does not fit is weakened: to the highest that does, or to 0 for none."""
    return min(max(bound + (1 << (bits - 1)), 0), (1 << bits) - 1)


@inline
def _unpack(field: int, bits: int) -> int:
    return field - (1 << (bits - 1)) if field else -UNBOUNDED


@inline
def _fields(geometry: Geometry, entry: int) -> tuple[int, int, int]:
    """The work, and the mover's and the opponent's bound as they are packed."""
    bits, word = _bound_bits(geometry), as_int(entry)
    bound = (1 << bits) - 1
    return (word >> (2 * bits)) & _MOST_WORK, (word >> bits) & bound, word & bound


@inline
def _bounds(geometry: Geometry, entry: int) -> tuple[int, int]:
    _, mover, opponent = _fields(geometry, entry)
    return _unpack(mover, _bound_bits(geometry)), -_unpack(opponent, _bound_bits(geometry))


@inline
def _find(geometry: Geometry, bucket: Pointer, key: int) -> tuple[int, int]:
    """The key's slot and entry, or an entry of 0."""
    tag, shift = _tag(geometry, key), _tag_shift(geometry)
    slot = lowest_bit(nonzero_lanes((load_line(bucket, key) >> shift) == tag)) & (slots_per_bucket(geometry) - 1)
    entry = load_words(bucket, slot, key)  # Only this read is atomic, so the tag is checked on it.
    return slot, entry * ((entry >> shift) == tag)


@inline
def recall(table: Table, key: int) -> tuple[int, int]:
    """The lowest and highest score that the position can have, as far as the table knows."""
    return _bounds(table.geometry, _find(table.geometry, bucket_of(table, key), key)[1])


@inline
def remember(table: Table, key: int, low: int, high: int, nodes: int) -> None:
    geometry, bucket, bits = table.geometry, bucket_of(table, key), _bound_bits(table.geometry)
    slot, old = _find(geometry, bucket, key)
    if not old:
        works = (load_line(bucket, key) >> (2 * bits)) & _MOST_WORK
        slot = least((works << 3) | lane_numbers(works)) & 7
    work, mover, opponent = _fields(geometry, old)
    work = max(min(bit_length(nodes), _MOST_WORK), work)
    fields = (work << (2 * bits)) | (max(_pack(low, bits), mover) << bits) | max(_pack(-high, bits), opponent)
    store_words(bucket, slot, (_tag(geometry, key) << _tag_shift(geometry)) | fields)


@inline
def entry_at(table: Table, place: int) -> tuple[int, int, int]:
    """The key and the bounds in one of all the table's slots. The key of an unused slot is 0."""
    geometry = table.geometry
    entry = load_words(table.entries, place, geometry.no_cells)
    tag = entry >> _tag_shift(geometry)
    rest = (place // slots_per_bucket(geometry) - scatter(tag, table.buckets)) % table.buckets
    low, high = _bounds(geometry, entry)
    return (tag | ((geometry.no_cells | rest) << _tag_bits(geometry))) * (tag != 0), low, high
