"""Who does which item next."""

from collections.abc import Hashable


class NeighbourRuns:
    """Hands out the numbers below `count` so that each taker gets long runs of neighbours.

    Neighbouring positions share most of their search. A taker whose run is used up takes the back half of the
    longest run left, so fast ones take work from slow ones, and from dead ones, until nothing is left.
    """

    def __init__(self, count: int) -> None:
        self._all = range(count)
        self._owned: dict[Hashable, range] = {}

    def take(self, taker: Hashable) -> int | None:
        """The taker's next number, or None if all are handed out."""
        run = self._owned.get(taker) or self._steal()
        self._owned[taker] = run[1:]
        return run[0] if run else None

    def _steal(self) -> range:
        if not self._owned:
            return self._all
        victim = max(self._owned, key=lambda taker: len(self._owned[taker]))
        run = self._owned[victim]
        self._owned[victim] = run[: len(run) // 2]
        return run[len(run) // 2 :]
