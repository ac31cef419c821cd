"""Runs searches off the event loop: a few at a time, each for a limited time and only while its client waits."""

import asyncio
import math
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import Request

from c4jobs.service.problems import BusyError, StoppingError
from c4solver import Stop

Result = TypeVar("Result")

WAITING_PER_THREAD = 16
_LEAST_WAIT_SECONDS = 1.0
_NICENESS = 5


class SearchPool:
    """Threads for searches, and a bounded queue before them. A search's time includes its wait in the queue."""

    def __init__(self, threads: int, max_seconds: float) -> None:
        self.threads, self.max_seconds = threads, max_seconds
        self.capacity = threads * (1 + WAITING_PER_THREAD)
        self.closed = False
        self._executor = ThreadPoolExecutor(threads, "search", _give_way)
        self._stops: set[Stop] = set()

    @property
    def searches(self) -> int:
        """How many searches are running or waiting."""
        return len(self._stops)

    def close(self) -> None:
        """Admits no more searches, and makes those under way answer with what they have."""
        self.closed = True
        for stop in self._stops:
            stop.set()

    async def run(self, request: Request, search: Callable[[Stop], Result], seconds: float = math.inf) -> Result:
        if self.closed:
            raise StoppingError
        if self.searches >= self.capacity:
            raise BusyError
        seconds = min(seconds, self.max_seconds)
        stop, patience = Stop(seconds), max(seconds, _LEAST_WAIT_SECONDS)
        self._stops.add(stop)
        job = self._executor.submit(search, stop)
        answer, departure = asyncio.wrap_future(job), asyncio.create_task(_departure(request))
        try:
            either: list[asyncio.Future[Any]] = [answer, departure]
            await asyncio.wait(either, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
            stop.set()
            if job.cancel():  # Only a job that never got a thread can be cancelled.
                raise BusyError
            return await answer
        finally:
            stop.set()
            departure.cancel()
            self._stops.remove(stop)


def _give_way() -> None:
    """Lets the event loop have a core at once when searches fill them all. Only Linux sets this thread by thread."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
