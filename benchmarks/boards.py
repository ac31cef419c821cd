"""The search on boards other than 7x6, on one thread with a 1 GB table.

    uv run python benchmarks/boards.py published [WxH ...]   # every published score in ../shared/data/boards
    uv run python benchmarks/boards.py small [WxH ...]       # winner and last move of each empty board up to 13 in all
    uv run python benchmarks/boards.py empty --unit SECONDS [WxH ...]   # outcomes, beside Steininger's c4
    uv run python benchmarks/boards.py fresh [--weights FILE] WxH ...   # outcomes of random positions

Steininger's c4 is not run. Its times were measured in *units*: the seconds that release 0.1.0 takes for `sample-wdl` in
search.py. Measure that on this machine and pass it as --unit. Exits 1 if any value differs.
"""

import argparse
import csv
import sys
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from c4solver import Geometry, Outcome, Position, Solver
from c4solver.scores import winning_disc

DATA = Path(__file__).parents[2] / "shared" / "data" / "boards"
WINNERS = {Outcome.WIN: "first", Outcome.DRAW: "draw", Outcome.LOSS: "second"}
STEININGER_UNITS = {"9x4": 4.0, "6x7": 8.8, "8x5": 10.1, "6x8": 40.6, "9x5": 102, "7x7": 107, "8x6": 458}
FRESH_EMPTY, FRESH_POSITIONS = 36, 150


def empty_boards() -> dict[str, dict[str, str]]:
    with (DATA / "empty.csv").open() as file:
        return {row["board"]: row for row in csv.DictReader(file)}


def timed(board: str, work, weights=None):
    """What `work(solver)` gives on an empty table, its seconds of processor time, and its millions of nodes."""
    solver = Solver("1GB", board=board, weights=weights)
    solver.clear()
    start = time.process_time()
    return work(solver), time.process_time() - start, solver.nodes / 1e6


def published(boards: list[str]) -> bool:
    wrong = 0
    for file in sorted(DATA.glob("*.txt")):
        board, rows = file.stem.partition("-")[0], [line.split() for line in file.read_text().splitlines()]
        if not boards or board in boards or file.stem in boards:
            keys = [Position.from_moves(moves, board).key for moves, _ in rows]
            scores, seconds, nodes = timed(board, lambda solver, keys=keys: solver.prove(keys, exact=True).values)
            wrong += (differ := np.count_nonzero(scores != [int(score) for _, score in rows]))
            print(f"| {file.stem} | {len(rows)} | {differ} differ | {nodes:.1f} M | {seconds:.1f} s |", flush=True)
    return not wrong


def small(boards: list[str]) -> bool:
    wrong = 0
    for board, row in empty_boards().items():
        geometry = Geometry.of(board)
        if board in boards or (not boards and geometry.width + geometry.height <= 13):
            score, seconds, nodes = timed(board, lambda solver: solver.score(Position.empty(solver.geometry)))
            last = 2 * winning_disc(geometry, score, 0) - (score > 0) if score else geometry.cell_count
            winner = WINNERS[Outcome.of(score)]
            wrong += (differs := (winner, str(last)) != (row["winner"], row["last_move"]))
            verdict = "DIFFERS" if differs else "agrees"
            print(f"| {board} | {winner} | {last} | {verdict} | {nodes:.1f} M | {seconds:.1f} s |", flush=True)
    return not wrong


def empty(boards: list[str], unit: float) -> bool:
    ratios, wrong = [], 0
    for board in boards or STEININGER_UNITS:
        outcome, seconds, nodes = timed(board, lambda solver: solver.outcome(Position.empty(solver.geometry)))
        wrong += WINNERS[outcome] != empty_boards()[board]["winner"]
        ratios.append(STEININGER_UNITS[board] * unit / seconds)
        print(f"| {board} | {WINNERS[outcome]} | {nodes:.1f} | {seconds:.1f} | {ratios[-1]:.1f}x |", flush=True)
    print(f"Geometric mean {geometric_mean(ratios):.1f}x (target 10x), lowest {min(ratios):.1f}x (target 2x)")
    return not wrong


def fresh(boards: list[str], weights: Path | None) -> bool:
    from c4solver.training.sampling import random_keys

    for board in boards:
        geometry = Geometry.of(board)
        ply = max(geometry.cell_count - FRESH_EMPTY, 4)
        keys = random_keys(geometry, ply, FRESH_POSITIONS, np.random.default_rng(2027))
        own = weights and np.load(weights)
        _, seconds, nodes = timed(board, lambda solver, keys=keys: solver.prove(keys, exact=False), own)
        print(f"| {board} | {len(keys)} of {ply} discs | {nodes:.1f} M | {seconds:.1f} s |", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["published", "small", "empty", "fresh"])
    parser.add_argument("boards", nargs="*", metavar="WxH")
    parser.add_argument("--unit", type=float)
    parser.add_argument("--weights", type=Path)
    options = parser.parse_intermixed_args()
    if options.part == "empty" and not options.unit:
        parser.error("empty needs --unit")
    more = {"empty": [options.unit], "fresh": [options.weights]}.get(options.part, [])
    part = {"published": published, "small": small, "empty": empty, "fresh": fresh}[options.part]
    sys.exit(not part(options.boards, *more))


if __name__ == "__main__":
    main()
