import sys
from pathlib import Path
from typing import Annotated

import typer

from c4book.exports.formats import READABLE
from c4jobs.options import BookFile, Force
from c4jobs.progress import progress_display
from c4jobs.table_options import HasHeader, PositionColumn, SkipRows

_VERDICTS = {
    "agrees": "agree with our book",
    "differs": "differ from our book",
    "missing": "are missing from the file, which reads as a win and is wrong",
    "unchecked": "are not in our book",
}


def import_(
    format: Annotated[
        str, typer.Argument(metavar="FORMAT", help=f"One of {', '.join(READABLE)}.", autocompletion=lambda: [*READABLE])
    ],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The other program's book.")],
    out: Annotated[Path, typer.Argument(metavar="OUT.csv", help="The rows to write.")],
    book: BookFile = None,
    column: PositionColumn = None,
    header: HasHeader = None,
    skip_rows: SkipRows = 0,
    force: Force = False,
) -> None:
    """Compare another solver's book with ours.

    Writes its positions as readable rows. Exits 1 if the books disagree, and the `verdict` column says where.

    Example: c4book import bitbully-8 book_8ply.dat rows.csv
    """
    from c4book import Book, import_book

    with Book(book) as ours, progress_display() as progress:
        comparison = import_book(
            format, file, out, ours, column=column, header=header, skip_rows=skip_rows, force=force, progress=progress
        )
    for verdict, meaning in _VERDICTS.items():
        if comparison.verdicts[verdict] or verdict in ("agrees", "differs"):
            print(f"{comparison.verdicts[verdict]:>11,} {meaning}")
    for row in comparison.examples:
        theirs, own = (_value(row[f"{side}outcome"], row[f"{side}score"]) for side in ("", "our_"))
        print(f'"{row["moves"]}": {theirs} {"by its absence" if row["verdict"] == "missing" else "there"}, {own} here')
    print(f"Wrote {comparison.verdicts.total():,} rows to {out}.", file=sys.stderr)
    if comparison.disagreements:
        raise typer.Exit(1)


def _value(outcome: object, score: object) -> str:
    return f"{outcome}" if score is None else f"{outcome} ({score})"
