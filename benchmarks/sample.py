"""Times `sample` on balanced positions of all plies, on puzzles and on a wide board, each at two sizes.

uv run python benchmarks/sample.py [--quick]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from c4solver import Position, Solver
from c4solver.sizes import format_size
from commands import measure

BALANCED_ROWS, TARGET_SECONDS, CPUS = 100_000, 300, 2
OTHER_WORK = [(1000, ["--win-in", "4"]), (10_000, ["--board", "10x6", "--plies", "40-"])]


def time_two_sizes(rows: int, flags: list[str], output: Path) -> float:
    """Returns the seconds for all the rows, which are then in `output`."""
    for count in (rows // 10, rows):
        run = measure("sample", count, output, *flags, "--seed", 1, "--cpus", CPUS, "--force")
        print(
            f"  {' '.join(flags):<28}{count:>9,} rows{run.seconds:8.1f} s{format_size(run.peak_bytes):>10}", flush=True
        )
    return run.seconds


def check_balanced(output: Path, rows: int) -> None:
    with np.load(output) as arrays:
        moves, outcomes = arrays["moves"].tolist(), np.bincount(arrays["c4_outcome"] + 1, minlength=3)
    distinct, plies = len({Position.from_moves(own).key for own in moves}), len(set(map(len, moves)))
    if (distinct, plies) != (rows, 42) or np.ptp(outcomes) > 1:
        sys.exit(f"the sample has {distinct:,} distinct positions on {plies} plies, with the outcomes {outcomes}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true", help="a tenth of the rows")
    divisor = 10 if parser.parse_args().quick else 1
    for board in ("7x6", "10x6"):
        Solver("1MB").warm_up(board)
    print(f"sample on {CPUS} cores, start-up included")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "sample.npz")
        seconds = time_two_sizes(BALANCED_ROWS // divisor, ["--balanced"], output)
        check_balanced(output, BALANCED_ROWS // divisor)
        if divisor == 1:
            print(f"  target: {TARGET_SECONDS} s, {'met' if seconds <= TARGET_SECONDS else 'MISSED'}")
        for rows, flags in OTHER_WORK:
            time_two_sizes(rows // divisor, flags, output)


if __name__ == "__main__":
    main()
