"""The compiled search for an order of moves that leads to a board."""

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import PACKED, Packed, bitboard_at, pack, packed_zeros, set_bitboard
from c4solver.kernel.compiler import entry_point
from c4solver.kernel.intrinsics import scatter

_DEAD_ENDS = 1 << 13


def move_orders(
    geometry: Geometry, movers: Bitboards, discs: Bitboards, root: int, count: int
) -> tuple[NDArray[np.bool_], NDArray[np.uint8]]:
    """Which boards arise from `count` moves on top of the discs `root`, and for each of those a row of columns.

    The mover must have no four. The other side may, if the last move can have made it.
    """
    reached, orders = np.zeros(len(movers), np.bool_), np.zeros((len(movers), count), np.uint8)
    boards, dead_ends = (pack(geometry, movers), pack(geometry, discs)), packed_zeros(geometry, _DEAD_ENDS)
    _take_back.on(geometry)(geometry, *boards, int(root), dead_ends, reached, orders)
    return reached, orders


@entry_point(f"{PACKED}, {PACKED}, bitboard, {PACKED}, boolean[::1], uint8[:, ::1]", "the move finder")
def _take_back(
    geometry: Geometry,
    movers: Packed,
    boards: Packed,
    root: int,
    dead_ends: Packed,
    reached: NDArray[np.bool_],
    orders: NDArray[np.uint8],
) -> None:
    """Takes top discs back, depth first, down to the root. Forgetting a dead end costs time, never a board."""
    last = orders.shape[1] - 1
    for row in range(len(movers)):
        mover, discs, move = bitboard_at(geometry, movers, row), bitboard_at(geometry, boards, row), last
        while 0 <= move <= last:
            orders[row, move] += 1
            if orders[row, move] > geometry.width:
                code = bitboard.encode(geometry, mover, discs)
                set_bitboard(dead_ends, scatter(code, _DEAD_ENDS), code)
                orders[row, move] = 0
                move += 1
                if move <= last:
                    mover, discs = mover ^ discs, discs | bitboard.drop(geometry, discs, orders[row, move])
                continue
            column = geometry.first_column << (geometry.stride * (orders[row, move] - 1))
            before = discs ^ (discs & ~(discs >> 1) & column & ~mover & ~root)
            code = bitboard.encode(geometry, mover ^ before, before)
            is_dead_end = bitboard_at(geometry, dead_ends, scatter(code, _DEAD_ENDS)) == code
            if before != discs and not is_dead_end and not bitboard.fours(geometry, mover ^ before):
                mover, discs, move = mover ^ before, before, move - 1
        reached[row] = move < 0
