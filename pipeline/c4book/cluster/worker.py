"""What runs on each node: one solver, and so one table, for all its threads."""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from c4book.cluster.errors import NodeRefusedError, WorkFailedError
from c4solver import InputError, Solver, Stop

Task = Callable[[Solver, Any, Stop], Any]


class Worker:
    """Runs tasks in as many threads as call it. Tasks come in batches, each of which can be stopped as a whole."""

    def __init__(self) -> None:
        self._stops: defaultdict[int, Stop] = defaultdict(Stop)
        self._lock = threading.Lock()

    def start(self, memory: int | None) -> int:
        """Makes the solver, and returns the size of its table."""
        try:
            self._solver = Solver(memory)
        except InputError as error:
            raise NodeRefusedError(str(error)) from None
        return self._solver.memory

    def run(self, batch: int, task: Task, item: object) -> object:
        try:
            return task(self._solver, item, self._stop_of(batch))
        except Exception as error:
            raise WorkFailedError(f"{type(error).__name__}: {' '.join(str(error).split())}") from None

    def stop(self, batch: int) -> None:
        self._stop_of(batch).set()

    def _stop_of(self, batch: int) -> Stop:
        with self._lock:
            return self._stops[batch]
