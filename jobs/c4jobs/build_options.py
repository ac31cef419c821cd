"""What the commands for builds share. Each flag is None unless given, so that a settings file can fill it in."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Read settings from this TOML file. Flags win over it.")
]
Depth = Annotated[
    int | None,
    typer.Option("--depth", metavar="N", help="Most discs on the board, the root's included. [default: 10]"),
]
Exact = Annotated[
    bool | None,
    typer.Option("--exact/--wdl", help="Prove exact scores, or only win, draw or loss. [default: wdl]"),
]
JobFolder = Annotated[str, typer.Argument(metavar="DIR", help="A folder, or s3://bucket/prefix.")]
From = Annotated[
    str | None,
    typer.Option("--from", metavar="PATH", help="Start an exact build from the outcomes in this book or build."),
]
Root = Annotated[
    str | None, typer.Option("--root", metavar="MOVES", help="Only the positions that follow this opening, such as 44.")
]
