"""Everything that touches Ray: starting or joining it, listing its nodes, and calling a worker on each."""

import importlib.metadata
import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple
from unittest import mock

from c4book.cluster.errors import ClusterError, NodeRefusedError, WorkerLostError, WorkFailedError
from c4book.cluster.worker import Task, Worker

# Ray reads this as it is imported. Under `uv run` it would ship the working folder, and start workers through uv.
os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")

import ray
from ray._private import node as ray_node
from ray._private import ray_constants
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

Call = Any
"""A call that is under way on a node."""

# Naming the accelerators keeps Ray from asking a cloud's metadata service about them.
LOCAL_NODE: dict[str, Any] = {
    "include_dashboard": False,
    "num_gpus": 0,
    "resources": {"TPU": 0},
    "object_store_memory": 256 << 20,
}
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}


class Node(NamedTuple):
    id: str
    name: str
    cpus: int


@contextmanager
def loopback_only() -> Iterator[None]:
    """Within this block, a Ray that is started neither listens beyond loopback nor addresses any other host."""
    switches = {
        "RAY_USAGE_STATS_ENABLED": "0",
        ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }
    # Each patch raises if a later Ray lacks its target. The API server probes cloud metadata even with no dashboard.
    with (
        mock.patch.dict(os.environ, switches),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        mock.patch.object(ray_node.Node, "start_api_server"),
    ):
        _forget_token()
        try:
            yield
        finally:
            _forget_token()


@contextmanager
def connection(address: str | None, cpus: int) -> Iterator[None]:
    """Joins the cluster at `address` or, without one, runs a Ray of our own with this many cores."""
    if ray.is_initialized():
        raise ClusterError("this process is already connected to Ray: call ray.shutdown() first")
    with ExitStack() as stack:
        if address is None:
            stack.enter_context(loopback_only())
        stack.callback(ray.shutdown, wait_for_processes=True)
        if address is None:
            ray.init(address="local", num_cpus=cpus, **LOCAL_NODE, **_QUIET)
        else:
            ray.init(address=address, **_QUIET)
        yield


def live_nodes() -> list[Node]:
    """The nodes that have cores to work with."""
    nodes = [
        Node(node["NodeID"], f"{node['NodeName']} ({node['NodeID'][:8]})", int(node["Resources"].get("CPU", 0)))
        for node in ray.nodes()  # type: ignore[no-untyped-call]
        if node["Alive"]
    ]
    return [node for node in nodes if node.cpus]


class RemoteWorker:
    """The worker process of one node. `started` is the call that checks the node and returns its table's size."""

    def __init__(self, node: Node, threads: int, memory: int | None) -> None:
        self.node, self.threads = node, threads
        self._actor = (
            _actor_class()
            .options(
                num_cpus=threads,
                max_concurrency=threads + 1,  # so that `stop` never queues behind the searches
                scheduling_strategy=NodeAffinitySchedulingStrategy(node.id, soft=False),
            )
            .remote()
        )
        self.started = self._actor.start.remote(importlib.metadata.version("c4book"), memory)

    def run(self, batch: int, task: Task, item: object) -> Call:
        return self._actor.call.remote("run", batch, task, item)

    def stop(self, batch: int) -> None:
        self._actor.call.remote("stop", batch)

    def kill(self) -> None:
        ray.kill(self._actor)


def wait(calls: list[Call], seconds: float) -> list[Call]:
    """One of the calls, as soon as it has ended; none if that takes longer than `seconds`."""
    ended, _ = ray.wait(calls, timeout=seconds)
    return list(ended)


def result(call: Call) -> Any:
    """What an ended call returned."""
    try:
        return ray.get(call)
    except RayTaskError as error:
        if isinstance(error.cause, WorkFailedError):
            raise WorkFailedError(str(error.cause)) from None
        raise NodeRefusedError(_first_line(error.cause)) from None
    except RayError as error:
        raise WorkerLostError(f"its worker died ({type(error).__name__})") from None


def _actor_class() -> Any:
    module, name = Worker.__module__, Worker.__name__

    # Being local, this class travels by value. So it also runs on a node that has another c4book, or none.
    class C4Worker:
        def start(self, version: str, memory: int | None) -> Any:
            found = [package.version for package in importlib.metadata.distributions(name="c4book")][:1]
            if found != [version]:
                raise ImportError(f"it has c4book {found[0] if found else 'not installed'}, and this is {version}")
            self.worker = getattr(importlib.import_module(module), name)()
            return self.worker.start(memory)

        def call(self, method: str, *arguments: object) -> Any:
            return getattr(self.worker, method)(*arguments)

    return ray.remote(C4Worker)


def _forget_token() -> None:
    ray._raylet.AuthenticationTokenLoader.instance().reset_cache()  # type: ignore[attr-defined]


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]
