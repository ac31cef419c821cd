"""The kernels that only training uses: what a search costs, what a table holds, and what the network would see."""

import numpy as np
from numpy.typing import NDArray

from c4solver import features
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import PACKED, Packed, bitboard_at, set_bitboard
from c4solver.kernel.compiler import entry_point
from c4solver.kernel.constants import constant, lane_count
from c4solver.kernel.intrinsics import WORDS_PER_LINE, ordinary
from c4solver.kernel.narrowing import ENGINE, narrow_kernel
from c4solver.kernel.search import column_lanes
from c4solver.kernel.table import entry_at, table_in
from c4solver.kernel.team import Team, set_node_limit
from c4solver.kernel.units import size_counter
from c4solver.network import LARGE, Weights

_SET_COUNT = LARGE.sets
_sizes_of, _lanes = size_counter(_SET_COUNT), constant(lane_count)


@entry_point(f"{ENGINE}, {PACKED}, {PACKED}, int64[:, ::1], int64[:, ::1]", "training")
def try_each(
    geometry: Geometry,
    table: NDArray[np.int64],
    weights: Weights,
    plain: bool,
    team: Team,
    movers: Packed,
    boards: Packed,
    tests: NDArray[np.int64],
    found: NDArray[np.int64],
) -> None:
    """For each position and row of beta and node limit, finds the row of low, high and nodes on an empty table.

    The table is as small as the limit allows. On large boards that may give a false hit, which only a guess can bear.
    """
    for row in range(len(tests)):
        mover, discs = bitboard_at(geometry, movers, row), bitboard_at(geometry, boards, row)
        beta, limit = tests[row, 0], tests[row, 1]
        part = table[: (limit // 4 + 1) * WORDS_PER_LINE]
        for slot in range(len(part)):
            part[slot] = 0
        set_node_limit(team, limit)
        found[row, 0], found[row, 1], found[row, 2] = narrow_kernel(
            geometry, part, weights, plain, team, mover, discs, beta - 1, beta, ordinary(True), ordinary(1)
        )


@entry_point(f"int64[::1], {PACKED}, int8[:, ::1]", "training")
def list_entries(geometry: Geometry, table: NDArray[np.int64], keys: Packed, bounds: NDArray[np.int8]) -> None:
    """Fills in the key and the bounds of each of a table's slots."""
    for place in range(len(keys)):
        key, bounds[place, 0], bounds[place, 1] = entry_at(table_in(geometry, table), place)
        set_bitboard(keys, place, key)


@entry_point(f"{PACKED}, {PACKED}, {PACKED}, uint8[:, :, ::1]", "training")
def describe(geometry: Geometry, movers: Packed, boards: Packed, moves: Packed, sizes: NDArray[np.uint8]) -> None:
    """Fills in, for each position and column, the size of each set that describes the move there."""
    for row in range(len(movers)):
        mover, discs = bitboard_at(geometry, movers, row), bitboard_at(geometry, boards, row)
        move = bitboard_at(geometry, moves, row) & column_lanes(geometry)
        counted = _sizes_of(features.of_move(geometry, mover, mover ^ discs, move))
        for index in range(geometry.width):
            for feature in range(_SET_COUNT):
                sizes[row, index, feature] = counted[feature * _lanes(geometry) + index]
