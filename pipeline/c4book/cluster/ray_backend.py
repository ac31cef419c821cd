"""The back end for a Ray that this process is connected to: keeps a worker on each of its nodes."""

import itertools
import logging
import threading
import time
from collections import Counter
from concurrent.futures import Future, wait
from enum import Enum, auto
from functools import partial
from typing import Any

from c4book.cluster import ray_link
from c4book.cluster.backend import (
    Broken,
    EventSink,
    Failed,
    Joined,
    Left,
    Machine,
    Notice,
    Returned,
    Task,
    WorkerSettings,
)
from c4book.cluster.background import in_background
from c4book.cluster.errors import (
    ClusterError,
    ClusterLostError,
    NodeRefusedError,
    WorkerLostError,
    WorkFailedError,
    in_one_line,
)
from c4book.cluster.fingerprint import fingerprint
from c4book.cluster.ray_link import Node, RemoteWorker
from c4solver.machine import available_cpus

HEAD_SECONDS = 20
"""How long the head may be silent. Ray itself waits a minute, and then ends the process."""
PATIENCE_SECONDS = 600
_STARTS = 4
_LOOK_SECONDS = 1.0
_CLOSE_SECONDS = 5.0


class Tenancy(Enum):
    """Whose Ray it is."""

    OWN = auto()
    """Started for this work. It is told of one core only, as it starts a process for each."""
    JOINED = auto()
    """A cluster's. Workers wait for their cores to be free, and reserve them."""
    GUEST = auto()
    """The caller's, whose own actors may hold every core until we return. So workers reserve none."""


class RayBackend:
    """One thread watches the head and its list of nodes, and one more attends to each worker."""

    def __init__(self, settings: WorkerSettings, tenancy: Tenancy) -> None:
        self._settings, self._tenancy, self._code = settings, tenancy, fingerprint()
        self._closed = threading.Event()
        self._staff: dict[Node, RemoteWorker] = {}
        self._ready: dict[Machine, RemoteWorker] = {}
        self._machine_numbers = itertools.count()
        self._founders: list[Node] | None = None
        self._failed_starts: Counter[Node] = Counter()
        self._last_refusal = ""

    def open(self, report: EventSink) -> None:
        self._report, self._last_staffed = report, time.monotonic()
        self._watcher = in_background(self._watch)

    def run(self, machine: Machine, call: int, task: Task, item: object) -> None:
        if worker := self._ready.get(machine):
            worker.call("run", call, task, item).add_done_callback(partial(self._report_end, machine, call))

    def stop(self, machine: Machine, call: int) -> None:
        if worker := self._ready.get(machine):
            worker.call("stop", call)

    def close(self) -> None:
        self._closed.set()
        wait([self._watcher], _CLOSE_SECONDS)
        wait([in_background(worker.kill) for worker in self._staff.copy().values()], _CLOSE_SECONDS)

    def _watch(self) -> None:
        try:
            while not self._closed.is_set():
                in_background(self._look_for_nodes).result(HEAD_SECONDS)
                self._closed.wait(_LOOK_SECONDS)
        except ClusterError as error:
            self._report(Broken(error))
        except TimeoutError:
            self._report(Broken(ClusterLostError(f"Ray's head has died or is cut off: no answer for {HEAD_SECONDS} s")))
        except Exception as error:
            self._report(Broken(ClusterLostError(f"Ray has failed: {in_one_line(error)}")))

    def _look_for_nodes(self) -> None:
        nodes = ray_link.live_nodes()
        if self._founders is None:
            self._founders = nodes
            if not nodes:
                self._report(Notice(logging.INFO, "Waiting for a node with cores to join the cluster."))
        fit = [node for node in nodes if self._failed_starts[node] < _STARTS]
        if nodes and not fit:
            raise ClusterError(f"no node can run a worker: {self._last_refusal}")
        for node in fit:
            if node not in self._staff:
                self._staff[node] = self._new_worker(node)
                in_background(partial(self._attend, self._staff[node]))
        if self._ready:
            self._last_staffed = time.monotonic()
        elif time.monotonic() - self._last_staffed > PATIENCE_SECONDS:
            raise ClusterError(f"the cluster has had no node with free cores for {PATIENCE_SECONDS} s")

    def _new_worker(self, node: Node) -> RemoteWorker:
        cores = available_cpus() if self._tenancy is Tenancy.OWN else node.cpus
        threads = min(self._settings.cpus or cores, cores)
        return RemoteWorker(node, threads, reserved=threads if self._tenancy is Tenancy.JOINED else 0)

    def _attend(self, worker: RemoteWorker) -> None:
        """Sees a worker through its life, and then frees its node for another."""
        try:
            if other_code := ray_link.result(worker.start(self._code, self._settings)):
                raise NodeRefusedError(f"it has {other_code}. Install the same wheel on every node")
            life = in_background(partial(self._pass_on_notices, worker))
            table_bytes = ray_link.result(worker.call("warm_up"))
        except (NodeRefusedError, WorkFailedError, WorkerLostError) as error:
            self._start_failed(worker.node, error)
        else:
            machine = Machine(next(self._machine_numbers), worker.node.name, worker.threads, table_bytes)
            self._ready[machine] = worker
            self._report(Joined(machine))
            wait([life])
            self._lose(machine)
        self._dismiss(worker)
        del self._staff[worker.node]

    def _pass_on_notices(self, worker: RemoteWorker) -> None:
        """Ends only with the worker."""
        origin = "" if self._tenancy is Tenancy.OWN else f"Node {worker.node.name}: "
        while not self._closed.is_set():
            level, text = ray_link.result(worker.call("next_notice"))
            self._report(Notice(level, origin + text))

    def _start_failed(self, node: Node, error: Exception) -> None:
        """A node that was there from the start must be fit to work. A later one that is not is left out."""
        self._last_refusal = f"node {node.name} is refused: {error}"
        self._failed_starts[node] += 1 if isinstance(error, WorkerLostError) else _STARTS
        if self._failed_starts[node] >= _STARTS:
            if node in (self._founders or ()):
                self._report(Broken(NodeRefusedError(self._last_refusal)))
            else:
                self._report(Notice(logging.WARNING, self._last_refusal))

    def _report_end(self, machine: Machine, call: int, ended: Future[Any]) -> None:
        """Runs on a thread of Ray's, so it must not wait for Ray."""
        try:
            self._report(Returned(call, ray_link.result(ended)))
        except WorkerLostError:
            if worker := self._lose(machine):
                in_background(partial(self._dismiss, worker))
        except Exception as error:
            self._report(Failed(call, in_one_line(error)))

    def _lose(self, machine: Machine) -> RemoteWorker | None:
        """The machine's worker, unless its loss is known already."""
        if worker := self._ready.pop(machine, None):
            self._report(Left(machine))
        return worker

    def _dismiss(self, worker: RemoteWorker) -> None:
        # After `close` the caller may have left Ray, and any call would start a new one.
        if not self._closed.is_set():
            worker.kill()
