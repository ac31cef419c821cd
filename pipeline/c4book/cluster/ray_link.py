"""All that we ask of a Ray that is connected: its nodes, and a worker on each. It uses only Ray's public API."""

import importlib
from concurrent.futures import Future
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from c4book.cluster.backend import WorkerSettings
from c4book.cluster.errors import WorkerLostError, WorkFailedError, in_one_line

# Beside its searches, a worker waits for its next notice, and must be free to hear a `stop`.
_SPARE_THREADS = 2


class Node(NamedTuple):
    id: str
    name: str
    cpus: int


def live_nodes() -> list[Node]:
    """The nodes that have cores to work with."""
    nodes = [
        Node(node["NodeID"], f"{node['NodeName']} ({node['NodeID'][:8]})", int(node["Resources"].get("CPU", 0)))
        for node in ray.nodes()  # type: ignore[no-untyped-call]
        if node["Alive"]
    ]
    return [node for node in nodes if node.cpus]


class RemoteWorker:
    """A process on a node, which holds `reserved` of its cores and is to become a `NodeWorker`."""

    def __init__(self, node: Node, threads: int, reserved: int) -> None:
        self.node, self.threads = node, threads
        self._actor = (
            _actor_class()
            .options(
                num_cpus=reserved,
                max_concurrency=threads + _SPARE_THREADS,
                scheduling_strategy=NodeAffinitySchedulingStrategy(node.id, soft=False),
            )
            .remote()
        )

    def start(self, code: str, settings: WorkerSettings) -> Future[str | None]:
        """Makes the `NodeWorker` if the node's code has this fingerprint. Otherwise says what the node has."""
        future: Future[str | None] = self._actor.start.remote(
            code, self.threads, settings.memory, settings.board
        ).future()
        return future

    def call(self, method: str, *arguments: object) -> Future[Any]:
        """Calls a method of the `NodeWorker`."""
        future: Future[Any] = self._actor.call.remote(method, *arguments).future()
        return future

    def kill(self) -> None:
        ray.kill(self._actor)


def result(call: Future[Any]) -> Any:
    """What a call to a `RemoteWorker` returns, with Ray's errors turned into ours."""
    try:
        return call.result()
    except RayTaskError as error:
        raise WorkFailedError(in_one_line(error.cause)) from None
    except RayError as error:
        raise WorkerLostError(f"its worker died ({type(error).__name__})") from None


def _actor_class() -> Any:
    # Being local, this class travels by value. So it also runs on a node that has another c4book, or none.
    class C4Worker:
        def start(self, code: str, *settings: object) -> str | None:
            try:
                found = importlib.import_module("c4book.cluster.fingerprint").fingerprint()
            except ImportError as error:
                return f"no c4book, or one that is too old or incomplete ({error})"
            if found != code:
                return f"other code than this command (fingerprint {found}, not {code})"
            self.worker = importlib.import_module("c4book.cluster.worker").NodeWorker(*settings)
            return None

        def call(self, method: str, *arguments: object) -> Any:
            return getattr(self.worker, method)(*arguments)

    return ray.remote(C4Worker)
