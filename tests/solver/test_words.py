"""The kernels' wide integers against Python's own."""

import random

import numba
import numpy as np
import pytest

from c4solver import Geometry
from c4solver.kernel.arrays import bitboard_at, pack, packed_zeros, set_bitboard, unpack
from c4solver.kernel.compiler import inline
from c4solver.kernel.intrinsics import bit_length, count, lane, lowest_bit
from c4solver.kernel.search import column_lanes


def results(x, y, n):
    return x & y, x | y, x ^ y, x + y, x - y, ~x, -x, x - 1, x << n, x >> n, x * (x < y), x * (x == y), x * (x != 0)


inline(results)


@numba.njit
def apply(geometry, pairs, distance, alone, in_lanes):
    x, y = bitboard_at(geometry, pairs, 0), bitboard_at(geometry, pairs, 1)
    for index, result in enumerate(results(x, y, distance)):
        set_bitboard(alone, index, result)
    for index, result in enumerate(results(x | (column_lanes(geometry) & 0), y, distance)):
        set_bitboard(in_lanes, index, lane(result, geometry.width - 1))
    return count(x), lowest_bit(x), bit_length(x), bool(x)


@pytest.mark.parametrize(("board", "bits"), [("8x7", 64), ("10x6", 128)])
def test_operators_act_as_on_ints_cut_to_the_width(board, bits):
    geometry, chance = Geometry.of(board), random.Random(0)
    edges = [edge % (1 << bits) for edge in (0, 1, -1, 1 << 63, (1 << 64) - 1, 1 << 64, 1 << 127)]
    numbers = edges + [chance.getrandbits(bits) for _ in range(10)]
    alone, in_lanes = packed_zeros(geometry, 13), packed_zeros(geometry, 13)
    for x in numbers:
        for y in numbers:
            distance = chance.choice([0, 63, bits // 2, bits - 1, chance.randrange(bits)])
            counts = apply(geometry, pack(geometry, np.array([x, y], object)), distance, alone, in_lanes)
            expected = [result % (1 << bits) for result in results(x, y, distance)]
            assert unpack(geometry, alone).tolist() == unpack(geometry, in_lanes).tolist() == expected
            assert counts == (x.bit_count(), (x & -x).bit_length() - 1 if x else bits, x.bit_length(), bool(x))
