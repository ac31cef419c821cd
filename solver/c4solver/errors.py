"""What can go wrong with a position or a search. Each message is one line that names the cause."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

_LONGEST_QUOTE = 100


class Remedy(NamedTuple):
    """The setting that would settle an error, and `when` it is right. With no `value`, the user must choose one."""

    setting: str
    value: str | bool | None
    when: str

    def as_flag(self) -> str:
        flag = f"--{self.setting.replace('_', '-')}"
        return f"{flag} {self.value}" if isinstance(self.value, str) else flag

    def as_keyword(self) -> str:
        return f"{self.setting}=" + (f'"{self.value}"' if isinstance(self.value, str) else f"{self.value or '...'}")

    def as_parameter(self) -> str:
        return f"{self.setting}={'true' if self.value is True else self.value or '...'}"


class C4Error(Exception):
    """The base of every error that c4book raises on purpose. As text, it spells its `remedy` for Python."""

    def __init__(self, *arguments: object, remedy: Remedy | None = None) -> None:
        super().__init__(*arguments)
        self.remedy = remedy

    @property
    def message(self) -> str:
        """The cause, without the remedy."""
        return self._cause() if self.remedy else str(self)

    def worded(self, spell: Callable[[Remedy], str]) -> str:
        """The cause, and the remedy as a command, Python or HTTP spells it."""
        return f"{self.message}; {self.remedy.when}, add {spell(self.remedy)}" if self.remedy else str(self)

    def __str__(self) -> str:
        return self.worded(Remedy.as_keyword) if self.remedy else self._cause()

    def _cause(self) -> str:
        return super().__str__()


class InputError(C4Error, ValueError):
    """Something that was given cannot be used: a position, a setting or a file."""


class IllegalMoveError(InputError):
    """Move `number` of `moves` cannot be played."""

    def __init__(self, moves: str, number: int, reason: str, *, remedy: Remedy | None = None) -> None:
        super().__init__(moves, number, reason, remedy=remedy)
        self.moves, self.number, self.reason = moves, number, reason

    def _cause(self) -> str:
        return f"move {self.number} of {quoted(self.moves)}: {self.reason}"


class ZeroBasedError(IllegalMoveError):
    """Moves that were read as counting from 1 include a 0, and would be a game if they counted from 0."""


class FullColumnError(IllegalMoveError):
    """A move goes into a full `column`, which counts from 1 here however the move was written."""

    def __init__(self, moves: str, number: int, reason: str, column: int = 0) -> None:
        super().__init__(moves, number, reason)
        self.column = column


class MoveAfterEndError(IllegalMoveError):
    """A move follows the one that made four."""


class NotationError(InputError):
    """Text, an array or a record is no position in any notation, or could be two."""


class WrongSizeError(NotationError):
    """A position belongs to another board. `size` names that board, if it is one that can be chosen."""

    def __init__(self, message: str, size: str | None = None) -> None:
        super().__init__(message, remedy=Remedy("board", size, "if that size is meant") if size else None)
        self.size = size


class ImpossibleBoardError(InputError):
    """A board breaks the rules. `rows` draws it as it was read; `cells` has the (column, row) of any discs at fault."""

    def __init__(
        self,
        message: str,
        cells: Sequence[tuple[int, int]] = (),
        rows: Sequence[str] = (),
        remedy: Remedy | None = None,
    ) -> None:
        super().__init__(message, remedy=remedy)
        self.cells, self.rows = list(cells), list(rows)


class GameOverError(InputError):
    """A finished game was given where there must be a move to make."""


class SearchStoppedError(C4Error):
    """A search was stopped before it had proven what was asked."""


def quoted(text: str) -> str:
    """Input as a message shows it: in quotes, on one line, and cut short if it is long."""
    shown = "".join(
        " " if letter.isspace() else letter if letter.isprintable() else ascii(letter)[1:-1]
        for letter in text[:_LONGEST_QUOTE]
    )
    is_cut = max(len(text), len(shown)) > _LONGEST_QUOTE
    return f'"{shown[:_LONGEST_QUOTE]}..."' if is_cut else f'"{shown}"'
