"""The shape of the move-ordering networks, and how their weights are stored.

A network has one hidden layer of 16-bit units. Its weights are rows of that width: one for each feature of the move,
one for each cell that the move may fill, one for each bit of each feature of the position, the bias, and last the
output weights.
"""

from pathlib import Path
from typing import NamedTuple

from c4solver.geometry import STANDARD

WEIGHTS = Path(__file__).with_name("ordering.npy")


class Network(NamedTuple):
    units: int
    move_features: int
    position_features: int

    @property
    def rows(self) -> int:
        return self.move_features + (1 + self.position_features) * STANDARD.key_bits + 2

    @property
    def size(self) -> int:
        return self.rows * self.units


# Early moves decide the size of large subtrees, so they are worth a larger network.
LARGE = Network(units=128, move_features=64, position_features=5)
SMALL = Network(units=32, move_features=32, position_features=3)
SMALL_FROM_PLY = 24

# The stored order: each network for the first player, and then for the second.
WEIGHT_COUNT = 2 * (LARGE.size + SMALL.size)
