"""What can go wrong with a request, and how each cause is told to the client: a status, a kind and the details."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from http import HTTPStatus

from fastapi import Response
from pydantic_core import to_json

from c4solver import (
    C4Error,
    FullColumnError,
    GameOverError,
    IllegalMoveError,
    ImpossibleBoardError,
    InputError,
    MoveAfterEndError,
    NotationError,
    Remedy,
    SearchStoppedError,
    WrongSizeError,
    ZeroBasedError,
)

_MAX_DETAIL = 500


class ForbiddenError(C4Error):
    """A request comes from another site's page, or is addressed to another host."""


class BodyTooLargeError(C4Error):
    """A request's body is over the limit."""


class HeadTooLargeError(C4Error):
    """A request's address and headers are over the limit."""


class TooSlowError(C4Error):
    """A request was begun and not finished."""


class BusyError(C4Error):
    def __init__(self) -> None:
        super().__init__("every search thread is busy: try again shortly")


class StoppingError(C4Error):
    def __init__(self) -> None:
        super().__init__("the service is stopping: try again when it is back")


class ProblemKind(StrEnum):
    BAD_REQUEST = auto()
    NOTATION = auto()
    WRONG_SIZE = auto()
    ILLEGAL_MOVE = auto()
    FULL_COLUMN = auto()
    ZERO_BASED = auto()
    GAME_OVER = auto()
    IMPOSSIBLE_BOARD = auto()
    FORBIDDEN = auto()
    TOO_LARGE = auto()
    TOO_SLOW = auto()
    BUSY = auto()
    OUT_OF_TIME = auto()
    STOPPING = auto()


# An error is of the kind of its nearest class here.
KINDS: dict[type[C4Error], tuple[ProblemKind, HTTPStatus]] = {
    InputError: (ProblemKind.BAD_REQUEST, HTTPStatus.BAD_REQUEST),
    NotationError: (ProblemKind.NOTATION, HTTPStatus.BAD_REQUEST),
    WrongSizeError: (ProblemKind.WRONG_SIZE, HTTPStatus.BAD_REQUEST),
    IllegalMoveError: (ProblemKind.ILLEGAL_MOVE, HTTPStatus.BAD_REQUEST),
    ZeroBasedError: (ProblemKind.ZERO_BASED, HTTPStatus.BAD_REQUEST),
    FullColumnError: (ProblemKind.FULL_COLUMN, HTTPStatus.BAD_REQUEST),
    MoveAfterEndError: (ProblemKind.GAME_OVER, HTTPStatus.BAD_REQUEST),
    GameOverError: (ProblemKind.GAME_OVER, HTTPStatus.BAD_REQUEST),
    ImpossibleBoardError: (ProblemKind.IMPOSSIBLE_BOARD, HTTPStatus.BAD_REQUEST),
    ForbiddenError: (ProblemKind.FORBIDDEN, HTTPStatus.FORBIDDEN),
    BodyTooLargeError: (ProblemKind.TOO_LARGE, HTTPStatus.REQUEST_ENTITY_TOO_LARGE),
    HeadTooLargeError: (ProblemKind.TOO_LARGE, HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE),
    TooSlowError: (ProblemKind.TOO_SLOW, HTTPStatus.REQUEST_TIMEOUT),
    BusyError: (ProblemKind.BUSY, HTTPStatus.SERVICE_UNAVAILABLE),
    SearchStoppedError: (ProblemKind.OUT_OF_TIME, HTTPStatus.SERVICE_UNAVAILABLE),
    StoppingError: (ProblemKind.STOPPING, HTTPStatus.SERVICE_UNAVAILABLE),
}


@dataclass(frozen=True, slots=True)
class Problem:
    """What is wrong: `detail` says it in one line, and the rest as data.

    For an impossible board, `board` has its rows as they were read, and `cells` the (column, row) of any discs at
    fault. For a move that cannot be played, `move` counts it from 1, and `column` is the one that is full. For a
    grid of another size, `size` is the board that would read it.
    """

    detail: str
    kind: ProblemKind
    cells: Sequence[tuple[int, int]] = ()
    board: list[str] | None = None
    move: int | None = None
    column: int | None = None
    size: str | None = None

    @classmethod
    def of(cls, error: C4Error) -> "Problem":
        detail, (kind, _) = _one_line(error), _classify(error)
        match error:
            case ImpossibleBoardError():
                return cls(detail, kind, cells=error.cells, board=error.rows)
            case WrongSizeError():
                return cls(detail, kind, size=error.size)
            case FullColumnError():
                return cls(detail, kind, move=error.number, column=error.column)
            case IllegalMoveError():
                return cls(detail, kind, move=error.number)
        return cls(detail, kind)

    def json(self) -> bytes:
        return to_json(self)


def refusal(error: C4Error) -> Response:
    _, status = _classify(error)
    headers = {"Retry-After": "1"} if status == HTTPStatus.SERVICE_UNAVAILABLE else None
    return Response(Problem.of(error).json(), status, headers, "application/json")


def _classify(error: C4Error) -> tuple[ProblemKind, HTTPStatus]:
    return next(KINDS[ancestor] for ancestor in type(error).__mro__ if ancestor in KINDS)


def _one_line(error: C4Error) -> str:
    """A message may quote input of any length, and with half of a surrogate pair in it, which UTF-8 cannot carry."""
    message = error.worded(Remedy.as_parameter)
    if len(message) > _MAX_DETAIL:
        message = f"{message[: _MAX_DETAIL // 2]}...{message[-_MAX_DETAIL // 2 :]}"
    return message.encode(errors="replace").decode()
