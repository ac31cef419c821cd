"""The back end that starts or joins Ray in a process of its own, `launched`, and passes messages to and fro.

Ray reads the environment as it is imported, needs patches to stay on loopback, installs signal handlers, prints to
the terminal, and ends its process when it loses the head. None of that reaches the caller, who never imports it.
"""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from c4book.cluster.address import reachable_address
from c4book.cluster.backend import Broken, EventSink, Machine, Returned, Task, WorkerSettings
from c4book.cluster.background import in_background
from c4book.cluster.errors import ClusterError, ClusterLostError, in_one_line
from c4book.cluster.ray_folder import lack_of_room, new_ray_folder, remove_ray_folder
from c4solver import Solver, Stop

_EXIT_SECONDS = 10


class Launch(NamedTuple):
    """The first message to the process. It answers None once Ray is up, or else with a `ClusterError`."""

    settings: WorkerSettings
    address: str | None
    folder: Path | None
    """For a Ray of our own, if there is no address."""


class LaunchedRay:
    """Joins the cluster at `address` or, without one, runs a Ray of our own."""

    def __init__(self, address: str | None, settings: WorkerSettings) -> None:
        self._address = None if address is None else reachable_address(address)
        self._settings = settings
        self._folder: Path | None = None
        self._cleanup = ExitStack()

    def open(self, report: EventSink) -> None:
        if sys.platform == "win32":
            raise ClusterError("builds and clusters need Linux or macOS: on Windows, run this under WSL")
        if self._address is None:
            self._folder = new_ray_folder()
            self._cleanup.callback(remove_ray_folder, self._folder)
        self._start_process()
        self._send(Launch(self._settings, self._address, self._folder))
        try:
            refusal = self._pipe.recv()
        except (EOFError, OSError):
            refusal = ClusterError(f"cannot {'join' if self._address else 'start'} Ray: {self._cause_of_death()}")
        if refusal:
            raise refusal
        in_background(lambda: self._pass_on_events(report))

    def run(self, machine: Machine, call: int, task: Task, item: object) -> None:
        # Pickled here, so that the process in between imports none of what the task needs.
        self._send(("run", machine, call, _run_pickled, pickle.dumps((task, item))))

    def stop(self, machine: Machine, call: int) -> None:
        self._send(("stop", machine, call))

    def close(self) -> None:
        self._cleanup.close()

    def _start_process(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            # In a session of its own it does not get the terminal's Ctrl-C, but ends when we do, however that is.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "c4book.cluster.launched", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                start_new_session=True,
            )
        self._cleanup.callback(self._end_process)

    def _end_process(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(b"end", _EXIT_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)  # whatever is left, if it could not clear up
        self._process.wait()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # If the process is gone, the reader of its events says so.
            self._pipe.send(message)

    def _pass_on_events(self, report: EventSink) -> None:
        try:
            while True:
                event = self._pipe.recv()
                report(Returned(event.call, pickle.loads(event.result)) if isinstance(event, Returned) else event)
        except (EOFError, OSError):
            lost = f"the cluster at {self._address}" if self._address else "the Ray on this machine"
            report(Broken(ClusterLostError(f"lost {lost}: {self._cause_of_death()}")))
        except Exception as error:
            report(Broken(ClusterError(f"cannot read a worker's result: {in_one_line(error)}")))

    def _cause_of_death(self) -> str:
        if self._folder:
            return lack_of_room() or "its processes were killed, perhaps for lack of memory"
        return "its head has died, or Ray on this machine has"


def _run_pickled(solver: Solver, pickled: bytes, stop: Stop) -> bytes:
    task, item = pickle.loads(pickled)
    return pickle.dumps(task(solver, item, stop))
