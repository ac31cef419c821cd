"""Sets of rows and diagonals of four, one bit a line, so that all 48 are counted or filtered at once.

Every such line starts in one of the four left columns, which are a bitboard's low 28 bits. Rising lines start in the
lower three rows and falling ones in the upper three, so they share those bits. Level lines take the 28 bits above.
"""

from c4solver.bitboard import Bits, line_cells, line_starts
from c4solver.geometry import STANDARD

_HALF = (STANDARD.width - 3) * STANDARD.stride
_LEFT_BOTTOM = STANDARD.bottom & ((1 << _HALF) - 1)
_RISING_STARTS = _LEFT_BOTTOM * ((1 << (STANDARD.height - 3)) - 1)
_FALLING_STARTS = _RISING_STARTS << 3

LINE_BITS = 2 * _HALF


def lines_from(across: Bits, rising: Bits, falling: Bits) -> Bits:
    """The lines that have these first cells."""
    return (across << _HALF) | rising | falling


def lines_within(cells: Bits) -> Bits:
    return lines_from(
        line_starts(cells, STANDARD.across), line_starts(cells, STANDARD.rising), line_starts(cells, STANDARD.falling)
    )


def cells_on(lines: Bits) -> Bits:
    return (
        line_cells(lines >> _HALF, STANDARD.across)
        | line_cells(lines & _RISING_STARTS, STANDARD.rising)
        | line_cells(lines & _FALLING_STARTS, STANDARD.falling)
    )
