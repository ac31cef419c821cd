import sys
from pathlib import Path
from typing import Annotated

import typer

from c4jobs.analysis_options import chosen_book
from c4jobs.options import Address, BoardSize, BookFile, Cpus, Force, Memory, NoBook, Wdl
from c4jobs.progress import progress_display
from c4jobs.table_options import Prefix
from c4solver.plurals import counted

Plies = Annotated[
    str | None,
    typer.Option(
        "--plies",
        metavar="RANGE",
        help="How many discs, such as 12, 8-20 or 4,8,30-. [default: all on 7x6, the last 30 on other boards]",
    ),
]
WinIn = Annotated[
    int | None,
    typer.Option("--win-in", min=1, metavar="N", help="Draw puzzles: just one move wins in N, and none sooner."),
]
Seed = Annotated[
    int | None,
    typer.Option("--seed", min=0, metavar="N", help="The same seed gives the same file. [default: a new one]"),
]


def sample(
    count: Annotated[int, typer.Argument(min=1, metavar="N", help="How many positions.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="A CSV, JSONL, Parquet or .npz file to write.")],
    plies: Plies = None,
    balanced: Annotated[bool, typer.Option("--balanced", help="Draw equally many wins, draws and losses.")] = False,
    win_in: WinIn = None,
    seed: Seed = None,
    board: BoardSize = None,
    prefix: Prefix = "c4_",
    wdl: Wdl = False,
    book: BookFile = None,
    no_book: NoBook = False,
    force: Force = False,
    cpus: Cpus = None,
    memory: Memory = None,
    address: Address = None,
) -> None:
    """Draw positions or puzzles, with proven scores.

    They come from random games in which neither side allows a win in one, and no two are the same or mirrors. If
    there are too few, those that were found are written, and the exit status is 1.

    Example: c4book sample 10000 train.npz --balanced --seed 1
    """
    import c4book
    from c4book.samples.plies import spell_plies

    with progress_display() as progress:
        done = c4book.sample(
            count,
            output,
            plies=plies,
            balanced=balanced,
            win_in=win_in,
            seed=seed,
            board=board,
            prefix=prefix,
            exact=not wdl,
            book=chosen_book(book, no_book),
            force=force,
            cpus=cpus,
            memory=memory,
            address=address,
            progress=progress,
        )
    outcomes = "{win:,} won, {draw:,} drawn and {loss:,} lost".format_map(done.outcomes)
    print(
        f"Wrote {counted(done.rows, 'position')} to {output}: {outcomes} for the side to move.",
        f"Plies: {spell_plies(list(done.plies))}. Seed: {done.seed}.",
        sep="\n",
        file=sys.stderr,
    )
    raise typer.Exit(int(done.rows < count))
