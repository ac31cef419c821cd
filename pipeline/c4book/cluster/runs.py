"""Who does which item next."""

from collections.abc import Hashable


class Runs:
    """Hands out the numbers below `count` so that each thread gets long runs of neighbours.

    Neighbouring positions share most of their search. A thread whose run is used up takes the back half of the
    longest run left, so fast threads take work from slow ones, and from dead ones, until nothing is left.
    """

    def __init__(self, count: int) -> None:
        self._all = range(count)
        self._returned: list[int] = []
        self._owned: dict[Hashable, range] = {}

    def take(self, thread: Hashable) -> int | None:
        """The thread's next number, or None if all are handed out."""
        if self._returned:
            return self._returned.pop()
        run = self._owned.get(thread) or self._steal()
        self._owned[thread] = run[1:]
        return run[0] if run else None

    def give_back(self, number: int) -> None:
        """Has a number handed out again at once, so that an item that cannot be done is soon known."""
        self._returned.append(number)

    def _steal(self) -> range:
        if not self._owned:
            return self._all
        victim = max(self._owned, key=lambda thread: len(self._owned[thread]))
        run = self._owned[victim]
        self._owned[victim] = run[: len(run) // 2]
        return run[len(run) // 2 :]
