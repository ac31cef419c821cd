import sys
import time
from typing import Annotated

import typer

from c4jobs.analysis_options import open_analyst
from c4jobs.options import BoardSize, BookFile, Cpus, Memory, NoBook, Wdl
from c4solver import InputError


def pipe(
    columns: Annotated[bool, typer.Option("--analyze", "-a", help="Print a score for each column.")] = False,
    wdl: Wdl = False,
    stats: Annotated[
        bool, typer.Option("--stats", help="Speak the older dialect, which adds nodes and microseconds.")
    ] = False,
    board: BoardSize = None,
    book: BookFile = None,
    no_book: NoBook = False,
    cpus: Cpus = None,
    memory: Memory = None,
) -> None:
    """Score one move string per line, as Pascal Pons's solver does.

    Each answer repeats the moves and adds the mover's score. An invalid line is reported on standard error, and makes
    the exit status 1.

    Example: echo 4453 | c4book pipe -a
    """
    from c4jobs.line_protocol import InvalidMoveError, answer, read_lines

    if columns and stats:
        raise InputError("--stats is the older dialect, which has no -a: give one")
    analyst, failed, output = open_analyst(book, no_book, board, cpus, memory), False, sys.stdout
    if sys.stdin.isatty():
        print("Waiting for input: type one move string per line. Ctrl-D ends.", file=sys.stderr)
    for number, moves in enumerate(read_lines(), 1):
        nodes, began = analyst.solver.nodes, time.perf_counter_ns()
        try:
            reply = answer(analyst, moves, columns, not wdl)
        except InvalidMoveError as error:
            print(f"Line {number}: {error}", file=sys.stderr)
            failed = True
            output.write("\n" if stats else "")
        else:
            cost = f" {analyst.solver.nodes - nodes} {(time.perf_counter_ns() - began) // 1000}" if stats else ""
            output.write(f"{moves} {reply}{cost}\n")
        output.flush()
    raise typer.Exit(int(failed))
