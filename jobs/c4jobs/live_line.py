"""One line of a terminal that shows an answer as it sharpens."""

import sys
from collections.abc import Callable, Iterator
from typing import TypeVar

Step = TypeVar("Step")

_CLEAR_LINE = "\r\x1b[K"


def last_of(steps: Iterator[Step], so_far: Callable[[Step], str]) -> Step:
    """The last step. Meanwhile a terminal shows the latest on one line."""
    last, live = next(steps), sys.stderr.isatty()
    try:
        while True:
            if live:
                # The cursor goes back, so that a notice takes the place of this line.
                print(_CLEAR_LINE + so_far(last), end="\r", file=sys.stderr, flush=True)
            last = next(steps)
    except StopIteration:
        return last
    finally:
        if live:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
