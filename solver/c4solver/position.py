"""A Connect Four position."""

from dataclasses import dataclass
from functools import cache

from c4solver import bitboard, drawing, legality
from c4solver.colours import Colour
from c4solver.errors import FullColumnError, IllegalMoveError, MoveAfterEndError, NotationError
from c4solver.geometry import STANDARD, BoardChoice, Geometry
from c4solver.keys import checked_key

_FIRST_FOUR = 7  # discs


@dataclass(frozen=True, slots=True)
class Position:
    """A board, as two bitboards: the discs of the side to move, and all discs. `Position()` is the empty 7x6 board."""

    mover: int = 0
    discs: int = 0
    geometry: Geometry = STANDARD

    @classmethod
    def empty(cls, board: BoardChoice = None) -> "Position":
        return cls(0, 0, Geometry.of(board))

    @classmethod
    def from_moves(cls, moves: str, board: BoardChoice = None) -> "Position":
        """The position after a move string: "4453" or, past nine columns, "ddec". The last move may end the game."""
        geometry = STANDARD if board is None else Geometry.of(board)
        bottom_cells, off_board = _bottom_cells(geometry), ~geometry.all_cells
        mover = discs = 0
        try:
            for column in moves:
                mover ^= discs
                discs |= discs + bottom_cells[column]
        except KeyError:
            discs = off_board
        # One look at the result clears nearly every string, with both sides' discs laid side by side.
        if discs & off_board or (
            len(moves) >= _FIRST_FOUR
            and bitboard.fours(geometry, (mover << (geometry.key_bits + geometry.rising)) | (mover ^ discs))
        ):
            _check_each_move(geometry, moves)
        return cls(mover, discs, geometry)

    @classmethod
    def from_grid(
        cls, grid: object, to_move: str | None = None, *, notation: str | None = None, board: BoardChoice = None
    ) -> "Position":
        """The position on a board given as text or as an array. With equal counts Red moves, or else `to_move`."""
        from c4solver.notation import read_position  # The readers are built on this class.

        setup = read_position(grid, to_move=to_move, notation=notation, board=board)
        if setup.notation == "moves" and isinstance(grid, str | list | tuple):
            raise NotationError("these are moves, not a grid: read_position reads both")
        return setup.position

    @classmethod
    def from_key(cls, key: int, board: BoardChoice = None) -> "Position":
        geometry = Geometry.of(board)
        return cls(*bitboard.decode(geometry, checked_key(key, geometry)), geometry)

    @property
    def key(self) -> int:
        """The number that names this position and its mirror."""
        return bitboard.key(self.geometry, self.mover, self.discs)

    @property
    def ply(self) -> int:
        """How many discs are on the board."""
        return self.discs.bit_count()

    @property
    def opponent(self) -> int:
        """The discs of the side that moved last."""
        return self.mover ^ self.discs

    @property
    def won(self) -> bool:
        """Whether the last move made four."""
        return bool(bitboard.fours(self.geometry, self.opponent))

    @property
    def finished(self) -> bool:
        return self.discs == self.geometry.all_cells or self.won

    @property
    def legal_columns(self) -> list[int]:
        geometry = self.geometry
        return (
            [] if self.won else [column for column in geometry.columns if bitboard.drop(geometry, self.discs, column)]
        )

    def discs_in(self, column: int) -> int:
        """How many discs a column holds."""
        return (self.discs & self.geometry.column_cells(column)).bit_count()

    def play(self, column: int) -> "Position":
        """The position after the mover drops a disc into a column. Columns count from 1."""
        geometry = self.geometry
        if column not in geometry.columns:
            raise IllegalMoveError(str(column), 1, f'"{column}" is not a column from 1 to {geometry.width}')
        if self.won:
            raise MoveAfterEndError(str(column), 1, "the game is over")
        if not (landing := bitboard.drop(geometry, self.discs, int(column))):
            raise FullColumnError(str(column), 1, f"column {column} is full", column)
        return Position(self.opponent, self.discs | landing, geometry)

    def mirror(self) -> "Position":
        geometry = self.geometry
        return Position(bitboard.mirror(geometry, self.mover), bitboard.mirror(geometry, self.discs), geometry)

    def move_order(self) -> str | None:
        """Moves that lead to this position; None if no game does, or on a large board if none is found soon."""
        return legality.move_order(self.geometry, self.mover, self.discs)

    def rows(self, first: Colour = Colour.RED) -> list[str]:
        """The board, top row first, with x for Red and o for Yellow, if `first` began."""
        red = self.mover if (self.ply % 2 == 0) == (first is Colour.RED) else self.opponent
        return drawing.rows(self.geometry, red, red ^ self.discs)

    def __str__(self) -> str:
        return "\n".join(self.rows())

    def _repr_svg_(self) -> str:
        return drawing.svg(self.rows())


@cache
def _bottom_cells(geometry: Geometry) -> dict[str, int]:
    return {symbol: geometry.cell(column, 1) for column, symbol in enumerate(geometry.symbols, 1)}


def _check_each_move(geometry: Geometry, moves: str) -> None:
    mover = discs = 0
    symbols = geometry.symbols
    for number, symbol in enumerate(moves, 1):
        if symbol not in symbols:
            raise IllegalMoveError(moves, number, f'"{symbol}" is not a column from {symbols[0]} to {symbols[-1]}')
        if bitboard.fours(geometry, mover ^ discs):
            raise MoveAfterEndError(moves, number, f"the game ended with move {number - 1}")
        landing = bitboard.drop(geometry, discs, symbols.index(symbol) + 1)
        if not landing:
            raise FullColumnError(moves, number, f"column {symbol} is full", symbols.index(symbol) + 1)
        mover, discs = mover ^ discs, discs | landing
