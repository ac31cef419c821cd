"""Small proofs for tests, cut into many parts.

As a script: toy_proofs.py DIR NODES. It works on TOY_PROOF, and kills itself once it has stored something and searched
that many nodes.
"""

import os
import signal
import sys
import time
from contextlib import contextmanager, suppress
from unittest import mock

import c4book
from c4book.builds.folder import Folder
from c4book.proving.reader import file_numbers

# A win for the mover, which takes some thousands of nodes.
TOY_PROOF = {"position": "444333", "memory": "16MB"}


@contextmanager
def small_parts(nodes=300):
    """Also saves at nearly every step."""
    with (
        mock.patch("c4book.proving.driver.MOST_NODES", nodes),
        mock.patch("c4book.proving.writer.LEAST_SAVE_SECONDS", 0),
    ):
        yield


def prove_in_parts(out, part_nodes=300, **settings):
    with small_parts(part_nodes):
        return c4book.prove(out=out, **{"cpus": 1, **TOY_PROOF, **settings})


def prove_partly(out, nodes, **settings):
    """Presses Ctrl-C after so many nodes."""

    def interrupt(_stage, done, _total):
        if done >= nodes:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        prove_in_parts(out, progress=interrupt, **settings)


def _prove_until_killed(out, nodes):
    files = file_numbers(Folder(out))

    def kill(_stage, done, _total):
        if done >= nodes and file_numbers(Folder(out)) != files:
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.01)  # which leaves time for the saves

    prove_in_parts(out, progress=kill)


if __name__ == "__main__":
    _prove_until_killed(sys.argv[1], int(sys.argv[2]))
