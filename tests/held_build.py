"""The real `c4book build`, held in the middle of a stage, so that a test can do it harm at a known moment.

As a script: held_build.py GATE STAGE ARGUMENTS... Each process that comes to the gate leaves its pid in that folder,
and waits there for a file named "open".
"""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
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


def _main(gate, stage):
    from c4book.builds import compaction, lock, tasks
    from c4jobs.main import main

    def wait():
        (gate / str(os.getpid())).touch()
        wait_until((gate / "open").exists)

    def hold(task, is_held):
        def held_task(solver, shard, stop):
            if is_held(shard):
                wait()
            return task(solver, shard, stop)

        return held_task

    def hold_halfway(header, batches, encode=compaction.encode_book):
        return encode(header, ((wait() if number == 3 else None) or batch for number, batch in enumerate(batches)))

    def is_two_above_the_deepest(shard):
        return shard.ply == shard.identity.depth - 2

    lock.LEASE_SECONDS = float(os.environ.get("TEST_LEASE_SECONDS", lock.LEASE_SECONDS))
    if stage == "enumerate":
        tasks.count = hold(_by_name("count"), is_two_above_the_deepest)
    elif stage == "prove":
        tasks.prove = hold(_by_name("prove"), lambda shard: shard.number % 4 == 3)
    elif stage == "back up":
        tasks.list_positions = hold(_by_name("list_positions"), is_two_above_the_deepest)
    else:
        compaction.encode_book = hold_halfway
    main()


def _by_name(name):
    """Looks the task up on the worker, where it has not been replaced."""

    def task(*arguments):
        from c4book.builds import tasks

        return getattr(tasks, name)(*arguments)

    return task


if __name__ == "__main__":
    _main(Path(sys.argv.pop(1)), sys.argv.pop(1))
