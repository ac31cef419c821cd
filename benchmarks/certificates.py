"""Makes and checks certificates. The targets are for two cores: the 1988 result made in 5 minutes and checked in 10,
and Red's win in at most 40,000 lines and checked in 2 minutes. Exits 1 if one is missed, or a check fails.

    uv run python benchmarks/certificates.py [--quick] [BOARD ...]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from c4solver.sizes import format_size
from commands import measure

MOST_MAKING_SECONDS, MOST_CHECKING_SECONDS, MOST_RED_SECONDS, MOST_RED_LINES = 300, 600, 120, 40_000


def check_each(folder: Path) -> dict[str, tuple[int, float]]:
    """The lines of each strategy, and the seconds that the folder's checker takes for it."""
    found = {}
    for file in sorted(folder.glob("*.txt")):
        start = time.perf_counter()
        done = subprocess.run([sys.executable, "-I", folder / "check.py", file], capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stdout + done.stderr)
        seconds, lines = time.perf_counter() - start, len(file.read_text().rpartition("\n\n")[2].splitlines())
        print(
            f"  {file.name}: {lines:,} lines, {format_size(file.stat().st_size)}, checked in {seconds:.0f} s",
            flush=True,
        )
        found[file.name] = lines, seconds
    return found


def make(name: str, folder: Path, *command: str) -> float:
    seconds, peak = measure(*command, "--certificate", folder, input="")
    print(f"{name}: made in {seconds:.0f} s and {format_size(peak)}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "boards", nargs="*", default=["6x6", "6x7", "7x5"], help="other empty boards, compiling included"
    )
    parser.add_argument("--quick", action="store_true", help="only Red's win after 4153")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        make("After 4153, compiling included", Path(scratch, "4153"), "solve", "4153")
        check_each(Path(scratch, "4153"))
        if arguments.quick:
            return
        made = make("The 1988 result", Path(scratch, "1988"), "verify")
        found = check_each(Path(scratch, "1988"))
        for board in arguments.boards:
            make(f"The empty {board}", Path(scratch, board), "solve", "--wdl", "--board", board)
            check_each(Path(scratch, board))
    (red_lines, red_seconds), checked = found["red-wins.txt"], sum(seconds for _, seconds in found.values())
    print(f"The 1988 result: made in {made:.0f} s, checked in {checked:.0f} s")
    too_slow = made > MOST_MAKING_SECONDS or checked > MOST_CHECKING_SECONDS or red_seconds > MOST_RED_SECONDS
    sys.exit(too_slow or red_lines > MOST_RED_LINES)


if __name__ == "__main__":
    main()
