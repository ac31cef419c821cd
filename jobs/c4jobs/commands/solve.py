import json
from typing import Annotated

import typer

from c4jobs.analysis_options import COUNTS_FROM_ONE, Time, ToMove, given_position, open_analyst
from c4jobs.options import BookFile, Cpus, Json, Memory, NoBook, Wdl, ZeroBased


def solve(
    position: Annotated[
        list[str] | None,
        typer.Argument(metavar="POSITION", help="Moves, a grid, a file that holds either, or - for standard input."),
    ] = None,
    as_json: Json = False,
    wdl: Wdl = False,
    time: Time = None,
    line: Annotated[bool, typer.Option("--line", help="Follow best play to the end of the game.")] = False,
    to_move: ToMove = None,
    zero_based: ZeroBased = False,
    book: BookFile = None,
    no_book: NoBook = False,
    cpus: Cpus = None,
    memory: Memory = None,
) -> None:
    """Score all seven columns of a position, and say why.

    Moves are columns 1-7 or letters a-g. A grid is six rows such as "...xo..", Kaggle's 42 numbers, or a UCI row.

    Example: c4book solve 4453
    """
    from c4book.analysis.limits import stop_after
    from c4jobs.analysis_text import analysis_so_far, analysis_text, last_of

    setup = given_position(position, zero_based, to_move)
    stop, analyst = stop_after(time), open_analyst(book, no_book, cpus, memory)
    analysis = last_of(analyst.analyses(setup, exact=not wdl, line=line, stop=stop), analysis_so_far)
    typer.echo(json.dumps(analysis.as_json()) if as_json else analysis_text(analysis))
    if zero_based and not as_json:
        typer.echo(f"\n{COUNTS_FROM_ONE}")
