"""The kernels that only training uses: what a search costs, what a table holds, what a network sees and says."""

import numpy as np
from numpy.typing import NDArray

from c4solver import features
from c4solver.bitboard import choices
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import PACKED, Packed, bitboard_at, set_bitboard
from c4solver.kernel.compiler import entry_point
from c4solver.kernel.intrinsics import WORDS_PER_LINE, as_int, lane, nonzero_lanes, ordinary, pointer_to
from c4solver.kernel.narrowing import ENGINE, narrow_kernel
from c4solver.kernel.ordering import learned_promise
from c4solver.kernel.search import column_lanes
from c4solver.kernel.sets import GROUP, next_group, set_keeper, size_of
from c4solver.kernel.table import entry_at, table_in
from c4solver.kernel.team import Team, set_node_limit
from c4solver.network import LARGE, Weights

_SET_COUNT = LARGE.sets
_keep = set_keeper(_SET_COUNT)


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
        for first in range(0, geometry.width, GROUP):
            sets = _keep(features.of_move(geometry, mover, mover ^ discs, next_group(move, -1 << first)))
            for index in range(first, min(first + GROUP, geometry.width)):
                for number in range(_SET_COUNT):
                    sizes[row, index, number] = size_of(sets, number, index - first)


@entry_point(f"int16[::1], {PACKED}, {PACKED}, int64[::1], int64[:, ::1]", "training")
def judge(
    geometry: Geometry,
    weights: Weights,
    movers: Packed,
    boards: Packed,
    betas: NDArray[np.int64],
    promises: NDArray[np.int64],
) -> None:
    """Fills in, for each position and each column that does not lose at once, what the networks make of the move."""
    for row in range(len(movers)):
        mover, discs = bitboard_at(geometry, movers, row), bitboard_at(geometry, boards, row)
        move = choices(geometry, mover ^ discs, discs) & column_lanes(geometry)
        promise = learned_promise(geometry, pointer_to(weights), mover, discs, move, betas[row], nonzero_lanes(move))
        for index in range(geometry.width):
            promises[row, index] = as_int(lane(promise, index))
