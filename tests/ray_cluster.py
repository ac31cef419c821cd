"""A Ray cluster of several nodes on this machine, on loopback only."""

import os
import secrets
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from c4book.cluster.ray_start import LOCAL_NODE, LOOPBACK_SWITCHES

TESTS = str(Path(__file__).parent)


class LocalCluster:
    """A head without cores, at `address`. `env` is the environment for a command that joins it."""

    def __init__(self):
        from ray.cluster_utils import Cluster

        self._cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, **LOCAL_NODE})
        self.address, self.env = self._cluster.address, dict(os.environ)

    def add_node(self, cpus=1, **env):
        with mock.patch.dict(os.environ, env):
            return self._cluster.add_node(num_cpus=cpus, **LOCAL_NODE)

    def kill_node(self, node):
        self._cluster.remove_node(node, allow_graceful=False)

    def kill_head(self):
        """Only the process that makes it the head: the nodes are left to find out."""
        self._cluster.head_node.kill_gcs_server()


@contextmanager
def local_cluster():
    """Its nodes can import the tests' helper modules."""
    # Not pytest's folder: the path of a Unix socket must be short.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder, _on_loopback(folder):
        cluster = LocalCluster()
        try:
            yield cluster
        finally:
            cluster._cluster.shutdown()


@contextmanager
def _on_loopback(folder):
    """What `ray_start.start` does to its process, but undone at the end."""
    settings = {"RAY_AUTH_TOKEN": secrets.token_hex(32), "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0", "RAY_TMPDIR": folder}
    with mock.patch.dict(os.environ, LOOPBACK_SWITCHES | settings, PYTHONPATH=TESTS):
        from ray._private import node, ray_constants
        from ray._raylet import AuthenticationTokenLoader

        AuthenticationTokenLoader.instance().reset_cache()
        with (
            mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
            mock.patch.object(node.Node, "start_api_server"),
            mock.patch.object(node.Node, "start_monitor"),
            mock.patch.object(node.Node, "start_log_monitor"),
        ):
            yield
