"""Sets of rows and diagonals of four, one bit a line, so that all 48 are counted or filtered at once.

Every such line starts in one of the four left columns, which are a bitboard's low 28 bits. Rising lines start in the
lower three rows and falling ones in the upper three, so they share those bits. Level lines take the 28 bits above.
"""

from c4solver.bitboard import Bits, line_cells, line_starts
from c4solver.geometry import ACROSS, BOTTOM, FALLING, HEIGHT, RISING, STRIDE, WIDTH

_HALF = (WIDTH - 3) * STRIDE
_LEFT_BOTTOM = BOTTOM & ((1 << _HALF) - 1)
_RISING_STARTS = _LEFT_BOTTOM * ((1 << (HEIGHT - 3)) - 1)
_FALLING_STARTS = _RISING_STARTS << 3

LINE_BITS = 2 * _HALF


def lines_from(across: Bits, rising: Bits, falling: Bits) -> Bits:
    """The lines that have these first cells."""
    return (across << _HALF) | rising | falling


def lines_within(cells: Bits) -> Bits:
    return lines_from(line_starts(cells, ACROSS), line_starts(cells, RISING), line_starts(cells, FALLING))


def cells_on(lines: Bits) -> Bits:
    return (
        line_cells(lines >> _HALF, ACROSS)
        | line_cells(lines & _RISING_STARTS, RISING)
        | line_cells(lines & _FALLING_STARTS, FALLING)
    )
