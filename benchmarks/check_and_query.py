"""Times `query` on the book that ships, and `check` and `query` on a finished build. Exits 1 if a target is missed.

The book's targets are an answer about a few plies in 2 s, and a grouped count in 10 s and 2 GB. The build's are for
depth 10: a check in a fifth of the build's time, and a grouped count in a second.

    uv run python benchmarks/check_and_query.py [--quick] [--no-build | DIR]
"""

import argparse
import sys
import time

from c4book import connect
from c4book.builds.reader import Build
from c4solver.sizes import format_size
from commands import measure

QUERIES = {
    "grouped count": "select ply, outcome, count(*) from positions group by all",
    "one position's moves": "select * from moves where key = (select min(key) from positions)",
    "count of best moves": "select ply, count(*) from moves where best group by all",
}
BOOK_QUERIES = {
    "all rows of a few plies": "from positions where ply <= 4",
    "one position's moves, given its ply": "from moves where ply = 4 and key = key('4453')",
    "grouped count": QUERIES["grouped count"],
    "count of best moves": QUERIES["count of best moves"],
}
MOST_CHECK_SHARE, MOST_COUNT_SECONDS = 1 / 5, 1.0
MOST_FIRST_SECONDS, MOST_BOOK_COUNT_SECONDS, MOST_BOOK_COUNT_BYTES = 2.0, 10.0, 2 * 10**9


def book_meets_targets() -> bool:
    measured = {}
    for name, sql in BOOK_QUERIES.items():
        seconds, peak = measured[name] = min(measure("query", sql, "--shipped") for _ in range(2))
        print(f"{name}, in the book that ships: {seconds:.2f} s and {format_size(peak)} as a command")
    first, count = measured["all rows of a few plies"], measured["grouped count"]
    return (
        first.seconds <= MOST_FIRST_SECONDS
        and count.seconds <= MOST_BOOK_COUNT_SECONDS
        and count.peak_bytes <= MOST_BOOK_COUNT_BYTES
    )


def build_meets_targets(folder: str, quick: bool) -> bool:
    built = sum(run.seconds for run in Build(folder).manifest.runs)
    checked, peak = measure("check", folder, *(["--sample", 0] if quick else []))
    print(f"check: {checked:.1f} s and {format_size(peak)}, {checked / built:.3f} of the build's {built:.0f} s")

    commands = {}
    with connect(folder) as database:
        for name, sql in QUERIES.items():
            commands[name] = min(measure("query", sql, "--build", folder).seconds for _ in range(3))
            start = time.perf_counter()
            database.execute(sql).fetchall()
            print(f"{name}: {time.perf_counter() - start:.2f} s on an open build, {commands[name]:.2f} s as a command")
    return checked <= MOST_CHECK_SHARE * built and commands["grouped count"] <= MOST_COUNT_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", default="outputs/depth-10-wdl", metavar="DIR")
    parser.add_argument("--quick", action="store_true", help="prove no sample")
    parser.add_argument("--no-build", action="store_true", help="time only the book that ships")
    arguments = parser.parse_args()

    met = book_meets_targets()
    if not arguments.no_build:
        met &= build_meets_targets(arguments.folder, arguments.quick)
    sys.exit(not met)


if __name__ == "__main__":
    main()
