"""Which moves have worked of late, for one thread. Like the networks, this affects speed only.

Neighbouring positions often fall to the same move. And where several moves work, the one that worked before leads to
positions that the table holds already. So each side has a running share for each cell: how often it made the cut when
it could be played. There is one such row after any move, and one as a reply to each cell.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from c4solver.geometry import Geometry
from c4solver.kernel.compiler import inline
from c4solver.kernel.intrinsics import Lanes, Pointer, advance, as_int, lane, lowest_bit, set_lane
from c4solver.kernel.words import I16, I64
from c4solver.network import ONE

_ALWAYS = 1 << 12
# A share moves 1/16 or 1/4 of the way at each cut. At its highest it adds 2 or 1 to a network's output.
_ANY_PACE, _REPLY_PACE = 4, 2
_ANY_WEIGHT, _REPLY_WEIGHT = 2 * ONE // _ALWAYS, ONE // _ALWAYS


def _on_the_stack(_: Any, kind: Any) -> Any:
    def generate(_: Any, builder: Any, *__: Any) -> Any:
        shares = 2 * kind.geometry.key_bits**2
        pointer = cgutils.alloca_once(builder, I16, shares)
        cgutils.memset(builder, pointer, I64(2 * shares), 0)
        return pointer

    return types.CPointer(types.int16)(kind), generate


new_habits = intrinsic(_on_the_stack)
"""Given the geometry, empty habits that last until the calling kernel returns."""


@inline
def _rows(geometry: Geometry, habits: Pointer, ply: int, last: int) -> tuple[Pointer, Pointer]:
    """The side's row after any move, which has the place of a spare cell, and its row after the bit `last`."""
    own = advance(habits, (ply & 1) * geometry.key_bits * geometry.key_bits)
    return advance(own, geometry.height * geometry.key_bits), advance(own, last * geometry.key_bits)


@inline
def with_habits(
    geometry: Geometry, habits: Pointer, ply: int, last: int, move: Lanes, wanted: int, promise: Lanes
) -> Lanes:
    """Adds to the promise of each wanted move."""
    after_any, after_last = _rows(geometry, habits, ply, last)
    while wanted:
        index = lowest_bit(wanted)
        wanted &= wanted - 1
        cell = lowest_bit(lane(move, index))
        bonus = _ANY_WEIGHT * after_any[cell] + _REPLY_WEIGHT * after_last[cell]
        promise = set_lane(promise, index, as_int(lane(promise, index)) + bonus)
    return promise


@inline
def note_cut(geometry: Geometry, habits: Pointer, ply: int, last: int, moves: int, chosen: int) -> None:
    """Records that the move at the bit `chosen`, of all these moves, made the cut."""
    after_any, after_last = _rows(geometry, habits, ply, last)
    while moves:
        cell = lowest_bit(moves)
        moves &= moves - 1
        after_any[cell] -= after_any[cell] >> _ANY_PACE
        after_last[cell] -= after_last[cell] >> _REPLY_PACE
    after_any[chosen] += _ALWAYS >> _ANY_PACE
    after_last[chosen] += _ALWAYS >> _REPLY_PACE
