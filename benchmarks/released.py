"""The 7x6 search beside another version of c4book, on the sets of search.py and on one thread.

The two take turns, each in a process of its own, and the best of a few runs counts. Exits 1 if any value differs.

    uv run python benchmarks/released.py OTHER/.venv/bin/python [--runs N] [SET ...]
"""

import argparse
import json
import subprocess
import sys

from search import SETS, games_of

# Reads a set a line, and answers with its values, seconds and nodes. It uses only what every version has.
WORKER = """
import json, sys, time
from c4solver import Position, Solver
solver = Solver()
solver.score(Position.from_moves("121212"))
for line in sys.stdin:
    games, exact = json.loads(line)
    positions, nodes = [Position.from_moves(moves) for moves in games], solver.nodes
    solver.clear()
    start = time.perf_counter()
    values = list(map(solver.score if exact else solver.outcome, positions))
    seconds = time.perf_counter() - start
    print(json.dumps([values, seconds, solver.nodes - nodes]), flush=True)
"""


def ask(worker: subprocess.Popen, games: list[str], exact: bool) -> list:
    print(json.dumps([games, exact]), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", help="the interpreter that has the other version")
    parser.add_argument("sets", nargs="*", metavar="SET")
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_intermixed_args()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [subprocess.Popen([python, "-c", WORKER], **pipes) for python in (options.python, sys.executable)]
    print("| Set | Positions | Other s | M nodes | This s | M nodes | Ratio |\n|---|--:|--:|--:|--:|--:|--:|")
    for chosen in (each for each in SETS if each.name in options.sets or not options.sets):
        games, _ = games_of(chosen, options.seed)
        turns = [[ask(worker, games, chosen.exact) for worker in workers] for _ in range(options.runs)]
        other, this = (min(runs, key=lambda run: run[1]) for runs in zip(*turns, strict=True))
        if other[0] != this[0]:
            sys.exit(f"The values of {chosen.name} differ.")
        costs = " | ".join(f"{seconds:.4f} | {nodes / 1e6:.2f}" for _, seconds, nodes in (other, this))
        print(f"| {chosen.name} | {len(games)} | {costs} | {other[1] / this[1]:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
