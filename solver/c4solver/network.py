"""The shape of the move-ordering networks, and how their weights are stored.

A network has one hidden layer of 16-bit units. Its weights are rows of that width: one for each set that describes the
move; then planes of rows, for the cell that the move fills, for the goal, and for each bitboard that describes the
position; the bias; and last the output weights. The large network comes first, and each for the leader and then the
follower, who move with an even and an odd number of cells empty.
"""

from collections.abc import Callable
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
    above_empty: int  # It is asked while more cells are empty than this, unless the large network is.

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
LARGE = Network(units=64, sets=128, bitboards=4, above_empty=20)
SMALL = Network(units=32, sets=32, bitboards=2, above_empty=14)
NETWORKS = LARGE, SMALL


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
    cells, goals = like_cells(target, source), np.minimum(np.arange(plane_rows(target)), GOALS - 1)
    parts = []
    for network in NETWORKS:
        planes = enumerate([cells, goals] + [cells] * network.bitboards)
        in_planes = [network.sets + plane_rows(source) * number + own for number, own in planes]
        rows = np.concatenate([np.arange(network.sets), *in_planes, np.array([-2, -1])])
        parts.append(network.rows_in(weights, source).take(rows, axis=1).ravel())
    return np.concatenate(parts)


def like_cells(own: Geometry, other: Geometry) -> NDArray[np.int64]:
    """For each of a plane's rows on one board, that of the most similar cell on another."""
    return _plane(own, lambda column, row: other.cell(_like_column(column, own, other), _like_row(row, own, other)))


def mirrored_cells(geometry: Geometry) -> NDArray[np.int64]:
    """For each of a plane's rows, that of the cell's mirror image."""
    return _plane(geometry, lambda column, row: geometry.cell(geometry.width + 1 - column, row))


def _plane(geometry: Geometry, image: Callable[[int, int], int]) -> NDArray[np.int64]:
    """The number of the bit that `image` gives for each cell. Rows that stand for no cell are never used."""
    bits = np.zeros(plane_rows(geometry), np.int64)
    for column, row in geometry.cells_of(geometry.all_cells):
        bits[geometry.cell(column, row).bit_length() - 1] = image(column, row).bit_length() - 1
    return bits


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
