"""What runs on each node: one solver, and so one table, for all its threads."""

import logging
import queue
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from logging.handlers import QueueHandler
from typing import Any, NamedTuple

from c4book.cluster.errors import NodeRefusedError, WorkFailedError
from c4solver import InputError, Solver, Stop
from c4solver.machine import available_memory
from c4solver.solver import DEFAULT_MEMORY

Task = Callable[[Solver, Any, Stop], Any]

_LARGEST_DEFAULT = 2 << 30


class Started(NamedTuple):
    table_bytes: int
    news: str | None
    """What the solver has to say, such as that it is compiling."""


class Worker:
    """Runs tasks in as many threads as call it. Tasks come in batches, each of which can be stopped as a whole."""

    def __init__(self) -> None:
        self._stops: defaultdict[int, Stop] = defaultdict(Stop)
        self._lock = threading.Lock()

    def start(self, threads: int, memory: int | None) -> Started:
        """Makes the solver. Returns when it is loaded, or as soon as it says that loading will take a while."""
        default = min(threads * DEFAULT_MEMORY, _LARGEST_DEFAULT, available_memory() // 4)
        try:
            self._solver = Solver(default if memory is None else memory)
        except InputError as error:
            raise NodeRefusedError(str(error)) from None
        records: queue.SimpleQueue[logging.LogRecord | None] = queue.SimpleQueue()
        logging.getLogger("c4solver").addHandler(QueueHandler(records))
        logging.getLogger("c4solver").setLevel(logging.INFO)
        ThreadPoolExecutor(1).submit(self._solver.warm_up).add_done_callback(lambda _: records.put(None))
        record = records.get()
        return Started(self._solver.memory, record.getMessage() if record else None)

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
