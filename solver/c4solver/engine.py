"""Runs the compiled search so that it can always be stopped. Importing this loads numba and the kernels."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import Bitboards
from c4solver.errors import GameOverError, SearchStoppedError
from c4solver.kernel.intrinsics import CACHE_LINE
from c4solver.kernel.narrowing import ALL_STEPS, GAME_OVER, narrow, prove
from c4solver.kernel.team import new_team, set_node_limit
from c4solver.position import Position
from c4solver.stop import Stop

Result = TypeVar("Result")

_POLL_SECONDS = 0.01
# A search this short ends within a few milliseconds, so it runs in the caller's thread, which saves starting another.
# On a new table far fewer nodes take that long, as each makes the system provide pages.
_QUICK_NODES, _QUICK_NODES_ON_NEW_TABLE = 20_000, 10
_QUICK = {nodes: new_team(nodes=nodes) for nodes in (_QUICK_NODES, _QUICK_NODES_ON_NEW_TABLE)}
_BYTES_PAGED_IN_BY_A_NODE = 256 << 10  # a low estimate


class Engine:
    """A table and a set of ordering weights."""

    def __init__(self, memory: int, weights: NDArray[np.int16], plain: bool = False, threads: int = 1) -> None:
        self.table: Bitboards = _aligned_zeros(memory - memory % CACHE_LINE).view(np.int64)
        self.weights: NDArray[np.int16] = _aligned_zeros(weights.nbytes).view(np.int16)
        self.weights[:] = weights
        self.plain, self.threads, self.nodes = plain, threads, 0
        self._new_until = memory // _BYTES_PAGED_IN_BY_A_NODE

    def clear(self) -> None:
        self.table.fill(0)
        self._new_until = 0

    def narrow(
        self, position: Position, low: int, high: int, exact: bool, stop: Stop | None, steps: int = ALL_STEPS
    ) -> tuple[int, int]:
        """Tightens bounds on a position's score, by at most `steps` null-window searches."""
        table, weights, plain, mover, discs = self.table, self.weights, self.plain, position.mover, position.discs
        quick = _QUICK_NODES if self.nodes >= self._new_until else _QUICK_NODES_ON_NEW_TABLE
        low, high, nodes = narrow(table, weights, plain, _QUICK[quick], mover, discs, low, high, exact, steps)
        if nodes == GAME_OVER:
            raise GameOverError("the game is over, so there is nothing to search")
        self.nodes += nodes
        if nodes < quick:
            return low, high
        found = _run(
            lambda team: narrow(table, weights, plain, team, mover, discs, low, high, exact, steps), self.threads, stop
        )
        lows, highs, counts = zip(*found, strict=True)
        self.nodes += sum(counts)
        return max(lows), min(highs)

    def prove(self, keys: Bitboards, exact: bool, bounds: NDArray[np.int8], stop: Stop | None = None) -> Bitboards:
        """Settles a row of bounds for each unfinished position, in place and on one thread. Returns their nodes."""
        state, nodes = (self.table, self.weights, self.plain), np.zeros(len(keys), np.int64)
        [finished] = _run(lambda team: prove(*state, team, keys, exact, bounds, nodes), 1, stop)
        self.nodes += int(nodes.sum())
        if not finished:
            raise SearchStoppedError("the search was stopped before it had proven every position")
        return nodes


def _run(kernel: Callable[[Bitboards], Result], threads: int, stop: Stop | None) -> list[Result]:
    """Runs a kernel in other threads, until the first of them returns, the stop is set or Ctrl-C is pressed."""
    team = new_team(threads)
    with ThreadPoolExecutor(threads, "search") as pool:
        try:
            futures = [pool.submit(kernel, team) for _ in range(threads)]
            while not (stop and stop.is_set()) and not wait(futures, _POLL_SECONDS, FIRST_COMPLETED).done:
                pass
        finally:
            set_node_limit(team, 0)
    return [future.result() for future in futures]


def _aligned_zeros(size: int) -> NDArray[Any]:
    """Bytes that start on a cache line. The system provides them, in huge pages if it can, as they are first used."""
    block = np.zeros(size + CACHE_LINE, np.uint8)
    return block[-block.ctypes.data % CACHE_LINE :][:size]
