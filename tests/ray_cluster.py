"""A Ray cluster of several nodes on this machine, on loopback only."""

import os
import tempfile
from contextlib import contextmanager
from unittest import mock

from c4book.cluster.ray_link import LOCAL_NODE, loopback_only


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


@contextmanager
def local_cluster():
    # Not pytest's folder: the path of a Unix socket must be short.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        mock.patch.dict(os.environ, RAY_TMPDIR=folder),
        loopback_only(),
    ):
        cluster = LocalCluster()
        try:
            yield cluster
        finally:
            cluster._cluster.shutdown()
