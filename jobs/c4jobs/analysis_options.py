"""What solve, review, pipe and label are given: a position, a time limit, and the book and cores to use."""

import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c4solver import Geometry, InputError, Notation, NotationError, Setup, Solver, read_position
from c4solver.machine import available_cpus
from c4solver.notation import MAX_RECORD

if TYPE_CHECKING:
    from c4book.analysis import Analyst

Time = Annotated[
    str | None,
    typer.Option(
        "--time", metavar="SECONDS", help="Stop searching after this long: seconds, or fast, standard, deep (1, 3, 7)."
    ),
]
ToMove = Annotated[
    str | None,
    typer.Option(
        "--to-move", metavar="COLOUR", help="Whose turn it is: red (x, 1) or yellow (o, 2). [default: Red began]"
    ),
]
NotationName = Annotated[
    str | None,
    typer.Option(
        "--notation",
        metavar="NAME",
        help=f"How positions are written: {', '.join(Notation)}. [default: moves or grid, whichever fits]",
    ),
]

COUNTS_FROM_ONE = "The moves were read as counting from 0. This answer counts columns from 1."

_STDIN = 0
_FILE_NAME = re.compile(r"[^?]*\w\.(?![xo]+$)[a-z]{2,5}")


def chosen_book(book: Path | None, no_book: bool) -> Path | bool:
    if book and no_book:
        raise InputError("--book and --no-book contradict each other: give one")
    return book or not no_book


def open_analyst(
    book: Path | None, no_book: bool, board: str | None, cpus: int | None, memory: str | None
) -> "Analyst":
    from c4book.analysis.analyst import Analyst, open_book, table_size

    opened, geometry = open_book(chosen_book(book, no_book), board)
    return Analyst(
        opened, Solver(memory or table_size(opened), threads=cpus or available_cpus(), board=geometry), geometry
    )


def given_position(
    words: list[str] | None, geometry: Geometry, zero_based: bool, to_move: str | None, notation: str | None
) -> Setup:
    """The position in the arguments, in the file that they name, or on standard input."""
    read = partial(read_position, zero_based=zero_based, to_move=to_move, notation=notation, board=geometry)
    text = " ".join(words or [])
    if text == "-" or (not words and not os.isatty(_STDIN)):
        if os.isatty(_STDIN):
            print("Waiting for input: type the moves or the grid, then Ctrl-D.", file=sys.stderr)
        text = _read(_STDIN, "standard input")
    else:
        try:
            return read(text)
        except InputError:
            if not (os.path.exists(text) or _FILE_NAME.fullmatch(text)):  # noqa: PTH110 (a grid is too long for Path)
                raise
        text = _read(text, text)
        if not text.strip():
            raise NotationError(f"{' '.join(words or [])} is empty: it holds no position")
    return read(text)


def _read(file: str | int, name: str) -> str:
    try:
        with open(file, encoding="utf-8-sig", closefd=file != _STDIN) as text:
            return text.read(MAX_RECORD + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise NotationError(f"{name} is not UTF-8 text: save it as UTF-8") from None
