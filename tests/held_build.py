"""The real `c4book build`, held in the middle of a stage, so that a test can do it harm at a known moment.

As a script: held_build.py GATE STAGE ARGUMENTS... Each process that comes to the gate leaves its pid in that folder,
and waits there for a file named "open".
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

PATIENCE = 180


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def still_running(processes):
    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if runs(process)]


class HeldBuild:
    def __init__(self, gate, process):
        self._gate, self.process = gate, process

    def held(self, count=1):
        """The pids at the gate, once there are that many."""

        def pids():
            assert self.process.poll() is None, self.process.communicate()
            found = [int(file.name) for file in self._gate.glob("[0-9]*")]
            return found if len(found) >= count else None

        return wait_until(pids)

    def says(self, text):
        """Whether a line with this text comes on stderr before the build ends."""
        return any(text in line for line in self.process.stderr)

    def finish(self):
        """Opens the gate, and returns the exit code and stderr."""
        (self._gate / "open").touch()
        return self.ended()

    def ended(self):
        _, errors = self.process.communicate(timeout=PATIENCE)
        return self.process.returncode, errors


@contextmanager
def held_build(gate, stage, *arguments):
    gate.mkdir()
    command = [sys.executable, __file__, *map(str, (gate, stage, "build", *arguments))]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            yield HeldBuild(gate, process)
        finally:
            process.kill()


def _wait_at(gate):
    (gate / str(os.getpid())).touch()
    wait_until((gate / "open").exists)


def _held_task(gate, name, solver, shard, stop):
    """Runs on a worker, where the task has not been replaced."""
    from c4book.builds import tasks

    if shard.number % 4 == 3 if name == "prove" else shard.ply == shard.identity.depth - 2:
        _wait_at(gate)
    return getattr(tasks, name)(solver, shard, stop)


def _main(gate, stage):
    from c4book.builds import compaction, lease, tasks
    from c4jobs.main import main

    def hold_halfway(header, batches, encode=compaction.encode_book):
        held = ((_wait_at(gate) if number == 3 else None) or batch for number, batch in enumerate(batches))
        return encode(header, held)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits "ignore".
    lease.LEASE_SECONDS = float(os.environ.get("TEST_LEASE_SECONDS", lease.LEASE_SECONDS))
    if name := {"enumerate": "count", "prove": "prove", "back up": "list_positions"}.get(stage):
        setattr(tasks, name, partial(_held_task, gate, name))
    else:
        compaction.encode_book = hold_halfway
    main()


if __name__ == "__main__":
    import held_build as this_module  # under the name by which a worker can import it

    this_module._main(Path(sys.argv.pop(1)), sys.argv.pop(1))
