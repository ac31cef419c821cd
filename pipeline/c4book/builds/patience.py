"""Waits for storage that is away to come back."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from c4book.builds.errors import StorageAwayError

Result = TypeVar("Result")

PATIENCE_MINUTES: float = 10
_PAUSE_SECONDS = 2.0

log = logging.getLogger("c4book")


class Patience:
    """Tries calls again, for any number of threads, and tells the user once when the trouble begins and ends."""

    def __init__(self) -> None:
        self._lock, self._waiting = threading.Lock(), 0
        self._ended = threading.Event()
        self._last_word: str | None = None

    def retry(self, call: Callable[[], Result]) -> Result:
        """What the call returns. Once one call has failed for good, all later ones fail at once."""
        if self._last_word:
            raise StorageAwayError(self._last_word)
        try:
            return call()
        except StorageAwayError as error:
            trouble = str(error)
        deadline = time.monotonic() + 60 * PATIENCE_MINUTES
        with self._announced(trouble):
            while not self._ended.wait(_PAUSE_SECONDS):
                try:
                    return call()
                except StorageAwayError as error:
                    trouble = str(error)
                if time.monotonic() > deadline:
                    self._last_word = f"gave up after {PATIENCE_MINUTES:g} minutes: {trouble}"
                    self._ended.set()
            self._last_word = self._last_word or trouble
            raise StorageAwayError(self._last_word)

    def end(self) -> None:
        """From now on each call is tried just once."""
        self._ended.set()

    @contextmanager
    def _announced(self, trouble: str) -> Iterator[None]:
        with self._lock:
            if not self._waiting and not self._ended.is_set():
                log.warning("Trying again for up to %g minutes, while work goes on: %s", PATIENCE_MINUTES, trouble)
            self._waiting += 1
        try:
            yield
        finally:
            with self._lock:
                self._waiting -= 1
                is_last = not self._waiting
        if is_last:
            log.info("S3 is back.")
