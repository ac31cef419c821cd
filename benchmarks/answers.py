"""Times what people wait for: an in-book `solve`, how far `--time` overruns, and `pipe` beside BitBully with its book.

uv run python benchmarks/answers.py [--quick] [--book FILE] [--positions FILE]
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from bitbully import bitbully_core
from bitbully_databases import BitBullyDatabases

from c4book import analyze
from c4solver import Solver
from commands import measure

COMMAND = [sys.executable, "-m", "c4jobs"]
BEGIN_HARD = Path(__file__).parents[2] / "shared" / "data" / "pons" / "begin-hard.txt"
# Beyond the book and in no test set: answering it shows that the search is loaded.
WARM_UP = "55466554422442623"


def seconds_to_answer(command: list[str]) -> tuple[float, float]:
    """Until the first line of output, or its end, and until the process has ended."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        answered = time.perf_counter() - start
        process.stdout.read()
    return answered, time.perf_counter() - start


def time_start_up(book: list[str], repeats: int) -> None:
    bare = min(seconds_to_answer([sys.executable, "-c", "import numpy, typer"])[1] for _ in range(repeats))
    ours = min(measure("solve", "4453", *book).seconds for _ in range(repeats))
    print(f"In-book solve: {ours:.3f} s, {ours / bare:.2f}x importing numpy and typer (target: under 3x)")


def time_overruns(limits: list[float], repeats: int) -> None:
    solve = [*COMMAND, "solve", "--no-book", "--json"]
    start_up = min(seconds_to_answer([*solve, "1212121"])[1] for _ in range(repeats))
    print(f"Seconds past --time, on the empty board without a book, less {start_up:.2f} s of start-up (target: 0.2)")
    for limit in limits:
        answered, ended = (taken - start_up - limit for taken in seconds_to_answer([*solve, "", "--time", str(limit)]))
        start = time.perf_counter()
        analyze(time=limit, book=False, solver=Solver())
        in_python = time.perf_counter() - start - limit
        print(f"  {limit:4} s: the answer {answered:+.3f}, the process's end {ended:+.3f}, in Python {in_python:+.3f}")


def time_pipe(book: list[str], lines: list[list[str]]) -> None:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "pipe", "--cpus", "1", *book], text=True, bufsize=1, **pipes) as process:

        def ask(moves: str) -> str:
            process.stdin.write(f"{moves}\n")
            return process.stdout.readline().split()[-1]

        ask(WARM_UP)
        start = time.perf_counter()
        ours = [ask(moves) for moves, _ in lines]
        our_seconds = time.perf_counter() - start

    solver, theirs = bitbully_core.BitBullyCore(BitBullyDatabases.get_database_path("12-ply-dist")), []
    start = time.perf_counter()
    for moves, _ in lines:
        board = bitbully_core.BoardCore()
        board.setBoard([int(column) - 1 for column in moves])
        theirs.append(str(solver.mtdf(board, 0)))
    their_seconds = time.perf_counter() - start
    if not ours == theirs == [score for _, score in lines]:
        sys.exit("the scores differ")
    print(f"{len(lines):,} positions on one core, each awaited, start-up aside (target: at least 1x)")
    print(
        f"  pipe {our_seconds:.3f} s, BitBully with its book {their_seconds:.3f} s: {their_seconds / our_seconds:.1f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--book", help="an exact book of 12 discs, by default the one that ships")
    parser.add_argument("--positions", type=Path, default=BEGIN_HARD, help="lines of moves and their score")
    parser.add_argument("--quick", action="store_true", help="fewer repeats, time limits and positions")
    arguments = parser.parse_args()
    book, repeats = ["--book", arguments.book] if arguments.book else [], 2 if arguments.quick else 10
    measure("solve", WARM_UP, "--no-book")
    time_start_up(book, repeats)
    time_overruns([1] if arguments.quick else [0.2, 0.5, 1, 2], repeats)
    lines = [line.split() for line in arguments.positions.read_text().splitlines()]
    time_pipe(book, lines[:200] if arguments.quick else lines)


if __name__ == "__main__":
    main()
