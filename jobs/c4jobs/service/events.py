"""Answers that sharpen as a search goes on, sent as server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Generic, Literal, TypeVar

from fastapi import Request
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from c4jobs.service.pool import SearchPool
from c4solver import Stop

Answer = TypeVar("Answer")

_QUIET_SECONDS = 1
_STILL_HERE = b": alive\n\n"  # A comment, which readers of events pass over.


class EventStream(StreamingResponse):
    """FastAPI's own class sends the status before the route runs, too early for a refusal."""

    media_type = "text/event-stream"


class StreamedSearch(Generic[Answer]):
    """A search in the pool that yields answers. It never waits for the reader, so a slow client holds no thread."""

    def __init__(
        self, pool: SearchPool, search: Callable[[Stop], Iterable[Answer]], is_complete: Callable[[Answer], bool]
    ) -> None:
        self._pool, self._search, self._is_complete = pool, search, is_complete
        self._loop, self._found = asyncio.get_running_loop(), asyncio.Queue[Answer | None]()

    async def start(self, request: Request, seconds: float) -> EventStream:
        """Waits for the first answer before the headers go out, so that an error still gets its status."""
        running = asyncio.create_task(self._pool.run(request, self._forward, seconds))
        running.add_done_callback(lambda _: self._found.put_nowait(None))
        if (first := await self._found.get()) is None:
            await running
            raise AssertionError("a search yields an answer or raises")
        return EventStream(self._events(first, running))

    def _forward(self, stop: Stop) -> None:
        for answer in self._search(stop):
            self._loop.call_soon_threadsafe(self._found.put_nowait, answer)

    async def _events(self, last: Answer, running: asyncio.Task[None]) -> AsyncIterator[bytes]:
        yield _event(last)
        while True:
            try:
                async with asyncio.timeout(_QUIET_SECONDS):
                    answer = await self._found.get()
            except TimeoutError:
                yield _STILL_HERE
                continue
            if answer is None:
                break
            yield _event(last := answer)
        await running
        yield _done("complete" if self._is_complete(last) else "stopping" if self._pool.closed else "time")


def single_event(answer: object) -> EventStream:
    """The stream of an answer that is complete without a search."""
    return EventStream([_event(answer) + _done("complete")])


def _event(answer: object) -> bytes:
    return b"data: %b\n\n" % to_json(answer)


def _done(reason: Literal["complete", "time", "stopping"]) -> bytes:
    return b"event: done\n" + _event({"reason": reason})
