"""The progress display of every long command: a bar on a terminal, and plain lines elsewhere."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import NamedTuple

from c4book.progress import Progress

_LINE_SECONDS = 10.0
_QUIET_SECONDS = 30.0
_BASIS_SECONDS = 5.0
# Work is stalled once a step has taken this many times the average, and at least this long.
_STALLED_STEPS, _STALLED_SECONDS = 20, 15.0
_LOGGERS = ("c4solver", "c4book")


def format_duration(seconds: float) -> str:
    """Such as "4.2 s", "3 min 05 s" or "26 h 10 min"."""
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes < 60 else f"{minutes // 60:,} h {minutes % 60:02} min"


def format_rate(per_second: float) -> str:
    return f"{per_second:,.{0 if per_second >= 100 else 1 if per_second >= 1 else 3}f}/s"


def progress_display(unit: str = "positions") -> AbstractContextManager[Progress]:
    """Gives a callback `progress(stage, done, total)` that shows the stage, its rate and the time left on stderr."""
    return _bars(unit) if sys.stderr.isatty() else _lines(unit)


class _Mark(NamedTuple):
    time: float
    done: int


class _Stage:
    """Work that was done before the stage began here counts as done, but not towards the rate."""

    def __init__(self, name: str, unit: str, done: int, total: int | None) -> None:
        self.name, self._unit, self.done, self.total = name, unit, done, total
        self._began = self._latest = _Mark(time.monotonic(), done)
        self._first_step: _Mark | None = None
        self._steps = 0

    @property
    def finished(self) -> bool:
        return self.done == self.total

    def update(self, done: int, total: int | None) -> None:
        if done > self.done:
            self._latest = _Mark(time.monotonic(), done)
            self._first_step = self._first_step or self._latest
            self._steps += 1
        self.done, self.total = done, total

    def __str__(self) -> str:
        total = "" if self.total is None else f" of {self.total:,}"
        return ", ".join([f"{self.done:,}{total} {self._unit}", *self._timing()])

    def _timing(self) -> Iterator[str]:
        now, began, first, latest = time.monotonic(), self._began, self._first_step, self._latest
        if self.finished:
            if seconds := latest.time - began.time:
                yield format_rate((latest.done - began.done) / seconds)
                yield f"took {format_duration(seconds)}"
        elif first and self._is_stalled(now):
            yield f"nothing new for {format_duration(now - latest.time)}"
        elif first and latest.time - first.time >= _BASIS_SECONDS:
            # The first step also pays for loading and compiling, so the pace is taken from there on.
            rate = (latest.done - first.done) / (now - first.time)
            yield format_rate(rate)
            if self.total is not None:
                yield f"{format_duration((self.total - latest.done) / rate)} left"
        elif now - began.time >= 1:
            yield f"{format_duration(now - began.time)} so far"

    def _is_stalled(self, now: float) -> bool:
        """The time left would then only climb, and mean nothing."""
        average = (self._latest.time - self._began.time) / self._steps
        return now - self._latest.time > max(_STALLED_STEPS * average, _STALLED_SECONDS)


class _Lines:
    """A line when a stage begins, when it ends, and every few seconds between."""

    def __init__(self, unit: str) -> None:
        self._unit, self._printed, self._lock = unit, 0.0, threading.Lock()
        self._stage: _Stage | None = None

    def __call__(self, name: str, done: int, total: int | None) -> None:
        with self._lock:
            if self._stage is None or self._stage.name != name:
                self._stage = _Stage(name, self._unit, done, total)
                self._print(self._stage)
            elif (done, total) != (self._stage.done, self._stage.total):
                self._stage.update(done, total)
                self._print(self._stage, after=0 if self._stage.finished else _LINE_SECONDS)

    def repeat_until(self, ended: threading.Event) -> None:
        """Shows that the command is alive, however long one step takes."""
        while not ended.wait(_QUIET_SECONDS / 10):
            with self._lock, suppress(OSError):
                if self._stage and not self._stage.finished:
                    self._print(self._stage, after=_QUIET_SECONDS)

    def _print(self, stage: _Stage, after: float = 0) -> None:
        if not after or time.monotonic() - self._printed >= after:
            self._printed = time.monotonic()
            print(f"{stage.name}: {stage}", file=sys.stderr, flush=True)


@contextmanager
def _lines(unit: str) -> Iterator[Progress]:
    lines, ended = _Lines(unit), threading.Event()
    repeater = threading.Thread(target=lines.repeat_until, args=[ended], daemon=True)
    repeater.start()
    try:
        yield lines
    finally:
        ended.set()
        repeater.join()


@contextmanager
def _bars(unit: str) -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    # A stage is put into words at each refresh, so its clock runs between steps too.
    columns = (progress.SpinnerColumn(), "{task.description:<9}", progress.BarColumn(16), "{task.fields[stage]}")
    bars = progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4)
    stages: dict[str, tuple[_Stage, progress.TaskID]] = {}

    def show(name: str, done: int, total: int | None) -> None:
        if name not in stages:
            stage = _Stage(name, unit, done, total)
            stages[name] = stage, bars.add_task(name, total=total, stage=stage)
        stage, task = stages[name]
        stage.update(done, total)
        bars.update(task, completed=done, total=total)

    # Rich stands in for stderr while it draws, and puts what is written there above the bars.
    terminal, handlers = sys.stderr, [handler for name in _LOGGERS for handler in logging.getLogger(name).handlers]
    notices = [own for own in handlers if isinstance(own, logging.StreamHandler) and own.stream is terminal]
    with bars, ExitStack() as stack:
        for handler in notices:
            handler.setStream(sys.stderr)
            stack.callback(handler.setStream, terminal)
        yield show
