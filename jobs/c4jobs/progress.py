"""The progress display of every long command: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from c4book.progress import Progress

_LINE_SECONDS = 10.0


def format_duration(seconds: float) -> str:
    """Such as "4.2 s", "3 min 05 s" or "26 h 10 min"."""
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes < 60 else f"{minutes // 60:,} h {minutes % 60:02} min"


def format_rate(per_second: float) -> str:
    return f"{per_second:,.{0 if per_second >= 100 else 1 if per_second >= 1 else 3}f}/s"


@contextmanager
def progress_display(unit: str = "positions") -> Iterator[Progress]:
    """Gives a callback `progress(stage, done, total)` that shows the stage, its rate and the time left on stderr."""
    if sys.stderr.isatty():
        with _bars(unit) as show:
            yield show
    else:
        yield _Lines(unit)


class _Stage:
    """Work that was done before the stage began here counts as done, but not towards the rate."""

    def __init__(self, name: str, done: int, unit: str) -> None:
        self.name, self._unit, self._first, self._start = name, unit, done, time.monotonic()

    def describe(self, done: int, total: int | None) -> str:
        seconds = time.monotonic() - self._start
        parts = [f"{done:,} {self._unit}" if total is None else f"{done:,} of {total:,} {self._unit}"]
        if done > self._first and seconds:
            rate = (done - self._first) / seconds
            parts.append(format_rate(rate))
            if done == total:
                parts.append(f"took {format_duration(seconds)}")
            elif total is not None:
                parts.append(f"{format_duration((total - done) / rate)} left")
        return ", ".join(parts)


class _Lines:
    """A line when a stage begins, when it ends, and every few seconds between."""

    def __init__(self, unit: str) -> None:
        self._unit, self._printed, self._done = unit, 0.0, 0
        self._stage: _Stage | None = None

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if self._stage is None or self._stage.name != stage:
            self._stage = _Stage(stage, done, self._unit)
        elif done == self._done or (done != total and time.monotonic() - self._printed < _LINE_SECONDS):
            return
        self._printed, self._done = time.monotonic(), done
        print(f"{stage}: {self._stage.describe(done, total)}", file=sys.stderr, flush=True)


@contextmanager
def _bars(unit: str) -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = ("{task.description:<9}", progress.BarColumn(bar_width=16), "{task.fields[details]}")
    bars = progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4)
    stages: dict[str, tuple[_Stage, progress.TaskID]] = {}

    def show(name: str, done: int, total: int | None) -> None:
        if name not in stages:
            stages[name] = _Stage(name, done, unit), bars.add_task(name, total=total, details="")
        stage, task = stages[name]
        bars.update(task, completed=done, total=total, details=stage.describe(done, total))

    with bars:
        yield show
