"""The board's size, and where each cell lies in a bitboard. On the standard board, 7x6:

    row 7 |  6 13 20 27 34 41 48    a spare row: it keeps lines from wrapping, and marks a full column in a key
    row 6 |  5 12 19 26 33 40 47
    row 5 |  4 11 18 25 32 39 46
    row 4 |  3 10 17 24 31 38 45
    row 3 |  2  9 16 23 30 37 44
    row 2 |  1  8 15 22 29 36 43
    row 1 |  0  7 14 21 28 35 42
          +---------------------
    column   1  2  3  4  5  6  7

Columns and rows count from 1, here and in everything people see. A size is written columns x rows.
"""

import re
from functools import cache
from string import ascii_lowercase, digits
from typing import Annotated, Any, TypeAlias

import numpy as np

from c4solver.errors import InputError

WIDTHS, HEIGHTS, MOST_KEY_BITS = range(4, 13), range(4, 14), 128

Cells: TypeAlias = Annotated[int, "a bitboard"]
Lines: TypeAlias = Annotated[int, "a set of lines"]
BoardChoice: TypeAlias = "Geometry | str | None"
"""A geometry, a size such as "8x7", or None for the standard board."""

_SIZE = re.compile(r"\s*(\d{1,9})\s*[x\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*", re.IGNORECASE | re.ASCII)


class Geometry:
    """One size of board. `Geometry.of` gives it, and always the same object for the same size."""

    no_cells: Cells
    first_cell: Cells
    first_column: Cells
    first_key_column: Cells
    bottom: Cells
    all_cells: Cells
    odd_rows: Cells
    even_rows: Cells
    # Plans count from the top: a cell is even if an even number of cells lie above it. On 7x6 these are the even rows.
    even_cells: Cells
    odd_cells: Cells
    # The cells from which a shift up by 1, 2, 4 or 8 rows stays within the column, the spare row included.
    room_for_1: Cells
    room_for_2: Cells
    room_for_4: Cells
    room_for_8: Cells
    # The cells where a row or a diagonal of four can start. `lines` packs these three sets into one.
    level_starts: Cells
    rising_starts: Cells
    falling_starts: Cells
    no_lines: Lines

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height, self.name = width, height, f"{width}x{height}"
        self.cell_count = width * height
        self.columns, self.rows = range(1, width + 1), range(1, height + 1)
        self.max_score = (self.cell_count - 5) // 2  # the first player's, for four with the fourth disc
        self.symbols = (digits[1:] if width <= 9 else ascii_lowercase)[:width]  # the columns in a move string

        self.stride = height + 1
        self.key_bits = width * self.stride
        self.dtype: Any = np.int64 if self.key_bits < 64 else object  # of arrays of bitboards

        # The distance in bits from one cell of a line to the next.
        self.directions = (1, self.stride, self.stride + 1, self.stride - 1)
        self.up, self.across, self.rising, self.falling = self.directions

        self.no_cells, self.first_cell = 0, 1
        self.first_column = (1 << height) - 1
        self.first_key_column = (1 << self.stride) - 1
        self.bottom = sum(self.cell(column, 1) for column in self.columns)
        self.all_cells = self.row_cells(*self.rows)
        self.odd_rows, self.even_rows = self.row_cells(*self.rows[::2]), self.row_cells(*self.rows[1::2])
        self.even_cells, self.odd_cells = self.row_cells(*self.rows[::-2]), self.row_cells(*self.rows[-2::-2])
        self.room_for_1, self.room_for_2, self.room_for_4, self.room_for_8 = (
            self.bottom * (self.first_key_column >> rows) for rows in (1, 2, 4, 8)
        )

        start_bits = (width - 3) * self.stride
        self.level_starts = self.all_cells & ((1 << start_bits) - 1)
        self.rising_starts = self.level_starts & self.row_cells(*self.rows[:-3])
        self.falling_starts = self.rising_starts << 3
        # On low boards, the falling starts fit between the rising ones.
        self.falling_offset = 0 if height < 7 else 1 if height == 7 else start_bits
        self.level_offset = start_bits if height <= 7 else 2 * start_bits
        self.no_lines, self.line_bits = 0, self.level_offset + start_bits

    @staticmethod
    def of(board: BoardChoice) -> "Geometry":
        if board is None:
            return STANDARD
        if isinstance(board, Geometry):
            return board
        if not (size := _SIZE.fullmatch(str(board))):
            raise InputError(
                f'"{board!s:.40}" is not a board: write columns x rows, such as 8x7. '
                "The game is always four in a row, without PopOut"
            )
        return _sized(int(size[1]), int(size[2]))

    def cell(self, column: int, row: int) -> int:
        """The bitboard that holds just this cell."""
        return 1 << (self.stride * (column - 1) + row - 1)

    def column_cells(self, column: int) -> int:
        """The bitboard that holds a whole column."""
        return self.first_column << (self.stride * (column - 1))

    def row_cells(self, *rows: int) -> int:
        """The bitboard that holds these whole rows."""
        return sum(self.bottom << (row - 1) for row in rows)

    def cells_of(self, bits: int) -> list[tuple[int, int]]:
        """The (column, row) of each cell in a bitboard, from the left and then from the bottom."""
        found, bits = [], int(bits) & self.all_cells
        while bits:
            columns_before, rows_below = divmod((bits & -bits).bit_length() - 1, self.stride)
            found.append((columns_before + 1, rows_below + 1))
            bits &= bits - 1
        return found

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Geometry.of({self.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Geometry.of, (self.name,)


@cache
def _sized(width: int, height: int) -> Geometry:
    if width not in WIDTHS or height not in HEIGHTS:
        raise InputError(
            f"there is no {width}x{height} board: it needs {WIDTHS[0]} to {WIDTHS[-1]} columns "
            f"and {HEIGHTS[0]} to {HEIGHTS[-1]} rows"
        )
    if width * (height + 1) > MOST_KEY_BITS:
        most = MOST_KEY_BITS // width - 1
        raise InputError(f"a {width}x{height} board is too large: with {width} columns it can have up to {most} rows")
    return Geometry(width, height)


STANDARD = _sized(7, 6)
