"""Sets of rows and diagonals of four, one bit a line, so that all of them are counted or filtered at once.

A line is known by its leftmost cell, which is never in the last three columns. A set holds those cells for the rising,
the falling and the level lines, each moved by an offset of its own. On 7x6 that takes 56 bits for 48 lines.
"""

from c4solver.bitboard import Bits, line_cells, line_starts
from c4solver.geometry import Geometry


def lines_from(geometry: Geometry, level: Bits, rising: Bits, falling: Bits) -> Bits:
    """The lines that have these first cells."""
    none = geometry.no_lines  # In kernels a set of lines may be wider than a bitboard, and this widens one.
    return ((none | level) << geometry.level_offset) | ((none | falling) << geometry.falling_offset) | rising


def lines_within(geometry: Geometry, cells: Bits) -> Bits:
    level, rising = line_starts(cells, geometry.across), line_starts(cells, geometry.rising)
    return lines_from(geometry, level, rising, line_starts(cells, geometry.falling))


def lines_through(geometry: Geometry, cells: Bits) -> Bits:
    """The lines that hold at least one of these cells."""
    return lines_within(geometry, geometry.all_cells & ~cells) ^ lines_within(geometry, geometry.all_cells)


def cells_on(geometry: Geometry, lines: Bits) -> Bits:
    return (
        line_cells((lines >> geometry.level_offset) & geometry.level_starts, geometry.across)
        | line_cells(lines & geometry.rising_starts, geometry.rising)
        | line_cells((lines >> geometry.falling_offset) & geometry.falling_starts, geometry.falling)
    )
