"""Which move to try first: the one that promises the cheapest proof. This affects speed only, never a value."""

from collections.abc import Callable

from c4solver import features
from c4solver.geometry import STANDARD
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.intrinsics import (
    LANES,
    Lanes,
    Pointer,
    advance,
    count,
    lane,
    lane_numbers,
    lanes_of,
    least,
    lowest_bit,
    set_lane,
)
from c4solver.kernel.units import output, row_reader, size_counter, times
from c4solver.network import LARGE, SMALL, SMALL_FROM_PLY, Network

_NEVER, _LATER = 1 << 60, 1 << 50


def _compile(network: Network, offset: int) -> Callable[..., Lanes]:
    units, move_features, position_features = network
    size, output_row = network.size, network.rows - 1
    row, sizes_of = row_reader(units), size_counter(move_features)

    @subroutine
    def promise(weights: Pointer, mover: int, opponent: int, move: Lanes, beta: int, wanted: int) -> Lanes:
        weights = advance(weights, offset + (count(mover | opponent) & 1) * size)
        sizes = sizes_of(features.of_move(mover, opponent, move))
        planes = features.of_position(mover, opponent, beta)
        shared = row(weights, output_row - 1)
        for plane in range(position_features):
            bits = planes[plane]
            while bits:
                shared += row(weights, move_features + (1 + plane) * STANDARD.key_bits + lowest_bit(bits))
                bits &= bits - 1
        result = lanes_of(0)
        while wanted:
            index = lowest_bit(wanted)
            wanted &= wanted - 1
            hidden = shared + row(weights, move_features + lowest_bit(lane(move, index)))
            for feature in range(move_features):
                hidden += times(row(weights, feature), sizes[feature * LANES + index])
            result = set_lane(result, index, output(hidden, row(weights, output_row)))
        return result

    return promise


_large, _small = _compile(LARGE, 0), _compile(SMALL, 2 * LARGE.size)


@inline
def learned_promise(weights: Pointer, mover: int, opponent: int, move: Lanes, beta: int, wanted: int) -> Lanes:
    """How good each move looks to the network, for the lanes whose bits are set in `wanted`."""
    if count(mover | opponent) < SMALL_FROM_PLY:
        return _large(weights, mover, opponent, move, beta, wanted)
    return _small(weights, mover, opponent, move, beta, wanted)


@inline
def new_queue(promise: Lanes, wanted: int) -> Lanes:
    """The wanted moves, the most promising first and the more central of two equals. The low bits hold the lane."""
    centrality = min(lane_numbers(), STANDARD.width - 1 - lane_numbers())
    unwanted = (wanted >> lane_numbers()) & 1 == 0
    return lane_numbers() - (promise * LANES + centrality) * LANES + unwanted * _NEVER


@inline
def first_in(queue: Lanes) -> int:
    return int(least(queue)) & (LANES - 1)


@inline
def without(queue: Lanes, index: int) -> Lanes:
    return set_lane(queue, index, _NEVER)


@inline
def put_off(queue: Lanes, index: int) -> Lanes:
    return set_lane(queue, index, lane(queue, index) + _LATER)
