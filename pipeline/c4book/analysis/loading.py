"""Loads the search in the background, so that a question with a time limit never waits for the compiler."""

import threading
from functools import cached_property

from c4solver import Geometry, Solver, Stop

_POLL_SECONDS = 0.01


class SearchLoader:
    """Loading begins at the first need, and goes on past any stop, so that the next question finds it done.

    Without a stop there is nothing to wait for here: the solver loads what it needs as it is called.
    """

    def __init__(self, solver: Solver, geometry: Geometry) -> None:
        self._solver, self._geometry = solver, geometry

    def ready_by(self, stop: Stop | None) -> bool:
        """Waits for the search, and says whether there is time left to use it."""
        return not stop or (not stop.is_set() and _ends_in_time(self._search, stop) and not stop.is_set())

    def wait(self) -> None:
        self._search.join()

    def start_plans(self) -> threading.Thread:
        """Has the plan finder loaded too, after the search."""
        return self._plans

    def plans_ready_by(self, stop: Stop | None) -> bool:
        return not stop or _ends_in_time(self.start_plans(), stop)

    @cached_property
    def _search(self) -> threading.Thread:
        thread = threading.Thread(target=self._solver.warm_up, args=[self._geometry], name="load the search")
        thread.start()
        return thread

    @cached_property
    def _plans(self) -> threading.Thread:
        def load(search: threading.Thread) -> None:
            search.join()  # The scores come first.
            self._solver.warm_up_plans(self._geometry)

        thread = threading.Thread(target=load, args=[self._search], name="load the plan finder")
        thread.start()
        return thread


def _ends_in_time(thread: threading.Thread, stop: Stop) -> bool:
    while not stop.is_set() and thread.is_alive():
        thread.join(_POLL_SECONDS)
    return not thread.is_alive()
