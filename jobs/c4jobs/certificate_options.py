"""The flags of the commands that write a certificate, and what they say of it."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c4solver.plurals import counted

if TYPE_CHECKING:
    from c4book.certificates.making import WrittenStrategy

Certificate = Annotated[
    Path | None,
    typer.Option(
        "--certificate", metavar="DIR", help="Write the proof as strategies, with a checker, to a new folder."
    ),
]


def certificate_text(folder: Path, strategies: "list[WrittenStrategy]") -> str:
    rows = [f"{own.claim}: {folder / own.claim.file_name}, {counted(own.lines, 'line')}" for own in strategies]
    return "\n".join(
        [*rows, f"To check {'it' if len(rows) == 1 else 'them'}: python3 {shlex.quote(str(folder / 'check.py'))}"]
    )
