"""Training goes in rounds: search with the weights so far, try the moves of its decisions, and fit new weights."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from c4solver.engine import Engine
from c4solver.geometry import STANDARD, Geometry
from c4solver.network import SMALL_ABOVE_EMPTY, Weights, weight_count
from c4solver.training.fitting import fit
from c4solver.training.sampling import Decisions, decisions, empty_cells, random_keys, search_some
from c4solver.training.trials import Trials, run_trials

_TABLE_BYTES = 64 << 20
_TRIALS_PER_PLY, _NODES_PER_PLY, _CHUNK = 4_000, 3_000_000, 50


class Round(NamedTuple):
    most_empty: int  # cells in the positions that are searched
    batches: int  # of searches, each with its trials
    steps: int  # of gradient descent, for each network


ROUNDS = (Round(26, 2, 1_000), Round(32, 8, 3_000), Round(34, 40, 12_000))
TUNING_ROUNDS = (Round(24, 2, 500), Round(32, 6, 2_500))


def train(
    seed: int = 0,
    threads: int = 1,
    rounds: Sequence[Round] = ROUNDS,
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None,
    geometry: Geometry = STANDARD,
    start: Weights | None = None,
) -> Weights:
    """Ordering weights, learned from nothing or from those at the `start`. The number of threads has no effect."""
    weights = np.zeros(weight_count(geometry), np.int16) if start is None else start
    pool, random = ThreadPoolExecutor(threads), np.random.default_rng(seed)
    try:
        for number, (most_empty, batches, steps) in enumerate(rounds, 1):
            batch = partial(_batch, geometry, weights, max(geometry.cell_count - most_empty, 0))
            parts: list[Trials] = []
            progress(f"round {number}: searching", 0, batches)
            for part in pool.map(batch, range(batches), random.spawn(batches)):
                parts.append(part)
                progress(f"round {number}: searching", len(parts), batches)
            fitting = partial(progress, f"round {number}: fitting")
            weights = fit(geometry, Trials.joined(parts), None if start is None else weights, steps, random, fitting)
    finally:
        pool.shutdown(cancel_futures=True)
    return weights


def _batch(geometry: Geometry, weights: Weights, first_ply: int, number: int, random: np.random.Generator) -> Trials:
    """Even batches search for outcomes and odd ones for exact scores. It takes more of the later positions."""
    engine, exact = Engine(geometry, _TABLE_BYTES, weights), bool(number % 2)
    for step in range(7):
        keys = random_keys(geometry, first_ply + step, (4 if exact else 10) << step, random)
        search_some(engine, keys, exact, _NODES_PER_PLY)
    found = decisions(engine, exact, random)
    parts, plies = [], geometry.cell_count - empty_cells(geometry, found.discs)
    for ply in range(first_ply, geometry.cell_count - SMALL_ABOVE_EMPTY):
        rows, spent = random.permutation(np.flatnonzero(plies == ply))[:_TRIALS_PER_PLY], 0
        for start in range(0, len(rows), _CHUNK):
            parts.append(run_trials(engine, Decisions(*(field[rows[start : start + _CHUNK]] for field in found))))
            if (spent := spent + parts[-1].nodes.sum()) > _NODES_PER_PLY:
                break
    trials = Trials.joined(parts)
    # Where a plan proves some move, which takes no nodes, the search never asks the network.
    return trials.select(trials.reached.any(axis=1) & ~(trials.reached & (trials.nodes == 0)).any(axis=1))
