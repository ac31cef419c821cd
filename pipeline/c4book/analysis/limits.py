"""Time limits, as people write them and as the analysis shares them out."""

import math

from c4solver import InputError, Stop

NAMED_TIMES = {"fast": 1.0, "standard": 3.0, "deep": 7.0}


class TimeLimitError(InputError):
    """A time limit is neither a number of seconds nor one of the named ones."""


def parse_time(time: float | str) -> float:
    """The seconds in a time limit: a number, or fast, standard or deep."""
    word = str(time).strip().lower()
    try:
        seconds = NAMED_TIMES.get(word) or float(word.removesuffix("s"))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise TimeLimitError(f'"{time}" is not a time limit: give seconds, or one of {", ".join(NAMED_TIMES)}')
    return seconds


def stop_after(time: float | str | None) -> Stop | None:
    return None if time is None else Stop(parse_time(time))


class Share(Stop):
    """A part of a longer time: it ends after `seconds`, or when the whole does."""

    def __init__(self, seconds: float, whole: Stop) -> None:
        super().__init__(seconds)
        self._whole = whole

    def is_set(self) -> bool:
        return super().is_set() or self._whole.is_set()
