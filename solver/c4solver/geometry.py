"""The board's size, and where each cell lies in a bitboard.

    row 7 |  6 13 20 27 34 41 48    a spare row: it keeps lines from wrapping, and marks a full column in a key
    row 6 |  5 12 19 26 33 40 47
    row 5 |  4 11 18 25 32 39 46
    row 4 |  3 10 17 24 31 38 45
    row 3 |  2  9 16 23 30 37 44
    row 2 |  1  8 15 22 29 36 43
    row 1 |  0  7 14 21 28 35 42
          +---------------------
    column   1  2  3  4  5  6  7

Columns and rows count from 1, here and in everything people see.
"""

WIDTH = 7
HEIGHT = 6
CELLS = WIDTH * HEIGHT
COLUMNS = range(1, WIDTH + 1)
ROWS = range(1, HEIGHT + 1)

STRIDE = HEIGHT + 1
KEY_BITS = WIDTH * STRIDE

# The distance in bits from one cell of a line to the next.
UP, ACROSS, RISING, FALLING = 1, STRIDE, STRIDE + 1, STRIDE - 1
DIRECTIONS = (UP, ACROSS, RISING, FALLING)

FIRST_COLUMN = (1 << HEIGHT) - 1
FIRST_KEY_COLUMN = (1 << STRIDE) - 1
BOTTOM = sum(1 << (STRIDE * index) for index in range(WIDTH))
BOARD = BOTTOM * FIRST_COLUMN
ODD_ROWS = BOTTOM * sum(1 << (row - 1) for row in ROWS if row % 2)
EVEN_ROWS = BOARD ^ ODD_ROWS


def cell(column: int, row: int) -> int:
    """The bitboard that holds just this cell."""
    return 1 << (STRIDE * (column - 1) + row - 1)


def column_cells(column: int) -> int:
    """The bitboard that holds a whole column."""
    return FIRST_COLUMN << (STRIDE * (column - 1))


def row_cells(*rows: int) -> int:
    """The bitboard that holds these whole rows."""
    return sum(BOTTOM << (row - 1) for row in rows)


def cells_of(bits: int) -> list[tuple[int, int]]:
    """The (column, row) of each cell in a bitboard, from the left and then from the bottom."""
    return [(column, row) for column in COLUMNS for row in ROWS if bits & cell(column, row)]
