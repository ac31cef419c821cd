import json
from typing import Annotated

import typer

from c4jobs.analysis_options import NotationName, Time, open_analyst
from c4jobs.options import BoardSize, BookFile, Cpus, Json, Memory, NoBook, ZeroBased
from c4jobs.position_input import COUNTS_FROM_ONE, given_position


def review(
    moves: Annotated[
        list[str],
        typer.Argument(metavar="MOVES", help="The moves, a file of them or a Kaggle episode, or - for standard input."),
    ],
    as_json: Json = False,
    time: Time = None,
    zero_based: ZeroBased = False,
    notation: NotationName = None,
    board: BoardSize = None,
    book: BookFile = None,
    no_book: NoBook = False,
    cpus: Cpus = None,
    memory: Memory = None,
) -> None:
    """Grade each move of a game, and show where the result turned.

    Example: c4book review 4453623
    """
    from c4book.analysis.limits import stop_after
    from c4jobs.analysis_text import review_so_far, review_text
    from c4jobs.live_line import last_of

    analyst = open_analyst(book, no_book, board, cpus, memory)
    game, stop = given_position(moves, analyst.geometry, zero_based, None, notation), stop_after(time)
    graded = last_of(analyst.reviews(game, stop=stop), review_so_far)
    typer.echo(json.dumps(graded.as_json()) if as_json else review_text(graded))
    if zero_based and not as_json:
        typer.echo(f"\n{COUNTS_FROM_ONE}")
