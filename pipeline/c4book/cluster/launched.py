"""The process that `launcher` starts. It runs a `RayBackend` for the caller, until its stdin is written to or closed.

python -m c4book.cluster.launched PIPE_DESCRIPTOR
"""

import os
import queue
import signal
import sys
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from c4book.cluster import ray_start
from c4book.cluster.backend import Backend, Broken, Event
from c4book.cluster.background import in_background
from c4book.cluster.errors import ClusterError, in_one_line
from c4book.cluster.launcher import Launch
from c4book.cluster.ray_folder import remove_ray_folder


def main(pipe: Connection) -> None:
    launch: Launch = pipe.recv()
    caller_is_done = in_background(lambda: os.read(sys.stdin.fileno(), 1))
    caller_is_done.add_done_callback(lambda _: _end(launch))
    try:
        backend = _connect(launch)
    except ClusterError as error:
        pipe.send(error)
    except Exception as error:
        pipe.send(ClusterError(f"cannot {'join' if launch.address else 'start'} Ray: {in_one_line(error)}"))
    else:
        pipe.send(None)
        events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        backend.open(events.put)
        relays = in_background(lambda: _obey(pipe, backend)), in_background(lambda: _send_all(pipe, events))
        wait(relays, return_when=FIRST_COMPLETED)
    finally:
        _end(launch)


def _connect(launch: Launch) -> Backend:
    if launch.address is None:
        ray_start.start(str(launch.folder))
    else:
        ray_start.join(launch.address)
    from c4book.cluster.ray_backend import RayBackend, Tenancy  # only now may Ray be imported

    return RayBackend(launch.settings, Tenancy.JOINED if launch.address else Tenancy.OWN)


def _obey(pipe: Connection, backend: Backend) -> None:
    while True:
        method, *arguments = pipe.recv()
        getattr(backend, method)(*arguments)


def _send_all(pipe: Connection, events: queue.SimpleQueue[Event]) -> None:
    while not isinstance(event := events.get(), Broken):
        pipe.send(event)
    pipe.send(event)


def _end(launch: Launch) -> None:
    """Our own Ray holds nothing that is worth a slow shutdown. A cluster ends the workers of a driver that is gone."""
    try:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        if launch.folder:
            remove_ray_folder(launch.folder)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)  # ourselves, and whatever Ray has started meanwhile


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
