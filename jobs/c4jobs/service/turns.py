"""Long work on the event loop, done so that other requests are answered meanwhile."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

Item = TypeVar("Item")

_TURN_SECONDS = 0.002


async def in_turns(items: Iterable[Item]) -> AsyncIterator[Item]:
    """Yields the items, and lets other requests run whenever the work on them has had its turn."""
    turn_ends = time.monotonic() + _TURN_SECONDS
    for item in items:
        yield item
        if time.monotonic() > turn_ends:
            await asyncio.sleep(0)
            turn_ends = time.monotonic() + _TURN_SECONDS
