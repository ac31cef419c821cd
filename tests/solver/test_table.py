import random
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from c4solver import STANDARD, Geometry, Solver
from c4solver.kernel.arrays import aligned_zeros, bitboard_at, pack, packed_zeros, set_bitboard, unpack
from c4solver.kernel.table import UNBOUNDED, entry_at, recall, remember, smallest_table, table_in

NOTHING = (-UNBOUNDED, UNBOUNDED)
KEY = 0x1_2345_6789_ABCD
# Keys that fit an entry, and those that overflow a narrow and a wide one by the most.
BOARDS = [Geometry.of(board) for board in ("7x6", "8x7", "9x13")]


@numba.njit(nogil=True)
def _put(geometry, entries, keys, low, high, nodes):
    for row in range(len(keys)):
        remember(table_in(geometry, entries), bitboard_at(geometry, keys, row), low, high, nodes)


@numba.njit(nogil=True)
def _get(geometry, entries, keys):
    return [recall(table_in(geometry, entries), bitboard_at(geometry, keys, row)) for row in range(len(keys))]


@numba.njit
def _list(geometry, entries, keys):
    for place in range(len(keys)):
        set_bitboard(keys, place, entry_at(table_in(geometry, entries), place)[0])


class Table:
    def __init__(self, geometry=STANDARD, extra_buckets=0):
        self.geometry, self.entries = geometry, aligned_zeros(smallest_table(geometry) // 8 + 8 * extra_buckets, "i8")

    def put(self, keys, low, high, nodes=1):
        _put(self.geometry, self.entries, pack(self.geometry, np.array(keys, self.geometry.dtype)), low, high, nodes)

    def get(self, keys):
        return _get(self.geometry, self.entries, pack(self.geometry, np.array(keys, self.geometry.dtype)))

    def keys(self):
        keys = packed_zeros(self.geometry, len(self.entries) // packed_zeros(self.geometry, 1).size)
        _list(self.geometry, self.entries, keys)
        return sorted(unpack(self.geometry, keys[keys.any(axis=1)]).tolist())


@pytest.fixture
def bucket():
    """A table in which all keys collide."""
    return Table()


@pytest.mark.parametrize("geometry", BOARDS, ids=str)
@pytest.mark.parametrize("extra_buckets", [0, 777])
def test_a_key_that_differs_in_any_bits_misses(geometry, extra_buckets):
    table, bits = Table(geometry, extra_buckets), geometry.key_bits
    key = random.Random(0).getrandbits(bits) | 1
    table.put([key], 3, 5)
    assert (table.get([key]), table.keys()) == ([(3, 5)], [key])
    assert set(table.get([key ^ (1 << bit) for bit in range(bits)])) == {NOTHING}
    assert set(table.get([key ^ (top << (bits - 17)) for top in range(1, 1 << 17)])) == {NOTHING}


def test_threads_that_fight_over_wide_entries_never_make_a_false_one():
    geometry, chance = Geometry.of("10x6"), random.Random(0)
    table, lows = Table(geometry), [chance.getrandbits(45) for _ in range(12)]
    # An entry that was torn between its two words would read as one of the keys that mix these halves.
    keys = [(high << 45) | low for high, low in enumerate(lows, 1)]
    mixed = [(high << 45) | low for high in range(1, 13) for low in lows if (high << 45) | low not in keys]

    def fight(number):
        found = set()
        for _ in range(10):
            table.put(keys[number::4] * 5_000, number, number)
            found |= set(table.get(mixed * 20))
        return found

    fight(0)
    with ThreadPoolExecutor(4) as pool:
        assert set().union(*pool.map(fight, range(4))) == {NOTHING}
    assert set(table.keys()) < set(keys)


def test_bounds_add_up_in_one_entry(bucket):
    for low, high in [(-2, UNBOUNDED), (-UNBOUNDED, 4), (-5, 9)]:
        bucket.put([KEY], low, high)
    assert (bucket.keys(), bucket.get([KEY])) == ([KEY], [(-2, 4)])


@pytest.mark.parametrize(("geometry", "kept"), list(zip(BOARDS, (15, 31, 63), strict=True)), ids=str)
def test_a_bound_may_be_weakened_but_never_tightened(geometry, kept):
    for score in range(-geometry.max_score, geometry.max_score + 1):
        table = Table(geometry)
        table.put([KEY], score, score)
        [(low, high)] = table.get([KEY])
        assert low == high == score if abs(score) <= kept else low <= score <= high


def test_a_full_bucket_gives_up_its_cheapest_entry(bucket):
    for key, nodes in enumerate([900, 80, 70_000, 3, 500, 1 << 40, 40, 20, 10], 1):
        bucket.put([key], 0, 0, nodes)
    assert bucket.keys() == [1, 2, 3, 5, 6, 7, 8, 9]


def test_a_new_entry_inherits_nothing_from_the_one_that_it_replaces(bucket):
    bucket.put(range(1, 9), 2, 2)
    bucket.put([KEY], -4, 7)
    assert bucket.get([KEY]) == [(-4, 7)]


def test_a_cheap_new_bound_leaves_a_costly_entry_costly(bucket):
    for key, nodes in [(KEY, 1000), (KEY, 1), *((other, 10) for other in range(1, 9))]:
        bucket.put([key], 0, 0, nodes)
    assert bucket.get([KEY]) == [(0, 0)]


def test_keys_spread_over_a_table_of_any_size_and_stay_inside():
    table = Table(extra_buckets=999)
    block, table.entries = table.entries, table.entries[8:-8]
    table.put(np.random.default_rng(0).integers(1, 1 << STANDARD.key_bits, 50_000), 0, 0)
    assert block[8:-8].all()
    assert not block[:8].any()
    assert not block[-8:].any()


def test_the_default_table_fits_the_memory_that_is_left(monkeypatch):
    monkeypatch.setattr("c4solver.solver.available_memory", lambda: 100 << 20)
    assert Solver().memory == 25 << 20
