"""What solve, review, pipe and label are given: a position, a time limit, and the book and cores to use."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from c4solver import InputError, NotationError, Setup, Solver, read_position
from c4solver.machine import available_cpus
from c4solver.notation import MAX_TEXT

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

_FILE_NAME = re.compile(r".*\w\.[a-z]{2,5}")


def chosen_book(book: Path | None, no_book: bool) -> Path | bool:
    if book and no_book:
        raise InputError("--book and --no-book contradict each other: give one")
    return book or not no_book


def open_analyst(book: Path | None, no_book: bool, cpus: int | None, memory: str | None) -> "Analyst":
    from c4book.analysis import Analyst

    return Analyst(chosen_book(book, no_book), Solver(memory, threads=cpus or available_cpus()))


def given_position(words: list[str] | None, zero_based: bool, to_move: str | None) -> Setup:
    """The position in the arguments, in the file that they name, or on standard input."""
    text = " ".join(words or [])
    if text == "-" or (not words and not sys.stdin.isatty()):
        text = _read(open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False), "standard input")  # noqa: SIM115
    else:
        try:
            return read_position(text, zero_based=zero_based, to_move=to_move)
        except InputError:
            if not (os.path.exists(text) or _FILE_NAME.fullmatch(text)):  # noqa: PTH110 (a grid is too long for Path)
                raise
        try:
            text = _read(Path(text).open(encoding="utf-8-sig"), text)  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot read {text}: {error.strerror}") from None
    return read_position(text, zero_based=zero_based, to_move=to_move)


def _read(file: TextIO, name: str) -> str:
    try:
        with file:
            return file.read(MAX_TEXT + 1)
    except UnicodeDecodeError:
        raise NotationError(f"{name} is not UTF-8 text: save it as UTF-8") from None
