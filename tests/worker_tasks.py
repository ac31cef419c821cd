"""Tasks for the tests of `Workers`. They are in a module of their own so that Ray's nodes can import them."""

import os
import threading
import time

from c4solver import SearchStoppedError


def meet(folder, solver, item, stop):
    """Items 0 and 1 end only if both are under way at once."""
    (folder / str(item)).touch()
    while not ((folder / str(1 - item)).exists() or stop.is_set()):
        time.sleep(0.01)
    return os.getpid(), id(solver), solver.memory, solver.geometry.name, threading.get_ident()


def fail_once(folder, solver, item, stop):
    if not (folder / item).exists():
        (folder / item).touch()
        raise MemoryError
    return item


def divide(solver, item, stop):
    return 1 / item


def crash(solver, item, stop):
    os._exit(1)


def wait_for_stop(solver, file, stop):
    """Leaves the file behind once it has been stopped."""
    while not stop.is_set():
        time.sleep(0.01)
    file.touch()
    raise SearchStoppedError


def stick_on_the_first_node(file, solver, item, stop):
    if "LATE" not in os.environ and item != 0:
        wait_for_stop(solver, file, stop)
    return os.environ.get("LATE")
