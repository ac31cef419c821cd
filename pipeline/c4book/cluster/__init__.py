"""Searches spread over the cores of one machine, or over the nodes of a Ray cluster.

`Workers` decides who does what. It drives one of three back ends: `threads` in this process, `ray_backend` on the
Ray that this process is connected to, or `launcher`, which runs the same `ray_backend` in a process of its own.
"""

from c4book.cluster.choice import on_machines, on_ray, on_threads
from c4book.cluster.errors import ClusterError, WorkFailedError
from c4book.cluster.job import Job
from c4book.cluster.workers import Workers

__all__ = ["ClusterError", "Job", "WorkFailedError", "Workers", "on_machines", "on_ray", "on_threads"]
