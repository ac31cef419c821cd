import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from c4jobs.analysis_options import NotationName, Time, ToMove, open_analyst
from c4jobs.certificate_options import Certificate, certificate_text
from c4jobs.options import BoardSize, BookFile, Cpus, Json, Memory, NoBook, Wdl, ZeroBased
from c4jobs.position_input import COUNTS_FROM_ONE, given_position


def solve(
    position: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="POSITION", help="Moves, a grid, a record, a file that holds one, or - for standard input."
        ),
    ] = None,
    as_json: Json = False,
    wdl: Wdl = False,
    time: Time = None,
    line: Annotated[bool, typer.Option("--line", help="Follow best play to the end of the game.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Give the reason even where the scores need no search.")] = False,
    svg: Annotated[
        Path | None, typer.Option("--svg", metavar="FILE", help="Draw the board, the scores and the plan as a picture.")
    ] = None,
    certificate: Certificate = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the picture or the certificate if it exists.")
    ] = False,
    to_move: ToMove = None,
    zero_based: ZeroBased = False,
    notation: NotationName = None,
    board: BoardSize = None,
    book: BookFile = None,
    no_book: NoBook = False,
    cpus: Cpus = None,
    memory: Memory = None,
) -> None:
    """Score every column of a position, and say why.

    Moves are columns, as numbers from 1 or letters from a. A grid is rows such as "...xo..", top row first, a list of
    cells, or a UCI row. A record is JSON or a printed dict, such as Kaggle's.

    Example: c4book solve 4453
    """
    from c4book.analysis.limits import stop_after
    from c4book.files import atomic_output
    from c4jobs.analysis_svg import analysis_svg
    from c4jobs.analysis_text import analysis_so_far, analysis_text
    from c4jobs.live_line import last_of

    analyst = open_analyst(book, no_book, board, cpus, memory)
    setup, exact, written = given_position(position, analyst.geometry, zero_based, to_move, notation), not wdl, []
    stop_after(time)  # refuses a bad time before the long work
    with nullcontext() if svg is None else atomic_output(svg, force=force) as picture:
        if certificate:
            from c4book import certify
            from c4jobs.progress import progress_display

            with progress_display("lines") as progress:
                written = certify(setup, certificate, force=force, cpus=cpus, memory=memory, progress=progress)
        # A reason needs the search loaded, which takes far longer than an answer from the book.
        searches = not analyst.lookup(setup.position).settled(exact)
        explains = why or searches or picture is not None
        analyses = analyst.analyses(setup, exact=exact, line=line, why=explains, stop=stop_after(time))
        analysis = last_of(analyses, analysis_so_far)
        if picture:
            picture.write_text(analysis_svg(analysis), "utf-8")
    if as_json:
        typer.echo(
            json.dumps(analysis.as_json() | ({"certificate": [own.as_json() for own in written]} if written else {}))
        )
    else:
        typer.echo(analysis_text(analysis) + (f"\n\n{certificate_text(certificate, written)}" if certificate else ""))
    if zero_based and not as_json:
        typer.echo(f"\n{COUNTS_FROM_ONE}")
