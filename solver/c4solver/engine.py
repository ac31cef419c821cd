"""Runs the compiled search so that it can always be stopped. Importing this loads numba."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import Bitboards
from c4solver.errors import GameOverError, SearchStoppedError
from c4solver.geometry import Geometry
from c4solver.kernel import narrowing
from c4solver.kernel.arrays import aligned_zeros, pack
from c4solver.kernel.intrinsics import CACHE_LINE, WORDS_PER_LINE
from c4solver.kernel.narrowing import ALL_STEPS, GAME_OVER
from c4solver.kernel.table import smallest_table
from c4solver.kernel.team import Team, new_team, set_node_limit
from c4solver.network import Weights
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
    """The search of one board, with a table and a set of ordering weights."""

    def __init__(
        self, geometry: Geometry, memory: int, weights: Weights, plain: bool = False, threads: int = 1
    ) -> None:
        memory = max(memory, smallest_table(geometry))
        self.table: NDArray[np.int64] = aligned_zeros(memory // CACHE_LINE * WORDS_PER_LINE, np.int64)
        self.weights: Weights = aligned_zeros(len(weights), np.int16)
        self.weights[:] = weights
        self.geometry, self.plain, self.threads, self.nodes = geometry, plain, threads, 0
        self._new_until = memory // _BYTES_PAGED_IN_BY_A_NODE
        self._narrow = partial(narrowing.narrow.on(geometry), geometry, self.table, self.weights, plain)
        self._prove = partial(narrowing.prove.on(geometry), geometry, self.table, self.weights, plain)

    def clear(self) -> None:
        self.table.fill(0)
        self._new_until = 0

    def narrow(
        self, position: Position, low: int, high: int, exact: bool, stop: Stop | None, steps: int = ALL_STEPS
    ) -> tuple[int, int]:
        """Tightens bounds on a position's score, by at most `steps` null-window searches."""
        mover, discs = int(position.mover), int(position.discs)
        quick = _QUICK_NODES if self.nodes >= self._new_until else _QUICK_NODES_ON_NEW_TABLE
        low, high, nodes = self._narrow(_QUICK[quick], mover, discs, low, high, exact, steps)
        self._count(nodes)
        if nodes < quick:
            return low, high
        team = new_team(self.threads)
        found = run_kernel(partial(self._narrow, team, mover, discs, low, high, exact, steps), team, self.threads, stop)
        lows, highs, counts = zip(*found, strict=True)
        self.nodes += sum(counts)
        return max(lows), min(highs)

    def reaches(self, position: Position, beta: int, most_nodes: int, stop: Stop | None) -> tuple[int, int, int]:
        """One null-window search on one thread. Gives what is left of the window beta - 1 to beta, and the nodes."""
        team, mover, discs = new_team(nodes=most_nodes), int(position.mover), int(position.discs)
        search = partial(self._narrow, team, mover, discs, beta - 1, beta, True, 1)
        low, high, nodes = search() if most_nodes <= _QUICK_NODES else run_kernel(search, team, 1, stop)[0]
        self._count(nodes)
        return low, high, nodes

    def ranked_columns(self, position: Position, beta: int) -> list[int]:
        geometry, columns = self.geometry, np.zeros(self.geometry.width, np.int64)
        state = self.table, self.weights, self.plain, new_team()
        narrowing.rank.on(geometry)(geometry, *state, int(position.mover), int(position.discs), beta, columns)
        return [column for column in columns.tolist() if column]

    def prove(
        self, keys: Bitboards, exact: bool, bounds: NDArray[np.int8], stop: Stop | None = None
    ) -> NDArray[np.int64]:
        """Settles a row of bounds for each unfinished position, in place and on one thread. Returns their nodes."""
        packed, nodes = pack(self.geometry, keys), np.zeros(len(keys), np.int64)
        team = new_team()
        [finished] = run_kernel(partial(self._prove, team, packed, exact, bounds, nodes), team, 1, stop)
        self.nodes += int(nodes.sum())
        if not finished:
            raise SearchStoppedError("the search was stopped before it had proven every position")
        return nodes

    def _count(self, nodes: int) -> None:
        if nodes == GAME_OVER:
            raise GameOverError("the game is over, so there is nothing to search")
        self.nodes += nodes


def run_kernel(kernel: Callable[[], Result], team: Team, threads: int, stop: Stop | None) -> list[Result]:
    """Runs a kernel in other threads, until the first of them returns, the stop is set or Ctrl-C is pressed."""
    with ThreadPoolExecutor(threads, "search") as pool:
        try:
            futures = [pool.submit(kernel) for _ in range(threads)]
            while not (stop and stop.is_set()) and not wait(futures, _POLL_SECONDS, FIRST_COMPLETED).done:
                pass
        finally:
            set_node_limit(team, 0)
    return [future.result() for future in futures]
