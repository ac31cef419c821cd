"""Tries the moves of a decision, to learn what each would cost."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import Bitboards
from c4solver.engine import Engine
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import pack
from c4solver.kernel.team import new_team
from c4solver.kernel.trials import judge, try_each
from c4solver.network import ONE
from c4solver.training.sampling import Decisions, moves_of

_LIMITS = (200, 1_500, 10_000, 60_000, 300_000)
_HOPELESS = 5  # A move is given up once it has cost so many times the best one.
_UNLIKELY = 4 * ONE  # A move that promises so much less than the first is tried only if the likely ones all fail.
_UNTRIED_REGRET = 2.0
_OVERHEAD = 2  # nodes


class Trials(NamedTuple):
    """Decisions and, by column, whether each move was tried, the nodes that it took and whether it reached beta."""

    geometry: Geometry
    mover: Bitboards
    discs: Bitboards
    beta: NDArray[np.int64]
    tried: NDArray[np.bool_]
    nodes: NDArray[np.int64]
    reached: NDArray[np.bool_]

    def select(self, rows: NDArray[np.bool_]) -> "Trials":
        geometry, *fields = self
        return Trials._make([geometry, *(np.asarray(field)[rows] for field in fields)])

    def best(self) -> NDArray[np.float64]:
        """The cost of the cheapest move that reaches beta."""
        return np.asarray(np.where(self.reached, self.nodes, np.inf).min(axis=1) + _OVERHEAD)

    def regret(self) -> NDArray[np.float32]:
        """The log of what trying each move first costs, over the best. After a failure, the second try is no surer."""
        best = self.best()[:, None]
        regret = np.log((self.nodes + _OVERHEAD + 2 * best * ~self.reached) / best)
        return np.where(self.tried, regret, _UNTRIED_REGRET).astype(np.float32)


def run_trials(engine: Engine, decisions: Decisions) -> Trials:
    moves = moves_of(engine.geometry, decisions.mover, decisions.discs)
    tried, reached = np.zeros((2, *moves.shape), np.bool_)
    nodes = np.zeros(moves.shape, np.int64)
    trials, likely = Trials(engine.geometry, *decisions, tried, nodes, reached), _likely(engine, decisions, moves)
    undecided = _try_moves(engine, trials, moves * likely)
    all_failed = ~(reached | undecided).any(axis=1, keepdims=True)
    _try_moves(engine, trials, moves * (all_failed & ~likely))
    return trials


def _likely(engine: Engine, decisions: Decisions, moves: Bitboards) -> NDArray[np.bool_]:
    """The two moves that promise most to today's networks, and any others that come close."""
    geometry, (mover, discs, beta) = engine.geometry, decisions
    judged = np.zeros(moves.shape, np.int64)
    judge.on(geometry)(geometry, engine.weights, pack(geometry, mover), pack(geometry, discs), beta, judged)
    promise = np.where(moves != 0, judged, -np.inf)
    second, first = np.sort(promise)[:, -2:].T
    return np.asarray(promise >= np.minimum(first - _UNLIKELY, second)[:, None])


def _try_moves(engine: Engine, trials: Trials, moves: Bitboards) -> NDArray[np.bool_]:
    """Gives these moves ever more nodes, so that little is spent on those that are far from the best.

    Fills in their trials, and returns which of them were given up.
    """
    geometry, mover, discs, beta, tried, nodes, reached = trials
    undecided = np.asarray(moves != 0)
    tried |= undecided
    for limit in _LIMITS:
        enough = _HOPELESS * trials.best()
        row, column = np.nonzero(undecided & (nodes < np.floor(enough)[:, None]))
        limits = np.minimum(limit, enough[row]).astype(np.int64)
        children = pack(geometry, (mover ^ discs)[row]), pack(geometry, discs[row] | moves[row, column])
        tests, found = np.stack([1 - beta[row], limits], axis=1), np.zeros((len(row), 3), np.int64)
        try_each.on(geometry)(geometry, engine.table, engine.weights, engine.plain, new_team(), *children, tests, found)
        low, high, nodes[row, column] = found.T
        reached[row, column], undecided[row, column] = -high >= beta[row], low < high
    return undecided
