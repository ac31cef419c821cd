"""Reading a position however it is written: as moves or as a grid, as text or as an array."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from c4solver import legality
from c4solver.errors import IllegalMoveError, NotationError, ZeroBasedError
from c4solver.geometry import STANDARD
from c4solver.grid import EMPTY, RED, YELLOW, Colour, Discs, read_grid
from c4solver.position import Position

Written: TypeAlias = Any
"""A `Position` or `Setup`, moves or a grid as text or a list, an array, or Kaggle's or PettingZoo's mapping."""

MAX_TEXT = 10_000

PLAIN_MOVES = re.compile(rf"[1-{STANDARD.width}]{{0,{STANDARD.cell_count - 1}}}")
_SPACING = re.compile(r"""[\s,;\[\]()"']""")
_DAMAGED = re.compile(r"\d+([.,]\d+)?e\+\d+|\d+\.\d+(e\d+)?")
_GRID_SYMBOLS = frozenset(EMPTY + RED + YELLOW)
_FROM_LETTERS = str.maketrans("abcdefg", "1234567")
_FROM_ZERO = str.maketrans("0123456", "1234567")


@dataclass(frozen=True, slots=True)
class Setup:
    """A position as people see it: with colours and, where they are known, the moves that were played."""

    position: Position
    to_move: Colour
    played: str | None = None
    turn_assumed: bool = False

    @property
    def moves(self) -> str | None:
        """The moves that were played, or else some that lead here; None if no game does."""
        return self.position.move_order() if self.played is None else self.played

    @property
    def first(self) -> Colour:
        """The colour that began."""
        return self.to_move.other if self.position.ply % 2 else self.to_move

    def play(self, column: int) -> "Setup":
        played = None if self.played is None else f"{self.played}{column}"
        return Setup(self.position.play(column), self.to_move.other, played)


def read_position(given: Written, *, zero_based: bool = False, to_move: str | None = None) -> Setup:
    """Reads any notation. `to_move` is the colour whose turn it is; without it, Red began or has fewer discs."""
    colour, found = None if to_move is None else Colour.named(to_move), parse(given, zero_based)
    if isinstance(found, Setup):
        return found if colour is None else replace(found, to_move=colour)
    said = colour or found.to_move
    mover, discs, colour = legality.check(found._replace(to_move=said))
    return Setup(Position(mover, discs), colour, turn_assumed=not said and discs.bit_count() % 2 == 0)


def parse(given: Written, zero_based: bool) -> Setup | Discs:
    """Where moves lead if Red began, or else the discs of a grid, which may yet break the rules."""
    if (
        isinstance(given, list | tuple)
        and len(given) <= STANDARD.cell_count
        and all(type(move) is int for move in given)
    ):
        given = str(given) if len(given) < STANDARD.cell_count or max(given) > 2 else given
    if isinstance(given, str):
        if not zero_based and PLAIN_MOVES.fullmatch(given):
            return _red_began(Position.from_moves(given), given)
        if len(given) > MAX_TEXT:
            raise NotationError(f"a position has at most {MAX_TEXT:,} characters")
        if given.lstrip().startswith("{"):
            return read_grid(_read_json(given))
        return read_grid(given) if _is_grid(given) else _red_began(*_read_moves(given, zero_based))
    if isinstance(given, Position):
        return _red_began(given, None)
    if isinstance(given, int | float):
        raise NotationError(f"{given} is a number, which can lose moves: give move strings as text")
    return given if isinstance(given, Setup | Discs) else read_grid(given)


def read_column(given: object, *, zero_based: bool = False) -> int:
    """One move, written as in a move string."""
    _, moves = _read_moves(str(given).strip().removesuffix(".0"), zero_based)
    if len(moves) != 1:
        raise NotationError(f'"{given}" is not one column')
    return int(moves)


def _red_began(position: Position, played: str | None) -> Setup:
    return Setup(position, Colour.YELLOW if position.ply % 2 else Colour.RED, played)


def _is_grid(text: str) -> bool:
    """Grids and moves share only b, 0, 1 and 2, and no game has more moves in three columns than they hold."""
    symbols = _SPACING.sub("", text.lower())
    drawn = sum(map(_GRID_SYMBOLS.__contains__, symbols))
    if symbols.isdigit():
        return drawn > 3 * STANDARD.height and ("0" in symbols or len(symbols) == STANDARD.cell_count)
    return (
        drawn > 3 * STANDARD.height
        or drawn + symbols.count("b") >= STANDARD.cell_count - STANDARD.width
        or set(symbols) >= {".", "x"}
    )


def _read_moves(text: str, zero_based: bool) -> tuple[Position, str]:
    """Where the moves lead, and the moves as digits 1-7. Errors quote the moves as they were written."""
    if _DAMAGED.fullmatch(text.strip().lower()):
        raise NotationError(f'"{text.strip()}" is a number that has lost its moves: store move strings as text')
    lines = [line for line in (_SPACING.sub("", line) for line in text.splitlines()) if line]
    written = "".join(lines)
    if 1 < len(lines) < len(written):
        raise NotationError(f"found {len(lines)} lines that are not a grid: give one position, with its moves on one")
    if written and written[0] in "abcdefgABCDEFG":
        columns, table = "abcdefg", _FROM_LETTERS
    else:
        columns, table = ("0123456", _FROM_ZERO) if zero_based else ("1234567", {})
    for number, move in enumerate(written, 1):
        if move.lower() not in set(columns):
            reason = f'"{move}" is not a column from {columns[0]} to {columns[-1]}'
            if move == "0" and written.isdigit():
                raise ZeroBasedError(written, number, f"{reason}; if columns count from 0, add --zero-based")
            raise IllegalMoveError(written, number, reason)
    moves = written.lower().translate(table)
    try:
        return Position.from_moves(moves), moves
    except IllegalMoveError as error:
        reason = error.reason.replace(f"column {moves[error.number - 1]}", f"column {written[error.number - 1]}")
        raise IllegalMoveError(written, error.number, reason) from None


def _read_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise NotationError(f"the position is not valid JSON: {error}") from None
