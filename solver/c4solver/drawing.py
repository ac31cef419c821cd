"""Pictures of a board. Red is x and Yellow is o."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry

FILLS = {".": "#ffffff", "x": "#d92d20", "o": "#fdd835"}
_PITCH = 32


def rows(geometry: Geometry, red: int, yellow: int) -> list[str]:
    """The board as rows of symbols, top row first."""
    return ["".join(["x" if red & bit else "o" if yellow & bit else "." for bit in row]) for row in cell_rows(geometry)]


def texts(geometry: Geometry, red: Bitboards, yellow: Bitboards) -> NDArray[np.uint8]:
    """`rows` for arrays: each board's characters, with a line break between its rows."""
    cells = np.array(cell_rows(geometry), geometry.dtype)
    lines = np.full((len(red), geometry.height, geometry.width + 1), ord("\n"), np.uint8)
    lines[..., :-1] = ord(".")
    for stones, symbol in ((red, "x"), (yellow, "o")):
        lines[..., :-1][(stones[:, None, None] & cells) != 0] = ord(symbol)
    return lines.reshape(len(red), cells.size + geometry.height)[:, :-1]


def svg(board: list[str]) -> str:
    """Those rows as an image."""
    width, height = len(board[0]), len(board)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * _PITCH}" viewBox="0 0 {width} {height + 0.6}">'
        f"<title>{'/'.join(board)}</title>{board_shapes(board)}</svg>"
    )


def board_shapes(board: list[str]) -> str:
    """The SVG elements of a board whose cells are 1 wide, with the column numbers beneath."""
    width, height = len(board[0]), len(board)
    discs = "".join(
        f'<circle cx="{x + 0.5}" cy="{y + 0.5}" r="0.4" fill="{FILLS[symbol]}"/>'
        for y, row in enumerate(board)
        for x, symbol in enumerate(row)
    )
    numbers = "".join(f'<text x="{column - 0.5}" y="{height + 0.4}">{column}</text>' for column in range(1, width + 1))
    return (
        f'<rect width="{width}" height="{height + 0.6}" rx="0.2" fill="#1d4ed8"/>'
        f'{discs}<g fill="#ffffff" font-family="sans-serif" font-size="0.4" text-anchor="middle">{numbers}</g>'
    )


@cache
def cell_rows(geometry: Geometry) -> list[list[int]]:
    """Each cell as a bitboard, laid out as in a picture."""
    return [[geometry.cell(column, row) for column in geometry.columns] for row in reversed(geometry.rows)]
