import sys
from pathlib import Path
from typing import Annotated

import typer

from c4jobs.analysis_options import NotationName, ToMove, chosen_book
from c4jobs.options import Address, BoardSize, BookFile, Cpus, Force, Memory, NoBook, Wdl, ZeroBased
from c4jobs.progress import progress_display
from c4jobs.table_options import HasHeader, PositionColumn, Prefix, SkipRows

MoveColumnName = Annotated[
    str | None, typer.Option("--move-column", metavar="NAME", help="The column with the move that an agent chose.")
]
MoveBase = Annotated[
    int | None,
    typer.Option(
        "--move-base", min=0, max=1, metavar="0|1", help="The first column's number there. [default: as in positions]"
    ),
]


def label(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A text, CSV, JSON or Parquet file; .gz is read too.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write. Its name gives its format.")],
    column: PositionColumn = None,
    header: HasHeader = None,
    skip_rows: SkipRows = 0,
    notation: NotationName = None,
    board: BoardSize = None,
    move_column: MoveColumnName = None,
    move_base: MoveBase = None,
    prefix: Prefix = "c4_",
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

    Each row gets its outcome, its score, a score for each column and the best columns. A bad row is reported and
    marked, the rest is kept, and the exit status is 1.

    Example: c4book label games.csv labelled.parquet --move-column action
    """
    import c4book
    from c4jobs.label_report import agent_record, summary

    with progress_display("rows") as progress:
        done = c4book.label(
            source,
            output,
            column=column,
            header=header,
            skip_rows=skip_rows,
            notation=notation,
            board=board,
            move_column=move_column,
            move_base=move_base,
            prefix=prefix,
            exact=not wdl,
            zero_based=zero_based,
            to_move=to_move,
            book=chosen_book(book, no_book),
            force=force,
            cpus=cpus,
            memory=memory,
            address=address,
            progress=progress,
        )
    if move_column is not None:
        print(*agent_record(done, not wdl), sep="\n", flush=True)
    print(*summary(done, output, prefix), sep="\n", file=sys.stderr)
    raise typer.Exit(int(done.bad_rows > 0))
