"""The back end that needs no Ray: threads of this process, which share one solver."""

from concurrent.futures import ThreadPoolExecutor

from c4book.cluster.backend import EventSink, Joined, Machine, Raised, Returned, Task
from c4book.cluster.worker import Worker
from c4solver import Solver


class ThreadBackend:
    def __init__(self, solver: Solver, threads: int) -> None:
        self._worker, self._threads = Worker(solver), threads
        self._pool = ThreadPoolExecutor(threads, "worker")
        self._running: set[int] = set()

    def open(self, report: EventSink) -> None:
        self._report, solver = report, self._worker.solver
        solver.warm_up()
        report(Joined(Machine(0, "this machine", self._threads, solver.memory)))

    def run(self, machine: Machine, call: int, task: Task, item: object) -> None:
        self._running.add(call)
        self._pool.submit(self._run, call, task, item)

    def stop(self, machine: Machine, call: int) -> None:
        self._worker.stop(call)

    def close(self) -> None:
        for call in self._running.copy():
            self._worker.stop(call)
        self._pool.shutdown()

    def _run(self, call: int, task: Task, item: object) -> None:
        try:
            self._report(Returned(call, self._worker.run(call, task, item)))
        except BaseException as error:
            self._report(Raised(call, error))
        self._running.remove(call)
