"""Compiles a board's search while the service goes on answering."""

import subprocess
import sys
import threading
from contextlib import suppress

from c4solver import Solver
from c4solver.geometry import BoardChoice, Geometry

_COMPILE = "import sys, c4solver; c4solver.Solver('1MB', board=sys.argv[1]).warm_up_plans()"
_POLL_SECONDS = 0.1


class BackgroundCompiler:
    """Fills the kernel cache from another process, one board at a time.

    In a thread, numba would take the interpreter from the event loop for seconds, keep its memory afterwards, and could
    not be stopped when the service ends.
    """

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self.closed = False

    def compile(self, geometry: Geometry) -> None:
        """Keeps quiet about a failure, which shows again when the service loads the search itself."""
        command, quiet = [sys.executable, "-P", "-c", _COMPILE, geometry.name], subprocess.DEVNULL
        with self._turn, subprocess.Popen(command, stdout=quiet, stderr=quiet, start_new_session=True) as process:
            while not self.closed and process.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
            process.kill()

    def close(self) -> None:
        self.closed = True


class OnDemandSolver(Solver):
    """An analyst warms its solver up in a thread, and no request waits for that beyond its own time."""

    def __init__(self, memory: int, geometry: Geometry, compiler: BackgroundCompiler) -> None:
        super().__init__(memory, board=geometry)
        self._compiler, self.ready = compiler, False

    def warm_up(self, board: BoardChoice = None) -> None:
        if not self.is_compiled():
            self._compiler.compile(self.geometry)
        if not self._compiler.closed:
            self.load()

    def warm_up_plans(self, board: BoardChoice = None) -> None:
        if not self.ready:
            self.warm_up()

    def load(self) -> None:
        """Loads the search and the plan finder in this process, and compiles here what the cache does not have."""
        from c4solver.kernel.plan_finder import finder_for

        super().warm_up()
        finder_for(self.geometry)
        self.ready = True
