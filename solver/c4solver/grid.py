"""Boards that are drawn or stored cell by cell, read into each colour's discs."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import Bitboards
from c4solver.errors import NotationError
from c4solver.geometry import STANDARD

Grid: TypeAlias = Any
"""Text, an array or nested lists, or a mapping as Kaggle and PettingZoo hand out."""

EMPTY, RED, YELLOW = ".0_-·⚪⚫⬜⬛", "xr1🔴🟥", "oy2🟡🟨"
TOP_ROW_FIRST = [STANDARD.cell(column, row) for row in reversed(STANDARD.rows) for column in STANDARD.columns]
UCI_NAMES = [f"{letter}{row}" for letter in "abcdefg" for row in STANDARD.rows]

_CELL_BITS = np.array(TOP_ROW_FIRST, np.float64)
_SYMBOLS = frozenset(EMPTY + RED + YELLOW)
_RED_DIGITS, _YELLOW_DIGITS = (
    {ord(symbol): str(int(symbol in own)) for symbol in (*_SYMBOLS, "b")} for own in (RED, YELLOW)
)
_SPACING = re.compile(r"""[\s,;|\[\]()"'\ufe0f]""")
_ROW_END = re.compile(r"[\r\n/]+|\\n")
_UCI_ROW = re.compile(rf"([xob]{{{STANDARD.cell_count}}})(win|loss|draw)?")
_SHAPE = f"a grid has {STANDARD.height} rows of {STANDARD.width} cells"
_WHOSE_VIEW = (
    'a PettingZoo observation does not say whose turn it is: give a dict of "observation" and either its '
    '"action_mask" or the "observer"'
)


class Colour(StrEnum):
    RED = "red"
    YELLOW = "yellow"

    @classmethod
    def named(cls, name: object) -> "Colour":
        """The colour with this name or symbol: red, x or 1; yellow, o or 2."""
        word = str(name).strip().lower()
        if word in (cls.RED, "player_0", *RED):
            return cls.RED
        if word in (cls.YELLOW, "player_1", *YELLOW):
            return cls.YELLOW
        raise NotationError(f'"{name}" is not a colour: write red (or x, 1) or yellow (or o, 2)')

    @property
    def other(self) -> "Colour":
        return Colour.YELLOW if self is Colour.RED else Colour.RED


class Discs(NamedTuple):
    """Each colour's discs, and whose turn it is where the notation says so."""

    red: int
    yellow: int
    to_move: Colour | None = None


def read_grid(grid: Grid) -> Discs:
    if isinstance(grid, str):
        return _read_text(grid)
    if isinstance(grid, list | tuple) and len(grid) == STANDARD.height and all(isinstance(row, str) for row in grid):
        return _read_text("\n".join(grid))
    if not isinstance(grid, Mapping):
        red, yellow = split_colours(_one_board(grid))
        return Discs(int(red), int(yellow))
    if "board" in grid:
        to_move = Colour.named(grid["mark"]) if "mark" in grid else None
        board = grid["board"]
        return read_grid(as_array(board) if isinstance(board, Mapping) else board)._replace(to_move=to_move)
    if "observation" not in grid:
        raise NotationError('a board needs the key "board" or "observation"')
    if (shape := as_array(grid["observation"]).shape) != (STANDARD.height, STANDARD.width, 2):
        raise NotationError(f"the observation has shape {shape}, not {(STANDARD.height, STANDARD.width, 2)}")
    red, yellow = split_observations(grid)
    return Discs(int(red), int(yellow))


def read_uci(cells: str) -> Discs:
    """The 42 letters of a UCI row, which runs up each column in turn."""
    if len(cells) != STANDARD.cell_count or cells.strip("xob"):
        raise NotationError(f"a UCI row has {STANDARD.cell_count} cells, each of them x, o or b")
    backwards = cells[::-1]
    return _discs(
        [backwards[start : start + STANDARD.height] for start in range(0, STANDARD.cell_count, STANDARD.height)]
    )


def split_colours(cells: NDArray[Any]) -> tuple[Bitboards, Bitboards]:
    """Red's and Yellow's discs in one board or many. The last axis has the 42 cells, top row first."""
    red, yellow = cells == 1, cells == 2
    if not (known := red | yellow | (cells == 0)).all():
        raise NotationError(f"a cell holds {cells[~known].tolist()[0]!r}: write 0 for empty, 1 for red, 2 for yellow")
    # Sums of distinct powers of two below 2**53 are exact in floats, whose matrix product is much the fastest.
    return (red @ _CELL_BITS).astype(np.int64), (yellow @ _CELL_BITS).astype(np.int64)


def split_observations(given: Grid) -> tuple[Bitboards, Bitboards]:
    """The same for PettingZoo, whose planes hold the observer's discs and then the other's. Red always begins there."""
    planes = as_array(given["observation"])
    if planes.shape[-3:] != (STANDARD.height, STANDARD.width, 2) or not ((planes == 0) | (planes == 1)).all():
        raise NotationError(f"an observation is a {STANDARD.height}x{STANDARD.width}x2 array of 0 and 1")
    own, other = (
        split_colours(planes[..., side].reshape(*planes.shape[:-3], STANDARD.cell_count))[0] for side in (0, 1)
    )
    if (own & other).any():
        raise NotationError("an observation has a cell that both players hold")
    if "observer" in given:
        red: Any = Colour.named(given["observer"]) is Colour.RED
    elif "action_mask" in given and (masks := as_array(given["action_mask"])).shape == (*own.shape, STANDARD.width):
        counts = np.bitwise_count(own), np.bitwise_count(other)
        red = np.where(counts[0] == counts[1], (masks == 1).any(axis=-1), counts[0] > counts[1])
    else:
        raise NotationError(_WHOSE_VIEW)
    return np.where(red, own, other), np.where(red, other, own)


def as_array(values: object) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise NotationError(f"the rows differ in length, but {_SHAPE}") from None


def _one_board(grid: object) -> NDArray[Any]:
    cells = as_array(grid)
    if cells.shape == (STANDARD.height, STANDARD.width, 2):
        raise NotationError(_WHOSE_VIEW)
    if cells.shape not in ((STANDARD.height, STANDARD.width), (STANDARD.cell_count,)):
        raise NotationError(f"the board has shape {cells.shape}, but {_SHAPE}")
    return cells.ravel()


def _read_text(text: str) -> Discs:
    lines = [line for line in (_SPACING.sub("", line) for line in _ROW_END.split(text.lower())) if line]
    uci = _UCI_ROW.fullmatch(lines[-1]) if lines else None
    if uci and (uci[2] or "b" in uci[1]) and not any(map(_UCI_ROW.fullmatch, lines[:-1])):
        return read_uci(uci[1])
    cells = _cells(lines)
    for symbols, meaning in ((EMPTY, "an empty cell"), (RED, "Red"), (YELLOW, "Yellow")):
        if len(used := sorted(set(cells).intersection(symbols))) > 1:
            raise NotationError(f'the grid has both "{used[0]}" and "{used[1]}" for {meaning}: use one symbol')
    return _discs([cells[index :: STANDARD.width] for index in reversed(range(STANDARD.width))])


def _discs(columns: list[str]) -> Discs:
    """Columns from right to left, each from the top and with a blank for the spare row, spell a bitboard in binary."""
    cells = EMPTY[0].join(columns)
    return Discs(int(cells.translate(_RED_DIGITS), 2), int(cells.translate(_YELLOW_DIGITS), 2))


def _cells(lines: list[str]) -> str:
    """The 42 symbols among these lines. A title, a frame or column numbers may stand around them."""
    drawn = [line for line in lines if _SYMBOLS.issuperset(line)]
    rows = [line for line in drawn if len(line) == STANDARD.width]
    if len(rows) == STANDARD.height:
        return "".join(rows)
    if len(cells := "".join(drawn)) == STANDARD.cell_count and max(map(len, drawn)) > 2 * STANDARD.width:
        return cells
    if len(lines) in (1, STANDARD.height):
        for number, line in enumerate(lines, 1):
            where = f"line {number} of the grid" if len(lines) > 1 else "the grid"
            if strange := [symbol for symbol in line if symbol not in _SYMBOLS]:
                raise NotationError(f'{where} has "{strange[0]}": write . for empty, x for red and o for yellow')
            if len(line) != STANDARD.width or len(lines) == 1:
                raise NotationError(f"{where} has {len(line)} cells, but {_SHAPE}")
    raise NotationError(f"found {len(rows)} rows of {STANDARD.width} cells, but {_SHAPE}")
