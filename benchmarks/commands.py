"""Runs a c4book command as a user would, and measures it."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Measured(NamedTuple):
    seconds: float
    peak_bytes: int


def measure(*arguments: object) -> Measured:
    """The wall time, start-up included, and the peak resident memory. Ends the benchmark if the command fails."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "c4jobs", *map(str, arguments)], stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"c4book {arguments[0]} failed:\n{output.read()}")
    return Measured(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
