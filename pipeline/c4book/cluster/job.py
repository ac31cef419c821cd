"""One piece of work, from being submitted to its result."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from c4book.cluster.backend import Machine
from c4solver import Solver, Stop

Result = TypeVar("Result")


class SearchThread(NamedTuple):
    """A place for one job at a time."""

    machine: Machine
    number: int


class Job(Generic[Result]):
    """`Workers.submit` makes it, and `Workers.wait` tells when it has ended."""

    def __init__(self, task: Callable[[Solver, Any, Stop], Result], item: Any, thread: SearchThread | None) -> None:
        self.task, self.item = task, item
        self.thread = thread
        """Where it should run and, once it has a result, where it did."""
        self.ended = False
        self.failures = 0
        self.calls: set[int] = set()
        """The calls that are at work on it: none while it waits, and two if it is being repeated."""
        self._result: Result
        self._error: BaseException | None = None

    def result(self) -> Result:
        """What the task returned. Raises if it failed for good, was cancelled, or has not ended."""
        if not self.ended:
            raise RuntimeError("the job has not ended: wait for it first")
        if self._error:
            raise self._error
        return self._result

    def succeed(self, result: Result, thread: SearchThread) -> None:
        self.ended, self._result, self._error, self.thread = True, result, None, thread

    def fail(self, error: BaseException) -> None:
        self.ended, self._error = True, error
