"""Guards around code that may block, print or linger, and that has no setting against it."""

import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

_STDERR = 2


def within(seconds: float, call: Callable[[], Result]) -> Result:
    """What the call returns, or TimeoutError. A call that never ends does not keep the process alive."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future.result(seconds)


@contextmanager
def muted_stderr() -> Iterator[None]:
    """Silences compiled code too."""
    saved = os.dup(_STDERR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        yield
    finally:
        os.dup2(saved, _STDERR)
        os.close(saved)


@contextmanager
def killed_with_us(pids: list[int]) -> Iterator[None]:
    """If this process is killed within the block, so are those. A shell waits for its pipe from us to close."""
    command = ["/bin/sh", "-c", 'read line; kill -KILL "$@"', "sh", *map(str, pids)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as watchdog:
        try:
            yield
        finally:
            watchdog.kill()
