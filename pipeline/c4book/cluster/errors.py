"""What can go wrong between machines."""

from c4solver import C4Error


class ClusterError(C4Error):
    """A cluster cannot be joined, or has no node to work on."""


class NodeRefusedError(ClusterError):
    """A node cannot take part: it has another version of c4book, or too little memory."""


class WorkerLostError(ClusterError):
    """A node's worker process died, or the node did."""


class WorkFailedError(C4Error):
    """A piece of work raised an error, or killed its worker, each time it was tried."""
