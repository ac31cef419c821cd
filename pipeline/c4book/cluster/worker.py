"""What runs the tasks on one machine: one solver, and so one table, for all its threads."""

import logging
import queue
import threading
from collections import defaultdict
from logging.handlers import QueueHandler

from c4book.cluster.backend import Notice, Task
from c4solver import Solver, Stop
from c4solver.machine import available_memory
from c4solver.solver import DEFAULT_MEMORY

_LARGEST_DEFAULT = 2 << 30


def default_memory(threads: int) -> int:
    """The size of the table for a long job on this machine."""
    return min(threads * DEFAULT_MEMORY, _LARGEST_DEFAULT, available_memory() // 4)


class Worker:
    """Runs tasks in as many threads as call it. Each call has a number, by which it can be stopped."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self._stops: defaultdict[int, Stop] = defaultdict(Stop)
        self._lock = threading.Lock()

    def run(self, call: int, task: Task, item: object) -> object:
        try:
            return task(self.solver, item, self._stop_of(call))
        finally:
            with self._lock:
                del self._stops[call]

    def stop(self, call: int) -> None:
        """May come before its `run`, from another thread."""
        self._stop_of(call).set()

    def _stop_of(self, call: int) -> Stop:
        with self._lock:
            return self._stops[call]


class NodeWorker(Worker):
    """The worker of a Ray node. Nobody sees that process's log, so it keeps the solver's notices to be fetched."""

    def __init__(self, threads: int, memory: int | None, board: str) -> None:
        super().__init__(Solver(default_memory(threads) if memory is None else memory, board=board))
        self._log: queue.SimpleQueue[logging.LogRecord] = queue.SimpleQueue()
        logging.getLogger("c4solver").addHandler(QueueHandler(self._log))
        logging.getLogger("c4solver").setLevel(logging.INFO)

    def warm_up(self) -> int:
        """Loads the search, and returns the size of its table."""
        self.solver.warm_up()
        return self.solver.memory

    def next_notice(self) -> Notice:
        record = self._log.get()
        return Notice(record.levelno, record.getMessage())
