"""Keys that spell a board out as digits: column by column, the discs from the bottom up and then a 0."""

import numpy as np

from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry


class Spelling:
    """`mover` and `opponent` are the digits of one disc of each side, equally many."""

    def __init__(self, geometry: Geometry, base: int, mover: str, opponent: str) -> None:
        self._geometry = geometry
        # A column's bits, read upwards, end with the marker above its top disc.
        columns = [f"{bits:b}"[:0:-1] for bits in range(geometry.first_key_column + 1)]
        words = ["".join(mover if bit == "1" else opponent for bit in column) + "0" for column in columns]
        self._numbers = np.array([int(word, base) for word in words])
        self._scales = np.array([base ** len(word) for word in words])

    def __call__(self, boards: Bitboards) -> Bitboards:
        geometry, number = self._geometry, np.zeros(len(boards), np.int64)
        for index in range(geometry.width):
            column = np.asarray((boards >> (geometry.stride * index)) & geometry.first_key_column, np.int64)
            number = number * self._scales[column] + self._numbers[column]
        return number
