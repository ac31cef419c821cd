"""Chooses where searches run."""

import sys

from c4book.cluster.backend import WorkerSettings
from c4book.cluster.threads import ThreadBackend
from c4book.cluster.workers import Workers
from c4solver import InputError, Solver
from c4solver.geometry import BoardChoice, Geometry
from c4solver.machine import available_cpus
from c4solver.sizes import parse_size


def on_threads(solver: Solver, cpus: int | None = None) -> Workers:
    """Threads of this process, by default one for each core. An error in a task is raised as it is."""
    return Workers(ThreadBackend(solver, _checked(cpus) or available_cpus()))


def on_ray(
    address: str | None = None, cpus: int | None = None, memory: int | str | None = None, board: BoardChoice = None
) -> Workers:
    """A worker on each node of the cluster at `address`, or else of the caller's Ray, or else of a Ray of our own.

    `cpus` and `memory` are each node's threads and table size. Tasks and items are pickled, so a task must be a
    function of a module that every node has. A cluster is joined now, and our own Ray is started at the first job.
    """
    from c4book.cluster.launcher import LaunchedRay

    settings = WorkerSettings(_checked(cpus), None if memory is None else parse_size(memory), Geometry.of(board).name)
    if address in (None, "auto") and _is_connected_to_ray():
        from c4book.cluster.ray_backend import RayBackend, Tenancy

        return Workers(RayBackend(settings, Tenancy.GUEST))
    workers = Workers(LaunchedRay(address, settings))
    if address is None:
        Solver(memory)  # refuses a table that does not fit
    else:
        workers.connect()
    return workers


def on_machines(
    address: str | None, cpus: int | None = None, memory: int | str | None = None, board: BoardChoice = None
) -> Workers:
    """The cluster at `address` or, without one, this process's threads, which start far sooner than Ray does."""
    return on_threads(Solver(memory, board=board), cpus) if address is None else on_ray(address, cpus, memory, board)


def _checked(cpus: int | None) -> int | None:
    if cpus is not None and cpus < 1:
        raise InputError(f"cpus must be at least 1, not {cpus}")
    return cpus


def _is_connected_to_ray() -> bool:
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())
