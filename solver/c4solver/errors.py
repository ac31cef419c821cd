"""What can go wrong with a position or a search. Each message is one line that names the cause."""

from collections.abc import Sequence


class C4Error(Exception):
    """The base of every error that c4book raises on purpose."""


class InputError(C4Error, ValueError):
    """Something that was given cannot be used: a position, a setting or a file."""


class IllegalMoveError(InputError):
    """A move names no column, a full one, or follows the end of the game."""

    def __init__(self, moves: str, number: int, reason: str) -> None:
        super().__init__(moves, number, reason)
        self.moves, self.number, self.reason = moves, number, reason

    def __str__(self) -> str:
        return f'move {self.number} of "{self.moves}": {self.reason}'


class ZeroBasedError(IllegalMoveError):
    """Moves that were read as columns 1-7 include a 0."""


class NotationError(InputError):
    """Text or an array is no position in any notation."""


class ImpossibleBoardError(InputError):
    """A board breaks the rules of the game. `cells` has the (column, row) of the discs at fault, if any are."""

    def __init__(self, message: str, cells: Sequence[tuple[int, int]] = ()) -> None:
        super().__init__(message)
        self.cells = list(cells)


class GameOverError(InputError):
    """A finished game was given where there must be a move to make."""


class SearchStoppedError(C4Error):
    """A search was stopped before it had proven what was asked."""
