"""The transposition table: proven bounds, which threads share without locks.

An entry is one 64-bit word, and eight of them fill a bucket, which is one cache line.

    bits 15-63   the position's whole key, so that a hit is never false
    bits 10-14   the log of the work that the entry saves; a full bucket gives up its cheapest
    bits  5-9    a lower bound on the mover's score
    bits  0-4    a lower bound on the opponent's score

A word is written whole and says only what was proven. A race between threads can lose an entry, but not falsify one.
"""

from typing import NamedTuple

from c4solver.bitboard import Bitboards, Bits
from c4solver.geometry import STANDARD
from c4solver.kernel.compiler import inline
from c4solver.kernel.intrinsics import (
    LANES,
    Pointer,
    advance,
    bit_length,
    lane_numbers,
    least,
    load,
    load_lanes,
    lowest_bit,
    nonzero_lanes,
    store,
)

UNBOUNDED = 32

_FIELD_BITS = 5
_FIELD = (1 << _FIELD_BITS) - 1
_WORK_SHIFT, _KEY_SHIFT = 2 * _FIELD_BITS, 3 * _FIELD_BITS
_KEY = (1 << STANDARD.key_bits) - 1
_BIAS = 16
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - (1 << 64)


class Table(NamedTuple):
    entries: Pointer
    buckets: int


@inline
def bucket_of(table: Table, key: int) -> Pointer:
    fraction = ((key * _GOLDEN_RATIO) >> 33) & 0x7FFFFFFF
    return advance(table.entries, ((fraction * table.buckets) >> 31) * LANES)


@inline
def _pack(bound: int) -> int:
    """A lower bound in five bits. One that does not fit is weakened: to 15, or to 0, which stands for none."""
    return min(max(bound + _BIAS, 0), _FIELD)


@inline
def _unpack(field: Bits) -> Bits:
    bound: Bits = field - _BIAS - (UNBOUNDED - _BIAS) * (field == 0)
    return bound


@inline
def _bounds(entry: Bits) -> tuple[Bits, Bits]:
    return _unpack((entry >> _FIELD_BITS) & _FIELD), -_unpack(entry & _FIELD)


@inline
def _find(bucket: Pointer, key: int) -> tuple[int, int]:
    """The key's slot and entry, or an entry of 0."""
    slot = lowest_bit(nonzero_lanes(load_lanes(bucket) >> _KEY_SHIFT == key)) & (LANES - 1)
    entry = load(advance(bucket, slot))  # Only this read is atomic, so the key is checked on it.
    return slot, entry if (entry >> _KEY_SHIFT) & _KEY == key else 0


@inline
def recall(table: Table, key: int) -> tuple[int, int]:
    """The lowest and highest score that the position can have, as far as the table knows."""
    return _bounds(_find(bucket_of(table, key), key)[1])


@inline
def remember(table: Table, key: int, low: int, high: int, nodes: int) -> None:
    bucket = bucket_of(table, key)
    slot, old = _find(bucket, key)
    if not old:
        slot = least(((load_lanes(bucket) >> _WORK_SHIFT) & _FIELD) * LANES + lane_numbers()) & (LANES - 1)
    work = max(min(bit_length(nodes), _FIELD), (old >> _WORK_SHIFT) & _FIELD)
    mover = max(_pack(low), (old >> _FIELD_BITS) & _FIELD)
    opponent = max(_pack(-high), old & _FIELD)
    store(advance(bucket, slot), (key << _KEY_SHIFT) | (work << _WORK_SHIFT) | (mover << _FIELD_BITS) | opponent)


def contents(entries: Bitboards) -> tuple[Bitboards, Bitboards, Bitboards]:
    """The key and the lowest and highest score of each position in a table."""
    used = entries[entries != 0]
    return (used >> _KEY_SHIFT) & _KEY, *_bounds(used)
