"""What can go wrong between machines."""

from c4solver import C4Error


class ClusterError(C4Error):
    """A cluster cannot be joined, or has no node to work on."""


class ClusterLostError(ClusterError):
    """A cluster that was at work has died, or no longer answers."""


class NodeRefusedError(ClusterError):
    """A node cannot take part: it has other code, or too little memory."""


class WorkerLostError(ClusterError):
    """A node's worker process died, or the node did."""


class WorkFailedError(C4Error):
    """A piece of work raised an error, or killed its worker, each time it was tried."""


def in_one_line(error: BaseException) -> str:
    """An error of someone else's, as part of a message of ours."""
    text = " ".join(str(error).split())
    return str(error) if isinstance(error, C4Error) else f"{type(error).__name__}: {text:.300}"
