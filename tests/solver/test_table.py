import numba
import numpy as np
import pytest

from c4solver import Solver
from c4solver.engine import Engine
from c4solver.geometry import STANDARD
from c4solver.kernel.intrinsics import pointer_to
from c4solver.kernel.table import UNBOUNDED, Table, contents, recall, remember

NOTHING = (-UNBOUNDED, UNBOUNDED)
KEY = 0x1_2345_6789_ABCD


@numba.njit
def put(entries, key, low, high, nodes):
    remember(Table(pointer_to(entries), len(entries) // 8), key, low, high, nodes)


@numba.njit
def get(entries, key):
    return recall(Table(pointer_to(entries), len(entries) // 8), key)


@pytest.fixture
def bucket():
    """A table in which all keys collide."""
    return Engine(64, np.zeros(0, np.int16)).table


def test_a_key_that_differs_in_any_bit_misses(bucket):
    put(bucket, KEY, 3, 5, 1)
    assert get(bucket, KEY) == (3, 5)
    assert {get(bucket, KEY ^ (1 << bit)) for bit in range(STANDARD.key_bits)} == {NOTHING}


def test_bounds_add_up_in_one_entry(bucket):
    for low, high in [(-2, UNBOUNDED), (-UNBOUNDED, 4), (-5, 9)]:
        put(bucket, KEY, low, high, 1)
    assert [field.tolist() for field in contents(bucket)] == [[KEY], [-2], [4]]


@pytest.mark.parametrize("score", range(-18, 19))
def test_a_bound_may_be_weakened_but_never_tightened(bucket, score):
    put(bucket, KEY, score, score, 1)
    low, high = get(bucket, KEY)
    assert low == high == score if abs(score) <= 15 else low <= score <= high


def test_a_full_bucket_gives_up_its_cheapest_entry(bucket):
    for key, nodes in enumerate([900, 80, 70_000, 3, 500, 1 << 40, 40, 20, 10], 1):
        put(bucket, key, 0, 0, nodes)
    assert sorted(contents(bucket)[0]) == [1, 2, 3, 5, 6, 7, 8, 9]


def test_a_new_entry_inherits_nothing_from_the_one_that_it_replaces(bucket):
    for key in range(1, 9):
        put(bucket, key, 2, 2, 1)
    put(bucket, KEY, -4, 7, 1)
    assert get(bucket, KEY) == (-4, 7)


def test_a_cheap_new_bound_leaves_a_costly_entry_costly(bucket):
    for key, nodes in [(KEY, 1000), (KEY, 1), *((other, 10) for other in range(1, 9))]:
        put(bucket, key, 0, 0, nodes)
    assert get(bucket, KEY) == (0, 0)


def test_keys_spread_over_a_table_of_any_size_and_stay_inside():
    block = Engine(64 * 1000, np.zeros(0, np.int16)).table
    for key in np.random.default_rng(0).integers(1, 1 << STANDARD.key_bits, 50_000):
        put(block[8:-8], key, 0, 0, 1)
    assert block[8:-8].all()
    assert not block[:8].any()
    assert not block[-8:].any()


def test_the_default_table_fits_the_memory_that_is_left(monkeypatch):
    monkeypatch.setattr("c4solver.solver.available_memory", lambda: 100 << 20)
    assert Solver().memory == 25 << 20
