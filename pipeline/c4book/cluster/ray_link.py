"""Everything that touches Ray: starting or joining it, listing its nodes, and calling a worker on each."""

import importlib.metadata
import logging
import os
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple
from unittest import mock

import psutil

from c4book.cluster.errors import ClusterError, NodeRefusedError, WorkerLostError, WorkFailedError
from c4book.cluster.guards import killed_with_us, muted_stderr, within
from c4book.cluster.worker import Task, Worker
from c4solver import InputError

# Ray reads this as it is imported. Under `uv run` it would ship the working folder, and start workers through uv.
os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")

import ray
from ray._private import node as ray_node
from ray._private import ray_constants, services
from ray._private.authentication.authentication_token_setup import ensure_token_if_auth_enabled
from ray.exceptions import AuthenticationError, RayError, RayTaskError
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
_ANSWER_SECONDS = 3
_AGENT = re.compile(r"^ray::\w+Agent|/ray/\S*agent(/main)?\.py")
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


def checked_address(address: str) -> str:
    """The HOST:PORT of a cluster that this process can join. Ray itself retries for minutes, and names no cause."""
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS", "")
        if not address:
            raise InputError('the address "auto" needs RAY_ADDRESS, which `ray job submit` sets: give HOST:PORT')
    parts = re.fullmatch(r"(?:\[([0-9a-fA-F:]+)\]|([\w.-]+)):(\d{4,5})", address)
    if not parts or not 1024 <= int(parts[3]) < 1 << 16:
        raise InputError(f'"{address}" is not the address of a Ray cluster: write HOST:PORT, such as 10.0.0.1:6379')
    try:
        within(
            _ANSWER_SECONDS,
            lambda: socket.create_connection((parts[1] or parts[2], int(parts[3])), _ANSWER_SECONDS).close(),
        )
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "no answer"
        raise ClusterError(f"cannot reach a cluster at {address}: {cause}") from None
    try:
        with muted_stderr():  # until it is connected, Ray logs straight to the terminal
            members = within(_ANSWER_SECONDS, lambda: _node_ids(address))
    except AuthenticationError:
        raise ClusterError(f"wrong or missing token for the cluster at {address}: set RAY_AUTH_TOKEN") from None
    except (TimeoutError, RayError):
        raise ClusterError(f"something listens at {address}, but does not answer as a Ray cluster's head") from None
    if not members & set(services.find_node_ids()):  # type: ignore[no-untyped-call]
        raise ClusterError(
            f"this machine is not a node of the cluster at {address}: run the command on one, or by `ray job submit`"
        )
    return address


@contextmanager
def connection(address: str | None) -> Iterator[None]:
    """Joins the cluster at `address` or, without one, runs a Ray of our own."""
    if ray.is_initialized():
        raise ClusterError("this process is already connected to Ray: call ray.shutdown() first")
    with ExitStack() as stack:
        # Ray would print the error of each call that we stop and then no longer wait for.
        stack.enter_context(mock.patch.dict(os.environ, RAY_IGNORE_UNHANDLED_ERRORS="1"))
        if address is None:
            stack.enter_context(loopback_only())
        stack.callback(ray.shutdown, wait_for_processes=True)
        try:
            if address is None:
                _start()
                stack.enter_context(killed_with_us(_agents()))
            else:
                _join(address)
        except (ConnectionError, RuntimeError, RayError) as error:
            raise ClusterError(f"cannot {'join' if address else 'start'} Ray: {_first_line(error)}") from None
        yield


def _start() -> None:
    # Ray starts a process for each core that it is told of, and we need just one. Nor is there a use for an autoscaler.
    with mock.patch.object(ray_node.Node, "start_monitor"), mock.patch.object(ray_node.Node, "start_log_monitor"):
        ray.init(address="local", num_cpus=1, **LOCAL_NODE, **_QUIET)


def _join(address: str) -> None:
    # Ray would swap a loopback address for the one that routes to a public DNS server. Use the address as it is given.
    with mock.patch.object(services, "resolve_ip_for_localhost", lambda host: host):
        ray.init(address=address, **_QUIET)


def _node_ids(address: str) -> set[str]:
    _forget_token()
    ensure_token_if_auth_enabled(create_token_if_missing=False)  # without any, the next line aborts the process
    nodes = ray._raylet.GcsClient(address=address).get_all_node_info(timeout=_ANSWER_SECONDS)  # type: ignore[attr-defined]
    return {node.hex() for node in nodes}


def _agents() -> list[int]:
    """The raylet's helpers. Unlike the rest of Ray, they would outlive a killed driver by a minute."""
    pids = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if _AGENT.search(" ".join(process.cmdline())) and process.parent().ppid() == os.getpid():
                pids.append(process.pid)
    return pids


def live_nodes() -> list[Node]:
    """The nodes that have cores to work with."""
    nodes = [
        Node(node["NodeID"], f"{node['NodeName']} ({node['NodeID'][:8]})", int(node["Resources"].get("CPU", 0)))
        for node in ray.nodes()  # type: ignore[no-untyped-call]
        if node["Alive"]
    ]
    return [node for node in nodes if node.cpus]


class RemoteWorker:
    """The worker process of one node. `started` is the call that checks the node and makes its solver."""

    def __init__(self, node: Node, threads: int, memory: int | None) -> None:
        self.node, self.threads = node, threads
        self._actor = (
            _actor_class()
            .options(
                num_cpus=min(threads, node.cpus),
                max_concurrency=threads + 1,  # so that `stop` never queues behind the searches
                scheduling_strategy=NodeAffinitySchedulingStrategy(node.id, soft=False),
            )
            .remote()
        )
        self.started = self._actor.start.remote(importlib.metadata.version("c4book"), threads, memory)

    def run(self, batch: int, task: Task, item: object) -> Call:
        return self._actor.call.remote("run", batch, task, item)

    def stop(self, batch: int) -> None:
        self._actor.call.remote("stop", batch)

    def kill(self) -> None:
        ray.kill(self._actor)


def wait(calls: list[Call], seconds: float) -> list[Call]:
    """The calls that have ended, as soon as one has; none if that takes longer than `seconds`."""
    ray.wait(calls, timeout=seconds)
    return list(ray.wait(calls, num_returns=len(calls), timeout=0)[0])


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
        def start(self, version: str, threads: int, memory: int | None) -> Any:
            found = [package.version for package in importlib.metadata.distributions(name="c4book")][:1]
            if found != [version]:
                raise ImportError(f"it has {f'c4book {found[0]}' if found else 'no c4book'}, not {version}")
            self.worker = getattr(importlib.import_module(module), name)()
            return self.worker.start(threads, memory)

        def call(self, method: str, *arguments: object) -> Any:
            return getattr(self.worker, method)(*arguments)

    return ray.remote(C4Worker)


def _forget_token() -> None:
    ray._raylet.AuthenticationTokenLoader.instance().reset_cache()  # type: ignore[attr-defined]


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]
