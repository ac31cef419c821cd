"""The flags that several commands share, so that each means the same everywhere."""

from pathlib import Path
from typing import Annotated

import typer

Address = Annotated[
    str | None,
    typer.Option("--address", metavar="HOST:PORT", help="Run on this Ray cluster instead of on this machine alone."),
]
BoardSize = Annotated[
    str | None,
    typer.Option("--board", metavar="WxH", help="The board's columns and rows, such as 8x7. [default: 7x6]"),
]
BookFile = Annotated[
    Path | None, typer.Option("--book", "-b", metavar="FILE", help="Use this book instead of the one that ships.")
]
Cpus = Annotated[
    int | None, typer.Option("--cpus", min=1, metavar="N", help="Cores to use on each machine. [default: all]")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Memory = Annotated[
    str | None,
    typer.Option("--memory", metavar="SIZE", help="Size of the search table on each machine, such as 512MB or 4GB."),
]
NoBook = Annotated[bool, typer.Option("--no-book", help="Read no book: prove everything by search.")]
Wdl = Annotated[bool, typer.Option("--wdl", "-w", help="Prove only win, draw or loss, which is faster.")]
ZeroBased = Annotated[bool, typer.Option("--zero-based", help="Count the columns in the input from 0.")]
