"""Which move to try first: the one that promises the cheapest proof. This affects speed only, never a value."""

from collections.abc import Callable

from c4solver import features
from c4solver.geometry import Geometry
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.constants import constant, constant_lanes
from c4solver.kernel.intrinsics import (
    Lanes,
    Pointer,
    advance,
    as_int,
    count,
    lane,
    lane_numbers,
    least,
    lowest_bit,
    set_lane,
)
from c4solver.kernel.sets import GROUP, filled_sets, next_group, set_keeper, size_of
from c4solver.kernel.units import output, plus, row_reader, times
from c4solver.kernel.words import LIMB_BITS
from c4solver.network import LARGE, SMALL, Network, plane_rows

_NEVER, _LATER = 1 << 60, 1 << 50
_LANE_BITS = 4


def _compile(network: Network) -> Callable[..., Lanes]:
    units, set_count, plane_count, _ = network
    row, keep = row_reader(units), set_keeper(set_count)

    @constant
    def start(geometry: Geometry) -> int:
        return network.start(geometry)

    @constant
    def size(geometry: Geometry) -> int:
        return network.size(geometry)

    @constant
    def bias_row(geometry: Geometry) -> int:
        return network.rows(geometry) - 2

    def promise(
        geometry: Geometry, weights: Pointer, mover: int, discs: int, move: Lanes, beta: int, wanted: int
    ) -> Lanes:
        weights = advance(weights, start(geometry) + (geometry.cell_count - count(discs)) % 2 * size(geometry))
        planes, plane_size = features.of_position(geometry, mover, mover ^ discs), _plane_rows(geometry)
        shared = plus(row(weights, bias_row(geometry)), row(weights, set_count + plane_size + features.goal(beta)))
        for plane in range(plane_count):
            bits = planes[plane]
            while bits:
                shared = plus(shared, row(weights, set_count + (2 + plane) * plane_size + lowest_bit(bits)))
                bits &= bits - 1
        result = lane_numbers(move)
        while wanted:
            group, place = next_group(move, wanted), 0
            sets = keep(features.of_move(geometry, mover, mover ^ discs, group))
            filled = filled_sets(sets, 0, set_count), filled_sets(sets, LIMB_BITS, set_count)
            while wanted and place < GROUP:
                hidden = plus(shared, row(weights, set_count + lowest_bit(lane(group, place))))
                for word in range(len(filled)):
                    left = as_int(lane(filled[word], place))
                    while left:
                        number, left = word * LIMB_BITS + lowest_bit(left), left & (left - 1)
                        hidden = plus(hidden, times(row(weights, number), size_of(sets, number, place)))
                result = set_lane(result, lowest_bit(wanted), output(hidden, row(weights, bias_row(geometry) + 1)))
                wanted, place = wanted & (wanted - 1), place + 1
        return result

    promise.__qualname__ = f"promise_of_{units}_units_{set_count}_sets"  # Compiled code is linked by name.
    return subroutine(promise)


_plane_rows = constant(plane_rows)
_large, _small = _compile(LARGE), _compile(SMALL)


@inline
def learned_promise(
    geometry: Geometry, weights: Pointer, mover: int, discs: int, move: Lanes, beta: int, wanted: int
) -> Lanes:
    """How good each move looks to the network, for the lanes whose bits are set in `wanted`."""
    if geometry.cell_count - count(discs) > LARGE.above_empty:
        return _large(geometry, weights, mover, discs, move, beta, wanted)
    return _small(geometry, weights, mover, discs, move, beta, wanted)


@constant_lanes
def _centrality(geometry: Geometry, column: int) -> int:
    return min(column - 1, geometry.width - column)


@inline
def new_queue(geometry: Geometry, promise: Lanes, wanted: int) -> Lanes:
    """The wanted moves, the most promising first and the more central of two equals. The low bits hold the lane."""
    numbers = lane_numbers(promise)
    unwanted = ((wanted >> numbers) & 1) == 0
    merit = (promise << _LANE_BITS) + _centrality(geometry)
    return numbers - (merit << _LANE_BITS) + unwanted * _NEVER


@inline
def first_in(queue: Lanes) -> int:
    return int(least(queue)) & ((1 << _LANE_BITS) - 1)


@inline
def without(queue: Lanes, index: int) -> Lanes:
    return set_lane(queue, index, _NEVER)


@inline
def put_off(queue: Lanes, index: int) -> Lanes:
    return set_lane(queue, index, as_int(lane(queue, index)) + _LATER)
