"""Tries every move of a decision, to learn what each would cost."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.engine import Engine
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import pack
from c4solver.kernel.team import new_team
from c4solver.kernel.trials import try_each
from c4solver.training.sampling import Decisions, moves_of

_LIMITS = (200, 1_500, 10_000, 60_000, 300_000)
_HOPELESS = 8  # A move is given up once it has cost so many times the best one.
_OVERHEAD = 2  # nodes


class Trials(NamedTuple):
    """Decisions and, by column, the nodes that each move took and whether it reached beta."""

    mover: Bitboards
    discs: Bitboards
    beta: NDArray[np.int64]
    nodes: NDArray[np.int64]
    reached: NDArray[np.bool_]

    @classmethod
    def joined(cls, parts: Iterable["Trials"]) -> "Trials":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def select(self, rows: NDArray[np.bool_]) -> "Trials":
        return Trials(self.mover[rows], self.discs[rows], self.beta[rows], self.nodes[rows], self.reached[rows])

    def mirror(self, geometry: Geometry) -> "Trials":
        mover, discs = bitboard.mirror(geometry, self.mover), bitboard.mirror(geometry, self.discs)
        return Trials(mover, discs, self.beta, self.nodes[:, ::-1], self.reached[:, ::-1])

    def best(self) -> NDArray[np.float64]:
        """The cost of the cheapest move that reaches beta."""
        return np.asarray(np.where(self.reached, self.nodes, np.inf).min(axis=1) + _OVERHEAD)

    def regret(self) -> NDArray[np.float32]:
        """The log of what trying each move first costs, over the best. After a failure, the second try is no surer."""
        best = self.best()[:, None]
        return np.asarray(np.log((self.nodes + _OVERHEAD + 2 * best * ~self.reached) / best), np.float32)


def run_trials(engine: Engine, decisions: Decisions) -> Trials:
    """Gives each open move ever more nodes, so that little is spent on those that turn out to be far from the best."""
    geometry, (mover, discs, beta) = engine.geometry, decisions
    move = moves_of(geometry, mover, discs)
    trials = Trials(mover, discs, beta, np.zeros(move.shape, np.int64), np.zeros(move.shape, np.bool_))
    undecided = move != 0
    for limit in _LIMITS:
        enough = _HOPELESS * trials.best()
        row, column = np.nonzero(undecided & (trials.nodes < np.floor(enough)[:, None]))
        limits = np.minimum(limit, enough[row]).astype(np.int64)
        children = pack(geometry, (mover ^ discs)[row]), pack(geometry, discs[row] | move[row, column])
        tests, found = np.stack([1 - beta[row], limits], axis=1), np.zeros((len(row), 3), np.int64)
        try_each.on(geometry)(geometry, engine.table, engine.weights, engine.plain, new_team(), *children, tests, found)
        low, high, trials.nodes[row, column] = found.T
        trials.reached[row, column], undecided[row, column] = -high >= beta[row], low < high
    return trials
