"""S3 has no locks, so the holder of a folder keeps rewriting a file with its name and when its claim expires."""

import logging
import math
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from c4book.builds.errors import BuildRunningError, StorageAwayError, StorageError
from c4book.builds.folder import Folder

LEASE_SECONDS = 60.0
_RENEWALS_IN_A_LEASE = 6
_SAFE_SHARE = 2 / 3  # The rest is for a write that is under way, and for clocks that differ.
_SETTLE_SECONDS = 1.0
_WATCH_SECONDS = 1.0

log = logging.getLogger("c4book")


@contextmanager
def holding(folder: Folder, name: str) -> Iterator[Callable[[], None]]:
    """Holds the lease in the file `name` for a `with` block, and gives the function to call before each write."""
    _outwait_holder(folder, name)
    lease, ended = _Lease(folder, name), threading.Event()
    lease.claim()
    renewer = threading.Thread(target=lease.keep_until, args=[ended], daemon=True)
    renewer.start()
    try:
        yield lease.check
    finally:
        ended.set()
        renewer.join()
        with suppress(StorageError):
            lease.release()


def seconds_left(claim: bytes | None) -> float:
    """How long the claim in a lease's file still holds."""
    parts = re.fullmatch(rb"\w+ (\d+\.\d+)", claim or b"")
    return float(parts[1]) - time.time() if parts else 0


def _outwait_holder(folder: Folder, name: str) -> None:
    """Only time tells a holder that has crashed from one that is alive, and renews its claim."""
    first = folder.read(name)
    left = min(seconds_left(first), LEASE_SECONDS)
    if left > 0:
        log.info("An earlier build holds %s. If it has ended, this one starts within %d s.", folder, math.ceil(left))
    deadline = time.monotonic() + left
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(left, _WATCH_SECONDS))
        claim = folder.read(name)
        if claim is None:
            return
        if claim != first:
            raise BuildRunningError(f"another build is running in {folder}")


class _Lease:
    def __init__(self, folder: Folder, name: str) -> None:
        self._folder, self._name, self._holder = folder, name, secrets.token_hex(8)
        self._safe_until = -math.inf  # by the wall clock, which runs on while a machine sleeps
        self._lock = threading.Lock()

    def claim(self) -> None:
        written = time.time()
        self._folder.write(self._name, f"{self._holder} {written + LEASE_SECONDS:.3f}".encode())
        if not self._is_safe():
            time.sleep(_SETTLE_SECONDS)  # Another may be claiming it too, and the later write stands.
            self._refuse_unless_ours()
        self._safe_until = written + _SAFE_SHARE * LEASE_SECONDS

    def check(self) -> None:
        """Raises unless a write that starts now is covered. A lease that has run out is claimed again, if it can be."""
        if not self._is_safe():
            if not self._lock.acquire(timeout=2 * _SETTLE_SECONDS):
                raise self._run_out()
            try:
                if not self._is_safe():
                    self._renew()
            finally:
                self._lock.release()
            if not self._is_safe():
                raise self._run_out()

    def keep_until(self, ended: threading.Event) -> None:
        while not ended.wait(LEASE_SECONDS / _RENEWALS_IN_A_LEASE):
            with self._lock, suppress(StorageError, BuildRunningError):  # `check` raises these, when it matters
                self._renew()

    def release(self) -> None:
        if self._is_safe() and self._is_ours():
            self._folder.delete(self._name)

    def _renew(self) -> None:
        self._refuse_unless_ours()
        self.claim()

    def _refuse_unless_ours(self) -> None:
        if not self._is_ours():
            self._safe_until = -math.inf
            raise BuildRunningError(f"another build has taken over {self._folder}")

    def _is_ours(self) -> bool:
        return (self._folder.read(self._name) or b"").startswith(self._holder.encode())

    def _is_safe(self) -> bool:
        return time.time() < self._safe_until

    def _run_out(self) -> StorageAwayError:
        return StorageAwayError(f"cannot renew the lease on {self._folder} in time: S3 is slow or out of reach")
