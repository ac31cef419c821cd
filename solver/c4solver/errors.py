"""What can go wrong with a position or a search. Each message is one line that names the cause."""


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


class ImpossibleBoardError(InputError):
    """A board breaks the rules of the game."""


class GameOverError(InputError):
    """A finished game was given where there must be a move to make."""


class SearchStoppedError(C4Error):
    """A search was stopped before it had proven what was asked."""
