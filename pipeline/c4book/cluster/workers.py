"""Keeps every thread of every machine busy, through lost workers, lost nodes and new ones."""

import itertools
import logging
import queue
from collections import deque
from collections.abc import Callable, Collection, Generator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, NamedTuple, Self, TypeVar

from c4book.cluster.backend import Backend, Broken, Event, Failed, Joined, Left, Machine, Notice, Raised, Returned
from c4book.cluster.errors import WorkFailedError
from c4book.cluster.job import Job, SearchThread
from c4book.cluster.runs import NeighbourRuns
from c4solver import Solver, Stop

Item = TypeVar("Item")
Result = TypeVar("Result")

ATTEMPTS = 4
_LONGEST_WAIT_SECONDS = 1.0  # Windows does not break off a wait for Ctrl-C.

log = logging.getLogger("c4book")


class _Call(NamedTuple):
    job: Job[Any]
    thread: SearchThread


class Workers:
    """Runs `task(solver, item, stop)` on many threads. Use it in a `with` block, and from one thread.

    `map` is for a list of items, and `submit`, `wait` and `cancel` for work that depends on earlier results. On Ray
    a task may run twice for an item, and one that keeps failing ends in `WorkFailedError`, with `str(item)`.
    """

    def __init__(self, backend: Backend) -> None:
        self._backend, self._connected = backend, False
        self._events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self._broken: Exception | None = None
        self._machines: list[Machine] = []
        self._idle: dict[SearchThread, None] = {}  # a set that keeps its order
        self._waiting: deque[Job[Any]] = deque()
        self._calls: dict[int, _Call] = {}
        self._call_numbers = itertools.count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def tables(self) -> dict[Machine, int]:
        """The machines that are at work, and the size of each one's table."""
        return {machine: machine.table_bytes for machine in self._machines}

    @property
    def threads(self) -> int:
        """How many threads are at work, on all machines together."""
        return sum(machine.threads for machine in self._machines)

    @property
    def idle(self) -> list[SearchThread]:
        """The threads that would start a job at once. There are none before the first `wait`."""
        return list(self._idle)

    def connect(self) -> None:
        """Starts the back end now, and not at the first job."""
        if not self._connected:
            self._connected = True
            try:
                self._backend.open(self._events.put)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        """Ends all jobs and workers, and Ray if it is our own."""
        self._broken = RuntimeError("the workers are closed")
        for collection in (self._machines, self._idle, self._waiting, self._calls):
            collection.clear()
        if self._connected:
            self._connected = False
            self._backend.close()

    def map(
        self, task: Callable[[Solver, Item, Stop], Result], items: Sequence[Item], *, in_order: bool = False
    ) -> Generator[tuple[int, Result], None, None]:
        """Yields (index, result) once for each item, as they end. Closing the generator cancels the rest.

        Each thread takes long runs of neighbouring items. With `in_order`, a machine's threads take turns at one run.
        """
        runs, left = NeighbourRuns(len(items)), len(items)
        indexes: dict[Job[Result], int] = {}
        try:
            while left:
                results = [(indexes.pop(job), job.result()) for job in self.wait(indexes)]
                # More is handed out first, so that no thread waits for what the caller does with a result.
                for thread in self.idle:
                    index = runs.take(thread.machine if in_order else thread)
                    if index is None:
                        self.repeat(indexes)
                        break
                    indexes[self.submit(task, items[index], on=thread)] = index
                left -= len(results)
                yield from results
        finally:
            for job in indexes:
                self.cancel(job)

    def submit(
        self, task: Callable[[Solver, Item, Stop], Result], item: Item, on: SearchThread | None = None
    ) -> Job[Result]:
        """Starts a job, or queues it. It runs `on` that thread, or else beside it, if there is room."""
        job = Job(task, item, on)
        self._waiting.append(job)
        self._start_waiting_jobs()
        return job

    def wait(self, jobs: Collection[Job[Result]], seconds: float | None = None) -> list[Job[Result]]:
        """Those of the jobs that have ended. Returns at the first news of any kind, and within `seconds` or one.

        So the list may be empty: a machine may have joined, say, and made more threads idle. With no jobs, it waits
        only if no thread is idle.
        """
        if self._broken:
            raise self._broken
        self.connect()
        is_ready = any(job.ended for job in jobs) if jobs else bool(self._idle)
        longest = _LONGEST_WAIT_SECONDS if seconds is None else min(max(seconds, 0), _LONGEST_WAIT_SECONDS)
        with suppress(queue.Empty):
            self._handle(self._events.get(timeout=0 if is_ready else longest))
        while not self._events.empty():
            self._handle(self._events.get())
        self._start_waiting_jobs()
        return [job for job in jobs if job.ended]

    def cancel(self, job: Job[Any]) -> None:
        """Ends a job that no longer matters. Its thread is idle again once the task has heeded its `stop`."""
        if not job.ended:
            job.fail(CancelledError())
            self._stop_calls_of(job)

    def stop(self, job: Job[Any]) -> None:
        """Sets the `stop` of a running job. Unlike `cancel`, it keeps what the task then returns."""
        self._stop_calls_of(job)

    def repeat(self, jobs: Collection[Job[Any]]) -> None:
        """Has idle threads repeat jobs that another machine is still at, so that a slow one cannot hold up the end."""
        if len(self._machines) < 2:
            return
        for job in jobs:
            if len(job.calls) == 1 and not job.ended:
                busy = self._calls[min(job.calls)].thread.machine
                if thread := next((thread for thread in self._idle if thread.machine != busy), None):
                    self._start(job, thread)

    def _start_waiting_jobs(self) -> None:
        while self._waiting and self._idle:
            job = self._waiting.popleft()
            if not job.ended:
                self._start(job, self._idle_thread_near(job.thread))

    def _idle_thread_near(self, wanted: SearchThread | None) -> SearchThread:
        if wanted is None:
            return next(iter(self._idle))
        if wanted in self._idle:
            return wanted
        return min(self._idle, key=lambda thread: thread.machine != wanted.machine)

    def _start(self, job: Job[Any], thread: SearchThread) -> None:
        number = next(self._call_numbers)
        self._backend.run(thread.machine, number, job.task, job.item)
        del self._idle[thread]
        self._calls[number] = _Call(job, thread)
        job.calls.add(number)

    def _stop_calls_of(self, job: Job[Any]) -> None:
        for number in job.calls & self._calls.keys():
            self._backend.stop(self._calls[number].thread.machine, number)

    def _handle(self, event: Event) -> None:
        match event:
            case Joined(machine):
                self._machines.append(machine)
                self._idle |= dict.fromkeys(SearchThread(machine, number) for number in range(machine.threads))
            case Left(machine):
                self._forget(machine)
            case Returned() | Failed() | Raised() if event.call in self._calls:
                self._end_call(event)
            case Notice(level, text):
                log.log(level, "%s", text)
            case Broken(error):
                self._broken = error
                raise error

    def _forget(self, machine: Machine) -> None:
        log.info("Lost the worker on node %s. Its work will be done again.", machine.name)
        for number in [number for number, call in self._calls.items() if call.thread.machine == machine]:
            self._end_call(Failed(number, "its worker died"))
        self._machines.remove(machine)
        self._idle = {thread: None for thread in self._idle if thread.machine != machine}

    def _end_call(self, event: Returned | Failed | Raised) -> None:
        job, thread = self._calls.pop(event.call)
        job.calls.remove(event.call)
        self._idle[thread] = None
        if job.ended:
            return
        match event:
            case Returned(_, result):
                job.succeed(result, thread)
                self._stop_calls_of(job)
            case Raised(_, error):
                job.fail(error)
            case Failed(_, cause) if not job.calls:
                self._try_again(job, f"on node {thread.machine.name}: {cause}")

    def _try_again(self, job: Job[Any], cause: str) -> None:
        job.failures += 1
        if job.failures < ATTEMPTS:
            job.thread = None
            self._waiting.appendleft(job)  # first, so that a job that cannot be done is soon known
        else:
            job.fail(WorkFailedError(f"{job.item!s:.80} failed {ATTEMPTS} times, last {cause}"))
