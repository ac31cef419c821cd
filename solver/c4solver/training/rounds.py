"""Training goes in rounds: search with the weights so far, try the moves of its decisions, and fit new weights."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver.engine import Engine
from c4solver.network import WEIGHT_COUNT
from c4solver.training.fitting import fit
from c4solver.training.sampling import Decisions, decisions, random_keys
from c4solver.training.trials import Trials, run_trials

_TABLE_BYTES = 64 << 20
_LAST_PLY = 31
_TRIALS_PER_PLY, _NODES_PER_PLY, _CHUNK = 4_000, 3_000_000, 50


class Round(NamedTuple):
    first_ply: int  # of the positions that are searched
    batches: int  # of searches, each with its trials
    steps: int  # of gradient descent, for each network


ROUNDS = (Round(16, 2, 1_000), Round(10, 8, 3_000), Round(8, 40, 12_000))


def train(
    seed: int = 0,
    threads: int = 1,
    rounds: Sequence[Round] = ROUNDS,
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None,
) -> NDArray[np.int16]:
    """Ordering weights, learned from nothing. The number of threads does not change them."""
    weights, random = np.zeros(WEIGHT_COUNT, np.int16), np.random.default_rng(seed)
    pool = ThreadPoolExecutor(threads)
    try:
        for number, (first_ply, batches, steps) in enumerate(rounds, 1):
            parts: list[Trials] = []
            progress(f"round {number}: searching", 0, batches)
            for part in pool.map(partial(_batch, weights, first_ply), range(batches), random.spawn(batches)):
                parts.append(part)
                progress(f"round {number}: searching", len(parts), batches)
            weights = fit(Trials.joined(parts), steps, random, partial(progress, f"round {number}: fitting"))
    finally:
        pool.shutdown(cancel_futures=True)
    return weights


def _batch(weights: NDArray[np.int16], first_ply: int, number: int, random: np.random.Generator) -> Trials:
    """Even batches search for outcomes and odd ones for exact scores. It takes more of the later positions."""
    engine, exact = Engine(_TABLE_BYTES, weights), bool(number % 2)
    keys = np.concatenate([random_keys(first_ply + step, (4 if exact else 10) << step, random) for step in range(7)])
    found = decisions(engine, keys, exact, random)
    parts, plies = [], np.bitwise_count(found.discs)
    for ply in range(first_ply, _LAST_PLY + 1):
        rows, spent = random.permutation(np.flatnonzero(plies == ply))[:_TRIALS_PER_PLY], 0
        for start in range(0, len(rows), _CHUNK):
            parts.append(run_trials(engine, Decisions(*(field[rows[start : start + _CHUNK]] for field in found))))
            if (spent := spent + parts[-1].nodes.sum()) > _NODES_PER_PLY:
                break
    trials = Trials.joined(parts)
    # Where a plan proves some move, which takes no nodes, the search never asks the network.
    return trials.select(trials.reached.any(axis=1) & ~(trials.reached & (trials.nodes == 0)).any(axis=1))
