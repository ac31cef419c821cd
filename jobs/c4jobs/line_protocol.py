"""The lines that Pascal Pons's solver reads and writes."""

import sys
from collections.abc import Iterator

from c4book.analysis import Analyst
from c4solver import Bounds, IllegalMoveError, InputError, Position
from c4solver.notation import MAX_TEXT

FULL_COLUMN = -1000


class InvalidMoveError(InputError):
    """A move cannot be played, or makes four: the protocol has no answer for a won game."""

    def __init__(self, moves: str, number: int) -> None:
        super().__init__(f'Invalid move {number} "{moves}"')


def read_lines() -> Iterator[str]:
    """Each line of standard input as soon as it is whole. Of an overlong line, only the start is kept."""
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
        while line := lines.readline(MAX_TEXT):
            rest = line
            while len(rest) == MAX_TEXT and not rest.endswith("\n"):
                rest = lines.readline(MAX_TEXT)
            yield line.rstrip()


def answer(analyst: Analyst, moves: str, columns: bool, exact: bool) -> str:
    """What follows the moves in the reply."""
    try:
        position = Position.from_moves(moves, analyst.geometry)
    except IllegalMoveError as error:
        ended = Position.from_moves(moves[: error.number - 1], analyst.geometry).won
        raise InvalidMoveError(moves, error.number - 1 if ended else error.number) from None
    if position.won:
        raise InvalidMoveError(moves, len(moves))
    if not columns:
        return _number(analyst.value(position, exact=exact), exact)
    found = analyst.columns(position, exact=exact)
    return " ".join(_number(bounds, exact) if bounds else str(FULL_COLUMN) for bounds in found)


def _number(bounds: Bounds, exact: bool) -> str:
    return str(bounds.low if exact else 1 if bounds.low > 0 else -1 if bounds.high < 0 else 0)
