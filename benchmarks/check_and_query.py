"""Times `check` and `query` on a finished build. The targets are for depth 10: a check in a fifth of the build's time,
and a grouped count in a second. Exits 1 if one is missed.

    uv run python benchmarks/check_and_query.py [--quick] [DIR]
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
MOST_CHECK_SHARE, MOST_COUNT_SECONDS = 1 / 5, 1.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", default="outputs/depth-10-wdl", metavar="DIR")
    parser.add_argument("--quick", action="store_true", help="prove no sample")
    arguments = parser.parse_args()

    built = sum(run.seconds for run in Build(arguments.folder).manifest.runs)
    checked, peak = measure("check", arguments.folder, *(["--sample", 0] if arguments.quick else []))
    print(f"check: {checked:.1f} s and {format_size(peak)}, {checked / built:.3f} of the build's {built:.0f} s")

    commands = {}
    with connect(arguments.folder) as database:
        for name, sql in QUERIES.items():
            commands[name] = min(measure("query", sql, "--build", arguments.folder).seconds for _ in range(3))
            start = time.perf_counter()
            database.execute(sql).fetchall()
            print(f"{name}: {time.perf_counter() - start:.2f} s on an open build, {commands[name]:.2f} s as a command")
    sys.exit(checked > MOST_CHECK_SHARE * built or commands["grouped count"] > MOST_COUNT_SECONDS)


if __name__ == "__main__":
    main()
