"""Runs the real `c4book serve` for tests."""

import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import httpx

# Late enough to search in moments. Its columns score -4 0 -4 -4 0 -7 -12.
LATE = "55466554422442623"
# With no book that holds it and so small a table, this keeps a search busy for longer than any test waits.
HARD = "1"


@contextmanager
def serving(*flags):
    """A client of a new service, with its `process`. The service must end without a word on standard error."""
    command = [sys.executable, "-m", "c4jobs", "serve", "--port", "0", "--memory", "32KB", *map(str, flags)]
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            ready = process.stdout.readline()
            errors.seek(0)
            at_start = errors.read()
            assert ready.startswith("Serving on "), at_start
            with httpx.Client(base_url=ready.split()[-1], timeout=60, trust_env=False) as client:
                client.process = process
                yield client
            process.terminate()
            process.wait(20)
            errors.seek(0)
            assert (said := errors.read()) == at_start, said
        finally:
            process.kill()


def connect(service, sent=b""):
    """A bare connection to the service, on which these bytes have been sent."""
    connection = socket.create_connection((service.base_url.host, service.base_url.port), timeout=60)
    connection.sendall(sent)
    return connection


def await_searches(service, count):
    """Waits until this many searches are running or queued, which must be long before any of them runs out of time."""
    deadline = time.monotonic() + 10
    while (now := service.get("/api/health").json()["searches"]) != count:
        assert time.monotonic() < deadline, f"{now} searches, not {count}"
        time.sleep(0.02)
