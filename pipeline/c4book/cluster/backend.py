"""What `Workers` asks of a back end, and the events by which a back end answers."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from c4solver import Solver, Stop

Task = Callable[[Solver, Any, Stop], Any]


class Machine(NamedTuple):
    """A worker that is ready: one solver, and so one table, for all its threads."""

    number: int
    """Tells it from an earlier worker on the same node."""
    name: str
    threads: int
    table_bytes: int


class Joined(NamedTuple):
    machine: Machine


class Left(NamedTuple):
    """A machine is gone, with every call that it had not ended."""

    machine: Machine


class Returned(NamedTuple):
    call: int
    result: Any


class Failed(NamedTuple):
    """A call failed on a node, and may succeed on another."""

    call: int
    cause: str


class Raised(NamedTuple):
    """A call failed in this process, where a second try would end the same way."""

    call: int
    error: BaseException


class Notice(NamedTuple):
    """Something for the user's log."""

    level: int
    text: str


class Broken(NamedTuple):
    """The back end can do no more."""

    error: Exception


Event = Joined | Left | Returned | Failed | Raised | Notice | Broken
EventSink = Callable[[Event], None]


class Backend(Protocol):
    def open(self, report: EventSink) -> None:
        """Starts to find machines. From now on any thread may report events."""

    def run(self, machine: Machine, call: int, task: Task, item: object) -> None:
        """Starts a task on a free thread of the machine."""

    def stop(self, machine: Machine, call: int) -> None:
        """Sets the call's `Stop`. Its end is reported like any other."""

    def close(self) -> None:
        """Ends all calls, and all else that `open` started, even if that failed halfway."""


class WorkerSettings(NamedTuple):
    """What the worker of each Ray node is to be like. None leaves it to the node."""

    cpus: int | None
    memory: int | None
    board: str
