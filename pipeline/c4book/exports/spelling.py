"""Keys that spell a board out as digits: column by column, the discs from the bottom up and then a 0."""

import numpy as np

from c4solver.bitboard import Boards
from c4solver.geometry import FIRST_KEY_COLUMN, STRIDE, WIDTH


class Spelling:
    """`mover` and `opponent` are the digits of one disc of each side, equally many."""

    def __init__(self, base: int, mover: str, opponent: str) -> None:
        # A column's bits, read upwards, end with the marker above its top disc.
        columns = [f"{bits:b}"[:0:-1] for bits in range(FIRST_KEY_COLUMN + 1)]
        words = ["".join(mover if bit == "1" else opponent for bit in column) + "0" for column in columns]
        self._numbers = np.array([int(word, base) for word in words])
        self._scales = np.array([base ** len(word) for word in words])

    def __call__(self, boards: Boards) -> Boards:
        number = np.zeros_like(boards)
        for index in range(WIDTH):
            column = (boards >> (STRIDE * index)) & FIRST_KEY_COLUMN
            number = number * self._scales[column] + self._numbers[column]
        return number
