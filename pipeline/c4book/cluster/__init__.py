"""Search work spread over the cores of one machine, or over the nodes of a Ray cluster."""

from c4book.cluster.errors import ClusterError, WorkFailedError
from c4book.cluster.workers import Workers

__all__ = ["ClusterError", "WorkFailedError", "Workers"]
