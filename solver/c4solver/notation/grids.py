"""Cells in rows, in columns or in planes, read into each colour's discs."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from c4solver import legality
from c4solver.colours import EMPTY, Colour, meaning
from c4solver.errors import ImpossibleBoardError, InputError, NotationError, Remedy, quoted
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation.rules import wrong_size
from c4solver.position import Position
from c4solver.setups import Notation, Setup

PLANE_NOTATIONS = (Notation.PLANES, Notation.RED_PLANES)
_ORDERS = (Notation.GRID, Notation.BOTTOM_FIRST, Notation.COLUMNS)
_RINGS, _CROSSES = {"o", "⭕", ":o:"}, {"x", "❌", ":x:"}


class Hints(NamedTuple):
    """What is said about the input. It is `observed` if a record tells whose plane is first."""

    geometry: Geometry
    zero_based: bool
    notation: Notation | None
    allows_moves: bool
    allows_grids: bool
    observed: bool

    @classmethod
    def of(cls, board: BoardChoice, zero_based: bool, name: str | None, observed: bool = False) -> "Hints":
        if name is None:
            return _any_notation(Geometry.of(board), bool(zero_based), observed)
        moves = (notation := Notation.named(name)) is Notation.MOVES
        return cls(Geometry.of(board), zero_based, notation, moves, not moves, observed)


@cache
def _any_notation(geometry: Geometry, zero_based: bool, observed: bool) -> Hints:
    return Hints(geometry, zero_based, None, True, True, observed)


class Discs(NamedTuple):
    """Each colour's discs, which may yet break the rules. With a `doubt`, equal counts do not mean that Red moves."""

    red: int
    yellow: int
    notation: Notation
    to_move: Colour | None = None
    doubt: str | None = None
    drawn_as: tuple[str, str] = (Colour.RED, Colour.YELLOW)

    @property
    def equal_counts(self) -> bool:
        return self.red.bit_count() == self.yellow.bit_count()

    def colour_of(self, word: str) -> Colour | None:
        """The side whose discs are drawn in the colour that a word or a symbol names."""
        meant = meaning(word)
        return Colour.RED if meant == self.drawn_as[0] else Colour.YELLOW if meant == self.drawn_as[1] else None

    def told(self, turn: str, where: str, may_wait: bool = False) -> "Discs":
        """With what a title or a field says of the turn. A number, too, may name a player who waits or has moved."""
        named = self.colour_of(turn)
        if not may_wait and not turn.lstrip("-").isdigit():
            return self._replace(to_move=named or self.to_move)
        if not named or not self.equal_counts:
            return self
        if named is Colour.RED:
            return self._replace(to_move=named)
        return self._replace(doubt=f"{where} is {turn}, which may be a player who began or one who waits")

    def checked(self, geometry: Geometry) -> Setup:
        try:
            mover = legality.check(geometry, self.red, self.yellow, self.to_move)
        except ImpossibleBoardError as error:
            counts_fit = abs(self.red.bit_count() - self.yellow.bit_count()) <= 1
            if counts_fit and legality.floating(geometry, self.red | self.yellow):
                error.remedy = _other_order(self, geometry)
            raise
        position = Position(self.red if mover is Colour.RED else self.yellow, self.red | self.yellow, geometry)
        assumed = self.equal_counts and not self.to_move
        if assumed and self.doubt and not position.finished:
            remedy = Remedy("to_move", None, "to say whether red or yellow is to move")
            raise NotationError(f"both colours have as many discs, and {self.doubt}", remedy=remedy)
        return Setup(position, mover, None, assumed, self.notation)


@cache
def cell_order(geometry: Geometry, notation: Notation) -> list[int]:
    """The cells as bitboards, in the order in which a notation lists them."""
    if notation is Notation.COLUMNS:
        return [geometry.cell(column, row) for column in geometry.columns for row in geometry.rows]
    rows = geometry.rows if notation is Notation.BOTTOM_FIRST else reversed(geometry.rows)
    return [geometry.cell(column, row) for row in rows for column in geometry.columns]


def read_cells(shape: tuple[int, ...], cells: Sequence[str], geometry: Geometry, notation: Notation | None) -> Discs:
    shape, rows = tuple([length for length in shape if length != 1]), (geometry.height, geometry.width)
    if notation in PLANE_NOTATIONS or shape in ((2, *rows), (*rows, 2)):
        return _read_planes(shape, cells, geometry, notation)
    if notation is None:  # UCI's letters are the one sign that cells run up each column.
        uci = "b" in cells and {*cells} <= {*"xob"} and shape != rows
        notation = Notation.COLUMNS if uci else Notation.GRID
    if shape not in (rows, (geometry.cell_count,)) and (shape, notation) != (rows[::-1], Notation.COLUMNS):
        raise _wrong_shape(shape, cells, geometry)
    places = dict.fromkeys(cells, 0)
    for cell, bit in zip(cells, cell_order(geometry, notation), strict=True):
        places[cell] |= bit
    red, yellow = _disc_symbols(places, geometry)
    drawn_as = meaning(red) or Colour.RED, meaning(yellow) or Colour.YELLOW
    foreign = drawn_as[0] != Colour.RED and drawn_as[1] != Colour.YELLOW
    doubt = f"either may have begun: {red} is read as red, and {yellow} as yellow" if foreign else None
    return Discs(places.get(red, 0), places.get(yellow, 0), notation, None, doubt, drawn_as)


def _disc_symbols(places: dict[str, int], geometry: Geometry) -> tuple[str, str]:
    """Which symbols are Red's and Yellow's. Another colour takes the part that is free."""
    parts: dict[str, str] = {}
    others, hole = [], _hole(places, geometry)
    for symbol in sorted(places):
        if not (part := meaning(symbol)):
            raise NotationError(f"a cell holds {quoted(symbol)}: write 0 for empty, 1 for red and 2 for yellow")
        if symbol == hole:
            continue
        if part not in (EMPTY, Colour.RED, Colour.YELLOW):
            others.append(symbol)
        elif parts.setdefault(part, symbol) != symbol:
            raise NotationError(f'the grid has both "{parts[part]}" and "{symbol}" for {part} cells: use one symbol')
    red = parts.get(Colour.RED) or (others.pop(0) if others else "")
    yellow = parts.get(Colour.YELLOW) or (others.pop(0) if others else "")
    if others:
        raise NotationError(f"the grid has discs of more than two colours: {red}, {yellow} and {others[0]}")
    return red, yellow


def _hole(places: dict[str, int], geometry: Geometry) -> str | None:
    """What stands for an empty cell if no symbol means that: a third colour, or an O that has no X to play against."""
    if EMPTY in map(meaning, places):
        return None
    if len(places) == 2 and max(map(int.bit_count, places.values())) == (geometry.cell_count + 1) // 2:
        return None  # The board is full.
    rings = _RINGS if _CROSSES.isdisjoint(places) else set()
    spare = [symbol for symbol in sorted(places) if symbol in rings or meaning(symbol) not in tuple(Colour)]
    on_top = [symbol for symbol in spare if not legality.floating(geometry, geometry.all_cells ^ places[symbol])]
    return max(on_top or spare, key=lambda symbol: places[symbol].bit_count(), default=None)


def _read_planes(shape: tuple[int, ...], cells: Sequence[str], geometry: Geometry, notation: Notation | None) -> Discs:
    rows, count = (geometry.height, geometry.width), geometry.cell_count
    if notation not in PLANE_NOTATIONS:
        remedy = Remedy("notation", Notation.PLANES.value, "if it is the mover's (red-planes, if Red's)")
        raise NotationError("without an action_mask or an observer, planes do not say whose is first", remedy=remedy)
    if shape not in ((2, *rows), (*rows, 2)) or not {*cells} <= {"0", "1"}:
        raise NotationError(f"planes hold 0 and 1 in the shape {(2, *rows)} or {(*rows, 2)}, and this has {shape}")
    planes = (cells[:count], cells[count:]) if shape[0] == 2 else (cells[::2], cells[1::2])
    first, second = (read_cells(rows, plane, geometry, Notation.GRID).red for plane in planes)
    if first & second:
        raise NotationError("the planes have a cell that both players hold")
    if notation is Notation.RED_PLANES:
        return Discs(first, second, notation)
    if first.bit_count() < second.bit_count():
        return Discs(second, first, notation, Colour.YELLOW)
    return Discs(first, second, notation, Colour.RED)


def _wrong_shape(shape: tuple[int, ...], cells: Sequence[str], geometry: Geometry) -> NotationError:
    if len(shape) != 2:
        arranged = f" in the shape {shape}" if len(shape) > 2 else ""
        return wrong_size(f"found {len(cells)} cells{arranged}", "", geometry)
    error = wrong_size(f"found {shape[0]} rows of {shape[1]} cells", f"{shape[1]}x{shape[0]}", geometry)
    if shape == (geometry.width, geometry.height):
        with suppress(InputError):
            if read_cells(shape, cells, geometry, Notation.COLUMNS).checked(geometry).position.discs:
                error.remedy = Remedy("notation", Notation.COLUMNS.value, "if each runs up a column")
    return error


def _other_order(discs: Discs, geometry: Geometry) -> Remedy | None:
    """The notations in which the same cells would be a possible board, or else would at least stand."""
    if discs.notation not in _ORDERS:
        return None
    standing, possible = [], []
    for notation in _ORDERS:
        moved = list(zip(cell_order(geometry, discs.notation), cell_order(geometry, notation), strict=True))
        red, yellow = (sum(new for old, new in moved if stones & old) for stones in (discs.red, discs.yellow))
        if not legality.floating(geometry, red | yellow):
            standing.append(notation)
            with suppress(ImpossibleBoardError):
                legality.check(geometry, red, yellow, discs.to_move)
                possible.append(notation)
    if len(fitting := possible or standing) > 1:
        return Remedy("notation", None, f"to read it as {' or as '.join(fitting)}")
    return Remedy("notation", fitting[0].value, f"if it is {fitting[0].description}") if fitting else None
