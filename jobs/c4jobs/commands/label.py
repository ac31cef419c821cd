import sys
from pathlib import Path
from typing import Annotated

import typer

from c4jobs.analysis_options import ToMove, chosen_book
from c4jobs.options import Address, BookFile, Cpus, Force, Memory, NoBook, Wdl, ZeroBased
from c4jobs.progress import progress_display

PositionColumn = Annotated[
    str | None,
    typer.Option("--column", metavar="NAME", help="The column with the position. [default: moves, position or board]"),
]
MoveColumn = Annotated[
    str | None, typer.Option("--move-column", metavar="NAME", help="The column with the move that an agent chose.")
]


def label(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A text, CSV, JSONL or Parquet file; .gz is read too.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write. Its name gives its format.")],
    column: PositionColumn = None,
    move_column: MoveColumn = None,
    prefix: Annotated[str, typer.Option("--prefix", metavar="TEXT", help="What the added names begin with.")] = "c4_",
    wdl: Wdl = False,
    to_move: ToMove = None,
    zero_based: ZeroBased = False,
    book: BookFile = None,
    no_book: NoBook = False,
    force: Force = False,
    cpus: Cpus = None,
    memory: Memory = None,
    address: Address = None,
) -> None:
    """Add proven scores to each row of a data file.

    Each row gets its outcome, its score, seven column scores and the best columns. A bad row is reported and marked,
    the rest is kept, and the exit status is 1.

    Example: c4book label games.csv labelled.parquet --move-column action
    """
    import c4book

    with progress_display("rows") as progress:
        done = c4book.label(
            source,
            output,
            column=column,
            move_column=move_column,
            prefix=prefix,
            exact=not wdl,
            zero_based=zero_based,
            to_move=to_move or "red",
            book=chosen_book(book, no_book),
            force=force,
            cpus=cpus,
            memory=memory,
            address=address,
            progress=progress,
        )
    bad = f" {done.bad_rows:,} of them could not be used: see the column {prefix}error." if done.bad_rows else ""
    print(f"Wrote {done.rows:,} row{'s' * (done.rows != 1)} to {output}.{bad}", file=sys.stderr)
    for count, what in [(done.best_moves, "was best")] * (not wdl) + [(done.kept_results, "kept the result")]:
        if done.moves:
            print(f"The move {what} in {count:,} of {done.moves:,} rows ({count / done.moves:.1%}).")
    raise typer.Exit(int(done.bad_rows > 0))
