"""Small builds for tests."""

import functools
import tempfile
from pathlib import Path
from unittest import mock

import c4book
from c4book.cluster import on_threads
from c4solver import Solver

# Nearly free to prove, in some twenty shards, with wins, draws and losses.
TOY = {"root": "44444412555551", "depth": 18, "exact": True}
TOY_FLAGS = ["--root", TOY["root"], "--depth", TOY["depth"], "--exact", "--memory", "16MB"]
# On other boards, late enough for brute force. The 8x7 root just fits a book of format 1, and the 10x6 root does not.
TOYS = {
    board: {"board": board, "root": root, "depth": len(root) + 4, "exact": True}
    for board, root in (
        ("6x5", "264424622352363111"),
        ("8x7", "62331887812764551448844388443557766717766611"),
        ("10x6", "fccfdgjfiajjfbahcaibjadhjigegjecfddicdigbeiggdee"),
    )
}


def workers_here(address=None, cpus=None, memory=None, board=None):
    """Stands in for `on_ray` where a test is not about Ray: one thread of this process."""
    return on_threads(Solver("16MB", board=board), 1)


def build_here(out, **settings):
    """`c4book.build`, without the seconds that it takes to start Ray."""
    with mock.patch("c4book.builds.run.on_ray", workers_here):
        return c4book.build(out=out, **settings)


@functools.cache
def toy_book():
    """The bytes of the book of an undisturbed build of TOY."""
    with tempfile.TemporaryDirectory() as folder:
        return Path(build_here(folder, **TOY).book).read_bytes()
