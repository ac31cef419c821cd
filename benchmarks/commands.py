"""Runs a c4book command as a user would, and measures it."""

import subprocess
import sys
from typing import NamedTuple

# A process starts with its parent's peak memory on record, so a small one in between runs the command.
_STARTER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


class Measured(NamedTuple):
    seconds: float
    peak_bytes: int


def measure(*arguments: object, module: str = "c4jobs", **options: object) -> Measured:
    """The wall time, start-up included, and the peak resident memory. Ends the benchmark if the command fails."""
    command = [sys.executable, "-c", _STARTER, sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        sys.exit(f"{module} {arguments[0]} failed:\n{done.stderr[-2000:]}")
    seconds, peak = done.stdout.split()
    return Measured(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024))
