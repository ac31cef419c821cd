"""Starts or joins Ray. This changes the process for good, and so only `launched` does it.

All use of Ray's private parts is here. Ray reads its switches as it is imported, so that happens inside the functions.
"""

import os
import secrets
from typing import Any

import psutil

from c4book.cluster.background import in_background
from c4book.cluster.errors import ClusterError

LOOPBACK_SWITCHES = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Otherwise Ray listens on the address that routes to a public DNS server. The switch works on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_AUTH_MODE": "token",
}
# Naming the accelerators keeps Ray from asking a cloud's metadata service about them.
LOCAL_NODE: dict[str, Any] = {
    "include_dashboard": False,
    "num_gpus": 0,
    "resources": {"TPU": 0},
    "object_store_memory": 256 << 20,
}
# Under `uv run`, Ray would ship the working folder, and start workers through uv.
_WITHOUT_UV = "RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0"
_ANSWER_SECONDS = 5


def start(folder: str) -> None:
    """A Ray of one node, which neither listens beyond loopback nor addresses any other host."""
    os.environ.update([*LOOPBACK_SWITCHES.items(), _WITHOUT_UV], RAY_AUTH_TOKEN=secrets.token_hex(32))
    import ray
    from ray._private import ray_constants
    from ray._private.node import Node

    # The API server probes cloud metadata even with no dashboard. The two monitors only cost time.
    unwanted = ("start_api_server", "start_monitor", "start_log_monitor")
    if ray_constants.ENABLE_RAY_CLUSTER or not all(hasattr(Node, method) for method in unwanted):
        raise ClusterError(f"cannot keep Ray {ray.__version__} on loopback: install a version that c4book asks for")
    for method in unwanted:
        setattr(Node, method, lambda *_, **__: None)
    ray.init(address="local", num_cpus=1, log_to_driver=False, _temp_dir=folder, **LOCAL_NODE)


def join(address: str) -> None:
    os.environ.setdefault(*_WITHOUT_UV)
    import ray
    from ray._private import services
    from ray.exceptions import AuthenticationError, RayError

    try:
        members = in_background(lambda: _node_ids(address)).result(_ANSWER_SECONDS)
    except AuthenticationError:
        raise ClusterError(f"wrong or missing token for the cluster at {address}: set RAY_AUTH_TOKEN") from None
    except (TimeoutError, RayError):
        raise ClusterError(f"something listens at {address}, but does not answer as a Ray cluster's head") from None
    if not _any_runs_here(members):
        raise ClusterError(
            f"this machine is not a node of the cluster at {address}: run the command on one, or by `ray job submit`"
        )
    # Ray would swap a loopback address for the one that routes to a public DNS server. Use the address as it is given.
    services.resolve_ip_for_localhost = lambda host: host
    ray.init(address=address, log_to_driver=False)


def _node_ids(address: str) -> set[str]:
    from ray._private.authentication.authentication_token_setup import ensure_token_if_auth_enabled
    from ray._raylet import GcsClient  # type: ignore[attr-defined]

    ensure_token_if_auth_enabled(create_token_if_missing=False)  # without any, the next line aborts the process
    return {node.hex() for node in GcsClient(address=address).get_all_node_info(timeout=_ANSWER_SECONDS)}


def _any_runs_here(node_ids: set[str]) -> bool:
    """Ray too knows this machine's nodes by their command lines."""
    flags = {f"--node_id={node}" for node in node_ids}
    return any(flags.intersection(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))
