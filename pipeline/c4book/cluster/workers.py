"""Keeps every thread of every node busy, through lost workers, lost nodes and new ones."""

import itertools
import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from c4book.cluster import ray_link
from c4book.cluster.errors import ClusterError, NodeRefusedError, WorkerLostError, WorkFailedError
from c4book.cluster.ray_link import Call, Node, RemoteWorker
from c4book.cluster.runs import Runs
from c4book.cluster.worker import Task
from c4solver import InputError, Solver, Stop
from c4solver.machine import available_cpus
from c4solver.sizes import parse_size

Item = TypeVar("Item")
Result = TypeVar("Result")
Thread = tuple[RemoteWorker, int]

ATTEMPTS = 4
PATIENCE_SECONDS = 600
_LOOK_SECONDS = 1.0

log = logging.getLogger("c4book")


class Workers:
    """One worker on each node of a Ray cluster or, with no address, on this machine. Use it in a `with` block.

    `cpus` and `memory` are each node's threads and table size. Ray is started or joined at the first `map`.
    """

    def __init__(self, address: str | None = None, cpus: int | None = None, memory: int | str | None = None) -> None:
        if cpus is not None and cpus < 1:
            raise InputError(f"cpus must be at least 1, not {cpus}")
        self._cpus, self._memory = cpus, None if memory is None else parse_size(memory)
        if address is None:
            Solver(self._memory)  # refuses a table that does not fit
        self._address = None if address is None else ray_link.checked_address(address)
        self._stack = ExitStack()
        self._starting: dict[Call, RemoteWorker] = {}
        self.tables: dict[RemoteWorker, int] = {}
        """The workers that are ready, and the size of each one's table."""
        self._failed_starts: Counter[Node] = Counter()
        self._last_failed_start = ""
        self._batches = itertools.count()
        self._founders: list[Node] | None = None
        self._last_look = self._last_staffed = -math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def threads(self) -> int:
        """How many threads are at work, on all nodes together."""
        return len(self._threads())

    def connect(self) -> None:
        """Starts or joins Ray now, if that has not been done."""
        if self._founders is None:
            self._stack.enter_context(ray_link.connection(self._address))
            self._founders = ray_link.live_nodes()
            if not self._founders:
                log.info("Waiting for a node with cores to join the cluster.")

    def close(self) -> None:
        """Ends the workers, and Ray if it is our own."""
        self.tables.clear()
        self._starting.clear()
        self._stack.close()

    def map(self, task: Callable[[Solver, Item, Stop], Result], items: Sequence[Item]) -> Iterator[tuple[int, Result]]:
        """Runs `task(solver, item, stop)` for each item, and yields (index, result) once each, as they end.

        The task must be a function of a module that every node has, and may be run twice for an item. Each thread
        takes long runs of neighbouring items. An item that keeps failing raises `WorkFailedError`, named by `str`.
        """
        if not items:
            return
        self.connect()
        batch = _Batch(next(self._batches), task, items)
        self._last_staffed = time.monotonic()
        try:
            while len(batch.done) < len(items):
                self._look_for_nodes()
                results: list[tuple[int, Result]] = []
                batch.keep_busy(self._threads())
                for call in self._wait(list(batch.calls)):
                    if call in self._starting:
                        self._welcome(call)
                    else:
                        results += self._collect(batch, call)
                batch.keep_busy(self._threads())  # so that no thread waits for what the caller does with a result
                yield from results
        finally:
            for worker in self.tables:
                worker.stop(batch.number)

    def _threads(self) -> list[Thread]:
        return [(worker, thread) for worker in self.tables for thread in range(worker.threads)]

    def _wait(self, calls: list[Call]) -> list[Call]:
        if self.tables:
            self._last_staffed = time.monotonic()
        elif time.monotonic() - self._last_staffed > PATIENCE_SECONDS:
            raise ClusterError(f"the cluster has had no node with free cores for {PATIENCE_SECONDS} s")
        if calls or self._starting:
            return ray_link.wait([*self._starting, *calls], _LOOK_SECONDS)
        time.sleep(_LOOK_SECONDS)
        return []

    def _collect(self, batch: "_Batch", call: Call) -> Iterator[tuple[int, Any]]:
        (worker, _), index = batch.calls.pop(call)
        try:
            result = ray_link.result(call)
        except (WorkFailedError, WorkerLostError, NodeRefusedError) as error:
            if isinstance(error, WorkerLostError) and worker in self.tables:
                del self.tables[worker]
                log.info("Lost the worker on node %s. Its work will be done again.", worker.node.name)
                worker.kill()
            batch.failed(index, f"on node {worker.node.name}: {error}")
        else:
            if index not in batch.done:
                batch.done.add(index)
                yield index, result

    def _look_for_nodes(self) -> None:
        if time.monotonic() - self._last_look < _LOOK_SECONDS:
            return
        self._last_look = time.monotonic()
        staffed = {worker.node for worker in (*self.tables, *self._starting.values())}
        nodes = ray_link.live_nodes()
        fit = [node for node in nodes if self._failed_starts[node] < ATTEMPTS]
        if nodes and not fit:
            raise ClusterError(f"no node can run a worker: {self._last_failed_start}")
        for node in fit:
            if node not in staffed:
                cores = node.cpus if self._address else available_cpus()
                worker = RemoteWorker(node, min(self._cpus or cores, cores), self._memory)
                self._starting[worker.started] = worker

    def _welcome(self, call: Call) -> None:
        """A node that was there from the start must be fit to work. A later one that is not is left out."""
        worker = self._starting.pop(call)
        try:
            self.tables[worker], news = ray_link.result(call)
        except (WorkerLostError, NodeRefusedError) as error:
            worker.kill()
            self._last_failed_start = f"node {worker.node.name} is refused: {error}"
            self._failed_starts[worker.node] += ATTEMPTS if isinstance(error, NodeRefusedError) else 1
            if self._failed_starts[worker.node] >= ATTEMPTS:
                if worker.node in (self._founders or ()):
                    raise NodeRefusedError(self._last_failed_start) from None
                log.warning("%s", self._last_failed_start)
        else:
            if news:
                log.info("%s", f"Node {worker.node.name}: {news}" if self._address else news)


class _Batch:
    """The state of one `map`: what is done, what is under way where, and what has failed how often."""

    def __init__(self, number: int, task: Task, items: Sequence[Any]) -> None:
        self.number, self._task, self._items = number, task, items
        self.done: set[int] = set()
        self.calls: dict[Call, tuple[Thread, int]] = {}
        self._runs = Runs(len(items))
        self._failures: Counter[int] = Counter()

    def keep_busy(self, threads: list[Thread]) -> None:
        """Threads that find nothing left repeat what another node is still at, so a slow one cannot hold up the end."""
        busy = {thread for thread, _ in self.calls.values()}
        stragglers = None
        for thread in threads:
            if thread not in busy:
                index = self._runs.take(thread)
                if index is None:
                    stragglers = self._stragglers() if stragglers is None else stragglers
                    index = next((index for index, worker in stragglers.items() if worker is not thread[0]), None)
                    if index is None:
                        continue
                    del stragglers[index]
                self.calls[thread[0].run(self.number, self._task, self._items[index])] = thread, index

    def failed(self, index: int, cause: str) -> None:
        if index in self.done:
            return
        self._failures[index] += 1
        if self._failures[index] >= ATTEMPTS:
            raise WorkFailedError(f"{self._items[index]!s:.80} failed {ATTEMPTS} times, last {cause}")
        self._runs.give_back(index)

    def _stragglers(self) -> dict[int, RemoteWorker]:
        """The items that are under way just once, oldest first, and where."""
        copies = Counter(index for _, index in self.calls.values())
        return {
            index: worker for (worker, _), index in self.calls.values() if copies[index] == 1 and index not in self.done
        }
