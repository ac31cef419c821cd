import json
from typing import Annotated

import typer

from c4jobs.analysis_options import COUNTS_FROM_ONE, NotationName, Time, ToMove, given_position, open_analyst
from c4jobs.certificate_options import Certificate, ReplaceCertificate, certificate_text
from c4jobs.options import Board, BookFile, Cpus, Json, Memory, NoBook, Wdl, ZeroBased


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
    certificate: Certificate = None,
    force: ReplaceCertificate = False,
    to_move: ToMove = None,
    zero_based: ZeroBased = False,
    notation: NotationName = None,
    board: Board = None,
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
    from c4jobs.analysis_text import analysis_so_far, analysis_text, last_of

    analyst = open_analyst(book, no_book, board, cpus, memory)
    setup, stop = given_position(position, analyst.geometry, zero_based, to_move, notation), stop_after(time)
    analysis = last_of(analyst.analyses(setup, exact=not wdl, line=line, stop=stop), analysis_so_far)
    written = []
    if certificate:
        from c4book import certify
        from c4jobs.progress import progress_display

        with progress_display("lines") as progress:
            written = certify(setup, certificate, force=force, cpus=cpus, memory=memory, progress=progress)
    if as_json:
        typer.echo(
            json.dumps(analysis.as_json() | ({"certificate": [own.as_json() for own in written]} if written else {}))
        )
    else:
        typer.echo(analysis_text(analysis) + (f"\n\n{certificate_text(certificate, written)}" if certificate else ""))
    if zero_based and not as_json:
        typer.echo(f"\n{COUNTS_FROM_ONE}")
