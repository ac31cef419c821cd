"""Boards that are drawn or stored cell by cell, read into each colour's discs."""

import re
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import Boards
from c4solver.errors import NotationError
from c4solver.geometry import CELLS, COLUMNS, HEIGHT, ROWS, WIDTH, cell

Grid: TypeAlias = Any
"""Text, an array or nested lists, or a mapping as Kaggle and PettingZoo hand out."""

EMPTY, RED, YELLOW = ".0_-·⚪⚫⬜⬛", "xr1🔴🟥", "oy2🟡🟨"
TOP_ROW_FIRST = [cell(column, row) for row in reversed(ROWS) for column in COLUMNS]

_CELL_BITS = np.array(TOP_ROW_FIRST)
_SYMBOLS = frozenset(EMPTY + RED + YELLOW)
_SPACING = re.compile(r"""[\s,;|\[\]()"'\ufe0f]""")
_ROW_END = re.compile(r"[\r\n/]+|\\n")
_UCI_ROW = re.compile(rf"([xob]{{{CELLS}}})(win|loss|draw)?")
_SHAPE = f"a grid has {HEIGHT} rows of {WIDTH} cells"


class Colour(StrEnum):
    RED = "red"
    YELLOW = "yellow"

    @classmethod
    def named(cls, name: object) -> "Colour":
        """The colour with this name or symbol: red, x or 1; yellow, o or 2."""
        word = str(name).strip().lower()
        if word not in (cls.RED, cls.YELLOW, *RED, *YELLOW):
            raise NotationError(f'"{name}" is not a colour: write red (or x, 1) or yellow (or o, 2)')
        return cls.RED if word in (cls.RED, *RED) else cls.YELLOW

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
    if not hasattr(grid, "keys"):
        return Discs(*map(int, split_colours(_one_board(grid))))
    if "board" in grid:
        return read_grid(grid["board"])._replace(to_move=Colour.named(grid["mark"]) if "mark" in grid else None)
    if "observation" in grid and ("action_mask" in grid or "observer" in grid):
        return _read_observation(grid)
    raise NotationError('a board needs the key "board", or "observation" with "action_mask" or "observer"')


def split_colours(cells: NDArray[Any]) -> tuple[Boards, Boards]:
    """Red's and Yellow's discs in one board or many. The last axis has the 42 cells, top row first."""
    red, yellow = cells == 1, cells == 2
    if not (known := red | yellow | (cells == 0)).all():
        raise NotationError(f"a cell holds {cells[~known].tolist()[0]!r}: write 0 for empty, 1 for red, 2 for yellow")
    return red @ _CELL_BITS, yellow @ _CELL_BITS


def as_array(values: object) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise NotationError(f"the rows differ in length, but {_SHAPE}") from None


def _one_board(grid: object) -> NDArray[Any]:
    cells = as_array(grid)
    if cells.shape == (HEIGHT, WIDTH, 2):
        raise NotationError(
            'a PettingZoo observation does not say whose turn it is: give a dict of "observation" and either '
            '"action_mask" or "observer"'
        )
    if cells.shape not in ((HEIGHT, WIDTH), (CELLS,)):
        raise NotationError(f"the board has shape {cells.shape}, but {_SHAPE}")
    return cells.ravel()


def _read_observation(given: Grid) -> Discs:
    """PettingZoo's planes hold the observer's discs and then the other's. Its first player is Red."""
    planes = as_array(given["observation"])
    if planes.shape != (HEIGHT, WIDTH, 2) or not np.isin(planes, (0, 1)).all() or planes.all(axis=2).any():
        raise NotationError(f"an observation is a {HEIGHT}x{WIDTH}x2 array of 0 and 1, with at most one 1 to a cell")
    own, other, _ = read_grid(planes[..., 0] + 2 * planes[..., 1])
    if "observer" in given:
        observer = given["observer"]
        red = Colour.named({"player_0": "red", "player_1": "yellow"}.get(str(observer), observer)) is Colour.RED
    elif own.bit_count() != other.bit_count():
        red = own.bit_count() > other.bit_count()
    else:
        red = bool(as_array(given["action_mask"]).any())
    return Discs(own, other) if red else Discs(other, own)


def _read_text(text: str) -> Discs:
    lines = [line for line in (_SPACING.sub("", line) for line in _ROW_END.split(text.lower())) if line]
    uci = _UCI_ROW.fullmatch(lines[-1]) if lines else None
    if uci and (uci[2] or "b" in uci[1]) and not any(map(_UCI_ROW.fullmatch, lines[:-1])):
        cells = "".join(uci[1][row::HEIGHT] for row in reversed(range(HEIGHT))).replace("b", EMPTY[0])
    else:
        cells = _cells(lines)
    for symbols, meaning in ((EMPTY, "an empty cell"), (RED, "Red"), (YELLOW, "Yellow")):
        if len(used := sorted(set(cells).intersection(symbols))) > 1:
            raise NotationError(f'the grid has both "{used[0]}" and "{used[1]}" for {meaning}: use one symbol')
    placed = list(zip(TOP_ROW_FIRST, cells, strict=True))
    return Discs(*(sum(bit for bit, symbol in placed if symbol in symbols) for symbols in (RED, YELLOW)))


def _cells(lines: list[str]) -> str:
    """The 42 symbols among these lines. A title, a frame or column numbers may stand around them."""
    drawn = [line for line in lines if _SYMBOLS.issuperset(line)]
    rows = [line for line in drawn if len(line) == WIDTH]
    if len(rows) == HEIGHT:
        return "".join(rows)
    if len(cells := "".join(drawn)) == CELLS and max(map(len, drawn)) > 2 * WIDTH:
        return cells
    if len(lines) in (1, HEIGHT):
        for number, line in enumerate(lines, 1):
            where = f"line {number} of the grid" if len(lines) > 1 else "the grid"
            if strange := [symbol for symbol in line if symbol not in _SYMBOLS]:
                raise NotationError(f'{where} has "{strange[0]}": write . for empty, x for red and o for yellow')
            if len(line) != WIDTH or len(lines) == 1:
                raise NotationError(f"{where} has {len(line)} cells, but {_SHAPE}")
    raise NotationError(f"found {len(rows)} rows of {WIDTH} cells, but {_SHAPE}")
