"""One hard position on one core and on two, and how soon a search obeys a deadline. Exits 1 if a target is missed.

uv run python benchmarks/threads.py
"""

import statistics
import sys
import time

from c4solver import Position, Solver, Stop

REPEATS = 3


def empty_board(threads: int) -> float:
    solver = Solver(threads=threads)
    solver.clear()
    start = time.perf_counter()
    score = solver.score(Position())
    seconds = time.perf_counter() - start
    print(f"{threads} thread(s): score {score}, {solver.nodes / 1e6:.1f} M nodes, {seconds:.2f} s", flush=True)
    return seconds


def overrun(threads: int) -> float:
    solver = Solver(threads=threads)
    solver.warm_up()
    start = time.perf_counter()
    solver.bounds(Position(), stop=Stop(0.3))
    return time.perf_counter() - start - 0.3


if __name__ == "__main__":
    speed_up = statistics.median(empty_board(1) / empty_board(2) for _ in range(REPEATS))
    late = max(overrun(threads) for threads in (1, 2) * REPEATS)
    print(f"Two cores are {speed_up:.2f}x as fast as one (target: 1.6x).")
    print(f"A search ends at most {late * 1000:.0f} ms after its deadline (target: 200 ms).")
    sys.exit(speed_up < 1.6 or late > 0.2)
