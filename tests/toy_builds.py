"""Small builds for tests."""

import functools
import tempfile
from pathlib import Path
from unittest import mock

import c4book
from c4solver import Solver, Stop

# Nearly free to prove, in some twenty shards, with wins, draws and losses.
TOY = {"root": "44444412555551", "depth": 18, "exact": True}
TOY_FLAGS = ["--root", TOY["root"], "--depth", TOY["depth"], "--exact", "--memory", "16MB"]


class WorkersHere:
    """Stands in for `Workers` where a test is not about Ray: runs the same tasks, one by one, in this process."""

    threads = 1

    def __init__(self, *_):
        self.solver = Solver("16MB")
        self.tables = {"here": self.solver.memory}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    connect = close = __exit__

    def map(self, task, items):
        return ((index, task(self.solver, item, Stop())) for index, item in enumerate(items))


def build_here(out, **settings):
    """`c4book.build`, without the seconds that it takes to start Ray."""
    with mock.patch("c4book.builds.run.Workers", WorkersHere):
        return c4book.build(out=out, **settings)


@functools.cache
def toy_book():
    """The bytes of the book of an undisturbed build of TOY."""
    with tempfile.TemporaryDirectory() as folder:
        return Path(build_here(folder, **TOY).book).read_bytes()
