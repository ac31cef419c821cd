"""The flags that say how a table is laid out, which `label` shares with `import` and `sample`."""

from typing import Annotated

import typer

PositionColumn = Annotated[
    str | None,
    typer.Option(
        "--column",
        metavar="NAME",
        help="The position's column, by name or number, or FIRST..LAST for one a cell. [default: the only that fits]",
    ),
]
HasHeader = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether the first row has names. [default: if it plainly has]"),
]
Prefix = Annotated[str, typer.Option("--prefix", metavar="TEXT", help="What the added names begin with.")]
SkipRows = Annotated[
    int, typer.Option("--skip-rows", min=0, metavar="N", show_default=False, help="Leave out the first N lines.")
]
