import shutil
import sys
import tempfile
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c4jobs.options import BookFile, Force
from c4solver import InputError

if TYPE_CHECKING:
    from c4book.sql.results import Preview

_TABLE_ROWS = 1000


class Style(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="The query, or - to read it from standard input.")],
    build: Annotated[
        str | None,
        typer.Option(
            "--build",
            metavar="DIR",
            help="A build, a proof, or s3://bucket/prefix. [default: the build in outputs/, or else --shipped]",
        ),
    ] = None,
    book: BookFile = None,
    shipped: Annotated[bool, typer.Option("--shipped", help="Read the book that ships with c4book.")] = False,
    format: Annotated[
        Style | None,
        typer.Option(
            "--format", metavar="FORMAT", case_sensitive=False, help="Print a table, csv or json. [default: table]"
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="FILE", help="Write a .csv, .json, .jsonl or .parquet file.")
    ] = None,
    force: Force = False,
) -> None:
    """Run SQL over a book, a build or a proof, with DuckDB.

    \b
    positions  ply, key, moves, outcome, score, symmetric, nodes
    moves      ply, key, moves, col, next_key, outcome, score, best
    parts      a proof's only view: ply, key, moves, outcome, score, low, high, nodes and more
    key('4453') is the key of a move string, and board('4453') draws it.

    Example: c4book query "select outcome, count(*) from positions where ply = 8 group by 1"
    """
    from c4book.book import SHIPPED
    from c4book.datafiles.kinds import ending
    from c4book.sql import results, views

    if [build is not None, book is not None, shipped].count(True) > 1:
        raise InputError("--build, --book and --shipped each say what to read: give only one")
    if output and format and ending(output) != f".{format}":
        raise InputError(f"--format {format} does not fit {output}: leave it out, as the file's ending decides")
    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if sql == "-" else sql
    with views.connect(build, book=SHIPPED if shipped else book) as connection:
        if output:
            print(f"Wrote {results.save(connection, text, output, force=force):,} rows to {output}.", file=sys.stderr)
        elif format in (Style.CSV, Style.JSON):
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, f"rows.{format}")
                results.save(connection, text, file)
                with file.open("rb") as rows:
                    shutil.copyfileobj(rows, sys.stdout.buffer)
                sys.stdout.flush()
        else:
            _print_table(results.preview(connection, text, _TABLE_ROWS))


def _print_table(preview: "Preview") -> None:
    """A cell may have several lines, as a board has."""
    rows = [[("NULL" if cell is None else cell).split("\n") for cell in row] for row in (preview.names, *preview.rows)]
    widths = [max(len(line) for cell in column for line in cell) for column in zip(*rows, strict=True)]
    rows.insert(1, [["-" * width] for width in widths])
    for row in rows:
        for line in zip_longest(*row, fillvalue=""):
            cells = zip(line, widths, preview.numeric, strict=True)
            print("  ".join(text.rjust(width) if right else text.ljust(width) for text, width, right in cells).rstrip())
        if max(map(len, row)) > 1 and row is not rows[-1]:
            print()
    if preview.more:
        print(f"These are the first {_TABLE_ROWS:,} rows: --format csv or --output gives all.", file=sys.stderr)
