"""How a caller ends a search early."""

import math
import time


class Stop:
    """Ends the searches that were given it: `seconds` from now, or as soon as any thread calls `set`."""

    def __init__(self, seconds: float | None = None) -> None:
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds

    def set(self) -> None:
        self._deadline = -math.inf

    def is_set(self) -> bool:
        return time.monotonic() >= self._deadline
