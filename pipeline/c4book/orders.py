"""The compiled search for an order of moves that leads to a board."""

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.kernel.compiler import entry_point

_DEAD_ENDS = 8191  # a prime, so that every column of a board bears on its slot


def move_orders(
    movers: Bitboards, discs: Bitboards, root: int, count: int
) -> tuple[NDArray[np.bool_], NDArray[np.uint8]]:
    """Which boards arise from `count` moves on top of the discs `root`, and for each of those a row of columns.

    The mover must have no four. The other side may, if the last move can have made it.
    """
    reached, orders = np.zeros(len(movers), np.bool_), np.zeros((len(movers), count), np.uint8)
    _take_back(movers, discs, root, np.zeros(_DEAD_ENDS, np.int64), reached, orders)
    return reached, orders


@entry_point("void(int64[::1], int64[::1], int64, int64[::1], boolean[::1], uint8[:, ::1])", "the move finder")
def _take_back(
    movers: Bitboards,
    boards: Bitboards,
    root: int,
    dead_ends: Bitboards,
    reached: NDArray[np.bool_],
    orders: NDArray[np.uint8],
) -> None:
    """Takes top discs back, depth first, down to the root. Forgetting a dead end costs time, never a board."""
    last = orders.shape[1] - 1
    for row in range(len(movers)):
        mover, discs, move = movers[row], boards[row], last
        while 0 <= move <= last:
            orders[row, move] += 1
            if orders[row, move] > STANDARD.width:
                code = bitboard.encode(STANDARD, mover, discs)
                dead_ends[code % _DEAD_ENDS] = code
                orders[row, move] = 0
                move += 1
                if move <= last:
                    mover, discs = mover ^ discs, discs | bitboard.drop(STANDARD, discs, orders[row, move])
                continue
            column = STANDARD.first_column << (STANDARD.stride * (orders[row, move] - 1))
            before = discs ^ (discs & ~(discs >> 1) & column & ~mover & ~root)
            code = bitboard.encode(STANDARD, mover ^ before, before)
            if (
                before != discs
                and dead_ends[code % _DEAD_ENDS] != code
                and not bitboard.fours(STANDARD, mover ^ before)
            ):
                mover, discs, move = mover ^ before, before, move - 1
        reached[row] = move < 0
