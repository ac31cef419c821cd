"""Times `build`, `compact` and `plan` as a user runs them. Exits 1 if a target is missed.

    uv run python benchmarks/build_speed.py whole [--out DIR]   a depth-10 build, with its plan and `compact`
    uv run python benchmarks/build_speed.py cores               one core against two
    uv run python benchmarks/build_speed.py deep [--depth 14]   a deep build with a trivial search swapped in

With --quick each runs a toy build, whose figures say little.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from c4book.builds.reader import Build
from c4book.builds.status import status
from c4solver import Solver
from c4solver.sizes import format_size

C4BOOK = [sys.executable, "-m", "c4jobs"]
TOY = ["--root", "444444", "--depth", "12"]
GB = 1 << 30
A212693 = {8: 184_275, 12: 12_236_101, 13: 30_929_111, 14: 75_437_595}


class Watched(NamedTuple):
    seconds: float
    output: str
    peaks: Counter
    """Resident bytes by (stage, process), where the process is "driver", "worker" or "ray"."""

    def peak(self, process):
        return max(size for (_, name), size in self.peaks.items() if name == process)


def watch(*command):
    """Runs a command, and looks at the memory of its processes ten times a second."""
    peaks, stage = Counter(), "start"
    with tempfile.NamedTemporaryFile("w") as output, Path(output.name).open() as lines:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        driver, family, looked = psutil.Process(child.pid), [], 0.0
        while child.poll() is None:
            stage = [stage, *re.findall(r"^([a-z ]+): [\d,]+ ", lines.read(), re.MULTILINE)][-1]
            with suppress(psutil.Error):
                if time.perf_counter() - looked > 1:
                    family, looked = driver.children(recursive=True), time.perf_counter()
                for process in (driver, *family):
                    name = "driver" if process is driver else "worker" if "C4Worker" in process.name() else "ray"
                    peaks[stage, name] = max(peaks[stage, name], process.memory_info().rss)
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.1)
        seconds, text = time.perf_counter() - start, Path(output.name).read_text()
    if child.returncode:
        sys.exit(text)
    return Watched(seconds, text, peaks)


def target(figure, goal, met):
    print(f"{figure} (target: {goal}){'' if met else '  MISSED'}")
    return met


def whole(arguments, out):
    flags = TOY if arguments.quick else ["--depth", 10]
    plan = watch(*C4BOOK, "plan", *flags, "--cpus", 1)
    built = watch(*C4BOOK, "build", *flags, "--out", out)
    compact = watch(*C4BOOK, "compact", out)
    (run,) = Build(out).manifest.runs
    overhead = built.seconds / (run.search_seconds / run.threads)
    memory = built.peak("driver") + built.peak("worker")
    estimate = float(re.search(r"([\d.]+) core-hours", plan.output)[1]) * 3600 / run.search_seconds
    share = compact.seconds / built.seconds
    print(f"build: {built.seconds:.1f} s on {run.threads} cores; stages {run.stage_seconds}")
    print(f"search: {run.search_seconds:.1f} s and {run.search_nodes:,} nodes in all threads")
    return [
        target(f"wall time / (search time / cores): {overhead:.3f}", "at most 1.15", overhead <= 1.15),
        target(f"peak memory of driver and worker: {format_size(memory)}", "at most 3 GB", memory <= 3 * GB),
        target(f"plan took {plan.seconds:.1f} s; estimate / real: {estimate:.2f}", "0.5 to 2", 0.5 <= estimate <= 2),
        target(f"compact: {compact.seconds:.2f} s, {share:.4f} of the build", "under 0.05", share < 0.05),
    ]


def cores(arguments, out):
    flags, seconds = TOY if arguments.quick else ["--root", 44, "--depth", 10], []
    for cpus in (1, 2):
        seconds.append(watch(*C4BOOK, "build", *flags, "--cpus", cpus, "--out", out / str(cpus)).seconds)
        (run,) = Build(out / str(cpus)).manifest.runs
        print(f"{cpus}: {seconds[-1]:.1f} s, with {run.search_seconds:.1f} s of search and {run.search_nodes:,} nodes")
    speed_up = seconds[0] / seconds[1]
    return [target(f"two cores against one: {speed_up:.2f}x", "at least 1.85x", speed_up >= 1.85)]


def deep(arguments, out):
    depth = 8 if arguments.quick else arguments.depth
    built = watch(sys.executable, __file__, "trivial", "build", "--depth", depth, "--out", out)
    (run,) = Build(out).manifest.runs
    for stage, seconds in run.stage_seconds.items():
        sizes = (f"{name} {format_size(built.peaks[stage, name])}" for name in ("driver", "worker", "ray"))
        print(f"{stage:<9} {seconds:7.1f} s   {', '.join(sizes)}")
    rows, files = sum(total for _, total in status(out).plies.values()), Build(out).written().values()
    print(f"{rows:,} positions in {format_size(sum(file.size for file in files))} of Parquet")
    print(f"outside search: {built.seconds - run.search_seconds / run.threads:.1f} s on {run.threads} cores")
    largest = max(built.peaks.values())
    boards = {ply.ply: ply.boards for ply in Build(out).manifest.plies if ply.ply in A212693}
    return [
        target(f"largest process: {format_size(largest)}", "under 4 GB", largest < 4 * GB),
        target(f"boards by ply: {boards}", "those of OEIS A212693", boards.items() <= A212693.items()),
    ]


def run_with_trivial_search():
    """The real command, but each position's value and cost are made up from its key."""
    from c4book.builds import tasks
    from c4jobs.main import main

    class Trivial:
        def warm_up(self):
            pass

        def prove(self, keys, **_):
            return (keys % 3 - 1).astype("int8"), keys % 1009

    def prove(_solver, shard, stop):
        from c4book.builds import tasks  # on the worker, where `prove` is the real one

        return tasks.prove(Trivial(), shard, stop)

    tasks.prove = prove
    main()


def main():
    if sys.argv[1:2] == ["trivial"]:
        del sys.argv[1]
        run_with_trivial_search()
    benchmarks = {benchmark.__name__: benchmark for benchmark in (whole, cores, deep)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--depth", type=int, default=14, help="of the deep build")
    parser.add_argument("--out", type=Path, metavar="DIR", help="keep the build of `whole` in this new folder")
    arguments = parser.parse_args()
    if arguments.out and (arguments.benchmark != "whole" or arguments.out.exists()):
        parser.error("--out is for `whole`, and must not exist yet")
    Solver("1MB").warm_up()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not all(benchmarks[arguments.benchmark](arguments, arguments.out or Path(scratch))))


if __name__ == "__main__":
    main()
