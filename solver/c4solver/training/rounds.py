"""Training goes in rounds: search with the weights so far, try the moves of its decisions, and fit new weights."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice, product
from typing import NamedTuple, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from c4solver.engine import Engine
from c4solver.geometry import STANDARD, Geometry
from c4solver.network import LARGE, NETWORKS, SMALL, Network, Weights, carried_over, weight_count
from c4solver.training.examples import Examples, examples_of
from c4solver.training.fitting import fit
from c4solver.training.sampling import Decisions, decisions, empty_cells, random_keys, search_some
from c4solver.training.trials import Trials, run_trials

Item = TypeVar("Item")
Progress = Callable[[str, int, int], None]

_TABLE_BYTES = 64 << 20
_SEARCHED_PLIES, _SEARCH_NODES_PER_PLY = 6, 700_000
_TRIALS_PER_PLY, _TRIAL_NODES_PER_PLY, _FIRST_CHUNK = 3_500, 800_000, 10
# A network also learns from decisions a little outside the range that it is asked about. Late ones are cheap to try.
_LEAST_EMPTY = {LARGE: 17, SMALL: 13}
_MOST_EMPTY = {LARGE: np.inf, SMALL: 22}


class Round(NamedTuple):
    most_empty: int  # cells in the positions that are searched
    batches: int  # of searches, each with its trials
    steps: int  # of gradient descent, for each network
    boards: tuple[str, ...] = ()  # which the batches take in turn; by default the one whose weights are trained


_MIXED = ("7x6", "9x5", "7x7", "7x6", "8x6", "9x4", "7x6", "6x8")
ROUNDS = (Round(24, 2, 800), Round(30, 8, 3_000, _MIXED), Round(34, 24, 8_000, _MIXED), Round(36, 144, 50_000, _MIXED))
TUNING_ROUNDS = (Round(24, 2, 500), Round(34, 12, 2_500))


def train(
    seed: int = 0,
    threads: int = 1,
    rounds: Sequence[Round] = ROUNDS,
    progress: Progress = lambda stage, done, total: None,
    geometry: Geometry = STANDARD,
    start: Weights | None = None,
) -> Weights:
    """Ordering weights, learned from nothing or from those at the `start`. The number of threads has no effect."""
    weights = np.zeros(weight_count(geometry), np.int16) if start is None else start
    pool, random = ThreadPoolExecutor(threads), np.random.default_rng(seed)
    trials: list[Trials] = []
    try:
        for number, (most_empty, count, steps, names) in enumerate(rounds, 1):
            boards = islice(cycle([*map(Geometry.of, names)] or [geometry]), count)
            search = partial(_batch, geometry, weights, most_empty)
            batches = pool.map(search, boards, range(count), random.spawn(count))
            for batch in _watched(batches, count, partial(progress, f"round {number}: searching")):
                trials += batch
            parts = list(product(NETWORKS, (0, 1)))
            with threadpool_limits(1):  # The matrices are small, and more threads would change the rounding.
                refit = partial(_fitted, geometry, weights, start is not None, trials, steps)
                fitted = pool.map(refit, parts, random.spawn(len(parts)))
                rows = _watched(fitted, len(parts), partial(progress, f"round {number}: fitting"))
            weights = np.concatenate([own.ravel() for own in rows])
    finally:
        pool.shutdown(cancel_futures=True)
    return weights


def _watched(results: Iterable[Item], total: int, progress: Callable[[int, int], None]) -> list[Item]:
    done: list[Item] = []
    progress(0, total)
    for result in results:
        done.append(result)
        progress(len(done), total)
    return done


def _batch(
    layout: Geometry, weights: Weights, most_empty: int, geometry: Geometry, number: int, random: np.random.Generator
) -> list[Trials]:
    """Trials for each number of empty cells. Every fifth batch searches for exact scores, and the rest for outcomes."""
    engine, exact = Engine(geometry, _TABLE_BYTES, carried_over(weights, layout, geometry)), number % 5 == 1
    first_ply = max(geometry.cell_count - most_empty, 4)
    for step in range(_SEARCHED_PLIES):
        keys = random_keys(geometry, first_ply + step, (10 if exact else 30) << step, random)
        search_some(engine, keys, exact, _SEARCH_NODES_PER_PLY)
    found, batch = decisions(engine, exact, random), []
    for empty in range(most_empty, _LEAST_EMPTY[SMALL] - 1, -1):
        rows = random.permutation(np.flatnonzero(empty_cells(geometry, found.discs) == empty))[:_TRIALS_PER_PLY]
        batch += _trials_within_budget(engine, found, rows.tolist())
    # Where a plan proves some move, which takes no nodes, the search never asks the network.
    return [own.select(own.reached.any(axis=1) & ~(own.reached & (own.nodes == 0)).any(axis=1)) for own in batch]


def _trials_within_budget(engine: Engine, found: Decisions, rows: list[int]) -> list[Trials]:
    """Runs trials in chunks, each at most four times as large as all before, and no larger than is likely to fit."""
    parts, done, spent, size = [], 0, 1, _FIRST_CHUNK
    while size > 0 and done < len(rows):
        parts.append(run_trials(engine, Decisions(*(field[rows[done : done + size]] for field in found))))
        done, spent = done + size, spent + int(parts[-1].nodes.sum())
        size = min(4 * done, (_TRIAL_NODES_PER_PLY - spent) * done // spent)
    return parts


def _fitted(
    layout: Geometry,
    weights: Weights,
    is_tuning: bool,
    trials: list[Trials],
    steps: int,
    part: tuple[Network, int],
    random: np.random.Generator,
) -> Weights:
    """One player's rows of one network."""
    network, player = part
    least, most, parts = _LEAST_EMPTY[network], _MOST_EMPTY[network], []
    for own in trials:
        empty = empty_cells(own.geometry, own.discs)
        if (wanted := (empty >= least) & (empty <= most) & (empty % 2 == player)).any():
            parts.append(examples_of(own.select(wanted), network, layout, random))
    rows: Weights = network.rows_in(weights, layout)[player]
    if not parts:  # The smallest boards never get to ask the large network.
        return rows
    return fit(layout, network, Examples.joined(parts), rows if is_tuning else None, steps, random)
