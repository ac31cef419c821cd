"""The flags of the commands that answer about positions, and the analyst that they call for."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c4solver import InputError, Notation, Solver
from c4solver.machine import available_cpus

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


def chosen_book(book: Path | None, no_book: bool) -> Path | bool:
    if book and no_book:
        raise InputError("--book and --no-book contradict each other: give one")
    return book or not no_book


def open_analyst(
    book: Path | None, no_book: bool, board: str | None, cpus: int | None, memory: str | None
) -> "Analyst":
    from c4book.analysis import Analyst
    from c4book.analysis.books import open_book, table_size

    opened, geometry = open_book(chosen_book(book, no_book), board)
    return Analyst(
        opened, Solver(memory or table_size(opened), threads=cpus or available_cpus(), board=geometry), geometry
    )
