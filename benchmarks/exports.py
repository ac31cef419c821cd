"""The time and memory of each export of a book. Exits 1 if one takes a minute or 2 GB.

uv run python benchmarks/exports.py [--quick] [--book FILE] [FORMAT ...]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from c4book.exports.formats import FORMATS
from c4solver.sizes import format_size
from commands import measure

MOST_SECONDS, MOST_BYTES = 60, 2_000_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("formats", nargs="*", default=list(FORMATS), metavar="FORMAT")
    parser.add_argument("--book", help="by default the one that ships")
    parser.add_argument("--quick", action="store_true", help="only up to 8 discs")
    arguments = parser.parse_args()
    flags = [*(["--book", arguments.book] if arguments.book else []), *(["--depth", 8] if arguments.quick else [])]

    missed = False
    print(f"{'format':<22}{'seconds':>8}{'memory':>11}{'file':>11}")
    for name in arguments.formats:
        if arguments.quick and FORMATS[name].ply == 12:
            continue
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "out")
            seconds, peak = measure("export", name, out, *flags)
            print(f"{name:<22}{seconds:8.1f}{format_size(peak):>11}{format_size(out.stat().st_size):>11}")
        missed |= seconds >= MOST_SECONDS or peak >= MOST_BYTES
    sys.exit(missed)


if __name__ == "__main__":
    main()
