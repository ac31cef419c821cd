"""Proves stored values again, by a search that takes none of the first one's short cuts."""

import secrets
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from c4book.checks.report import CheckReport, Faults
from c4book.cluster import on_threads
from c4book.progress import Progress
from c4solver import Geometry, Solver, Stop

Item = TypeVar("Item")

SECONDS = 10
"""Unless a size is asked for, a sample is as much as is proved in this time."""
SHARED_CODE = "The second search shares the rules of the game and the table's code with the first."


class SecondSearch:
    """What the user has asked of the sample, and the means to prove it. `size` is None where time is the limit."""

    def __init__(
        self, size: int | None, seed: int | None, cpus: int | None, memory: int | str | None, progress: Progress
    ) -> None:
        self.size, self.seed = size, secrets.randbelow(1_000_000) if seed is None else seed
        self._cpus, self._memory, self._progress = cpus, memory, progress

    def solver(self, geometry: Geometry) -> Solver:
        return Solver(self._memory, plain=True, board=geometry)

    def verdicts(
        self, solver: Solver, holds: Callable[[Solver, Item, Stop], bool | None], items: Sequence[Item]
    ) -> dict[int, bool]:
        """By index, whether each item holds that is decided in time. `holds` gives None if its stop comes first."""
        verdicts, total = dict[int, bool](), None if self.size is None else len(items)
        self._progress("prove", 0, total)
        if not items:
            return verdicts
        solver.warm_up()  # Loading the search does not count against the time.
        deadline = Stop(SECONDS if self.size is None else None)

        def in_time(solver: Solver, item: Item, _: Stop) -> bool | None:
            return None if deadline.is_set() else holds(solver, item, deadline)

        with on_threads(solver, self._cpus) as workers:
            try:
                for index, verdict in workers.map(in_time, items, in_order=True):
                    if verdict is not None:
                        verdicts[index] = verdict
                        self._progress("prove", len(verdicts), total)
                    elif deadline.is_set():
                        break
            finally:
                deadline.set()
        return verdicts

    def add_finding(
        self, report: CheckReport, geometry: Geometry, keys: Sequence[int], verdicts: dict[int, bool], success: str
    ) -> None:
        """`keys` are those of the items that the verdicts are about."""
        if verdicts:
            faults, refuted = Faults(geometry), [keys[index] for index in sorted(verdicts) if not verdicts[index]]
            faults.add(f"values that a new search refutes (seed {self.seed})", np.array(refuted, geometry.dtype))
            report.add("sample", faults.describe(), f"{len(verdicts):,} {success} (seed {self.seed})")
