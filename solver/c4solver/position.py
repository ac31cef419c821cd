"""A Connect Four position."""

from dataclasses import dataclass

from c4solver import bitboard, drawing, legality
from c4solver.errors import IllegalMoveError
from c4solver.geometry import BOARD, COLUMNS, WIDTH, cell
from c4solver.grid import Colour, Grid, read_grid

_BOTTOM_CELLS = {str(column): cell(column, 1) for column in COLUMNS}
_OFF_BOARD = ~BOARD


@dataclass(frozen=True, slots=True)
class Position:
    """A board, as two bitboards: the discs of the side to move, and all discs. `Position()` is the empty board."""

    mover: int = 0
    discs: int = 0

    @classmethod
    def from_moves(cls, moves: str) -> "Position":
        """The position after a string of columns 1-7, such as "4453". The last move may end the game."""
        mover = discs = 0
        try:
            for column in moves:
                mover ^= discs
                discs |= discs + _BOTTOM_CELLS[column]
        except KeyError:
            discs = _OFF_BOARD
        # One look at the result clears nearly every string, with both sides' discs laid side by side.
        if discs & _OFF_BOARD or (len(moves) > 6 and bitboard.fours((mover << 64) | (mover ^ discs))):
            _check_each_move(moves)
        return cls(mover, discs)

    @classmethod
    def from_grid(cls, grid: Grid, to_move: str | None = None) -> "Position":
        """The position on a board given as text or as an array. With equal counts Red moves, or else `to_move`."""
        board = read_grid(grid)
        return cls(*legality.check(board if to_move is None else board._replace(to_move=Colour.named(to_move)))[:2])

    @classmethod
    def from_key(cls, key: int) -> "Position":
        return cls(*bitboard.decode(key))

    @property
    def key(self) -> int:
        """The number that names this position and its mirror."""
        return bitboard.key(self.mover, self.discs)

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
        return bool(bitboard.fours(self.opponent))

    @property
    def finished(self) -> bool:
        return self.discs == BOARD or self.won

    @property
    def legal_columns(self) -> list[int]:
        return [] if self.won else [column for column in COLUMNS if bitboard.drop(self.discs, column)]

    def play(self, column: int) -> "Position":
        """The position after the mover drops a disc into a column (1-7)."""
        landing = bitboard.drop(self.discs, column) if column in COLUMNS and not self.won else 0
        if not landing:
            reason = "the game is over" if self.won else f"column {column} is full"
            raise IllegalMoveError(str(column), 1, reason if column in COLUMNS else _no_column(column))
        return Position(self.opponent, self.discs | landing)

    def mirror(self) -> "Position":
        return Position(bitboard.mirror(self.mover), bitboard.mirror(self.discs))

    def move_order(self) -> str | None:
        """Moves that lead to this position; None if no game does."""
        return legality.move_order(self.mover, self.discs)

    def rows(self, first: Colour = Colour.RED) -> list[str]:
        """The board, top row first, with x for Red and o for Yellow, if `first` began."""
        red = self.mover if (self.ply % 2 == 0) == (first is Colour.RED) else self.opponent
        return drawing.rows(red, red ^ self.discs)

    def __str__(self) -> str:
        return "\n".join(self.rows())

    def _repr_svg_(self) -> str:
        return drawing.svg(self.rows())


def _no_column(given: object) -> str:
    return f'"{given}" is not a column from 1 to {WIDTH}'


def _check_each_move(moves: str) -> None:
    mover = discs = 0
    for number, column in enumerate(moves, 1):
        if column not in _BOTTOM_CELLS:
            raise IllegalMoveError(moves, number, _no_column(column))
        if bitboard.fours(mover ^ discs):
            raise IllegalMoveError(moves, number, f"the game ended with move {number - 1}")
        landing = bitboard.drop(discs, int(column))
        if not landing:
            raise IllegalMoveError(moves, number, f"column {column} is full")
        mover, discs = mover ^ discs, discs | landing
