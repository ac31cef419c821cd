"""The shape of the move-ordering networks, and how their weights are stored.

A network has one hidden layer of 16-bit units. Its weights are rows of that width: one for each set that describes the
move; then planes of rows, for the cell that the move fills, for the goal, and for each bitboard that describes the
position; the bias; and last the output weights. The large network comes first, and each for the leader and then the
follower, who move with an even and an odd number of cells empty.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver.features import GOALS
from c4solver.geometry import STANDARD, Geometry

Weights = NDArray[np.int16]

UNIT_SCALE, OUTPUT_SCALE = 512, 256  # what 1.0 is as a 16-bit weight
ONE = UNIT_SCALE * OUTPUT_SCALE  # and as an output

WEIGHTS = Path(__file__).with_name("ordering.npy")


class Network(NamedTuple):
    units: int
    sets: int  # how many of `features.of_move` it sees
    bitboards: int  # and of `features.of_position`

    def rows(self, geometry: Geometry) -> int:
        return self.sets + (2 + self.bitboards) * plane_rows(geometry) + 2

    def size(self, geometry: Geometry) -> int:
        """The number of one player's weights."""
        return self.rows(geometry) * self.units

    def start(self, geometry: Geometry) -> int:
        """Where its weights begin among all."""
        return sum(2 * other.size(geometry) for other in NETWORKS[: NETWORKS.index(self)])

    def rows_in(self, weights: Weights, geometry: Geometry) -> Weights:
        """Its part of all weights, by player, row and unit."""
        return weights[self.start(geometry) :][: 2 * self.size(geometry)].reshape(2, -1, self.units)


# Early moves decide the size of large subtrees, so they are worth a larger network.
NETWORKS = LARGE, SMALL = Network(units=128, sets=64, bitboards=4), Network(units=32, sets=32, bitboards=2)
LARGE_ABOVE_EMPTY, SMALL_ABOVE_EMPTY = 18, 10


def plane_rows(geometry: Geometry) -> int:
    return max(geometry.key_bits, GOALS)


def weight_count(geometry: Geometry) -> int:
    return sum(2 * network.size(geometry) for network in NETWORKS)


def shipped_weights(geometry: Geometry) -> Weights:
    return carried_over(np.load(WEIGHTS), STANDARD, geometry)


def carried_over(weights: Weights, source: Geometry, target: Geometry) -> Weights:
    """One board's weights for another. Each cell takes the rows of the one that is most like it."""
    if source is target:
        return weights
    cells, goals = np.zeros((2, plane_rows(target)), int)
    goals[:GOALS] = range(GOALS)
    for column, row in target.cells_of(target.all_cells):
        alike = source.cell(_like_column(column, target, source), _like_row(row, target, source))
        cells[target.cell(column, row).bit_length() - 1] = alike.bit_length() - 1
    parts = []
    for network in NETWORKS:
        planes = enumerate([cells, goals] + [cells] * network.bitboards)
        in_planes = [network.sets + plane_rows(source) * number + own for number, own in planes]
        rows = np.concatenate([np.arange(network.sets), *in_planes, np.array([-2, -1])])
        parts.append(network.rows_in(weights, source).take(rows, axis=1).ravel())
    return np.concatenate(parts)


def _like_column(column: int, own: Geometry, other: Geometry) -> int:
    """One that is as far from the same edge, or else the middle one."""
    from_edge = min(column - 1, own.width - column, (other.width - 1) // 2)
    return 1 + from_edge if 2 * column <= own.width + 1 else other.width - from_edge


def _like_row(row: int, own: Geometry, other: Geometry) -> int:
    """One with the same parity, counted from the top, and as near to the bottom as may be."""
    like = row + own.height % 2 - other.height % 2
    while like > other.height:
        like -= 2
    return like if like > 0 else like + 2
