"""Fits the ordering networks to trials, with numpy alone."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from c4solver import features
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import Packed, pack
from c4solver.kernel.trials import describe
from c4solver.network import (
    LARGE,
    LARGE_ABOVE_EMPTY,
    NETWORKS,
    OUTPUT_SCALE,
    SMALL,
    UNIT_SCALE,
    Network,
    Weights,
    plane_rows,
    weight_count,
)
from c4solver.training.sampling import empty_cells, moves_of, safe_moves
from c4solver.training.trials import Trials

Floats = NDArray[np.float32]

_BATCH, _CHUNK = 256, 4096
_LEARNING_RATE, _WARM_UP_STEPS, _WEIGHT_DECAY = 0.008, 50, 0.01
_TUNING_RATE = 0.002  # for weights that are good already
_IMITATION = 0.2  # the pull towards the cheapest moves, which keeps the softmax from settling too early
_COST_POWER = 0.3  # Costly decisions matter more, but there are few of them to learn from.
_OVERLAP = 2  # Each network also learns from this many of the other's plies.
_BIT = np.float32(0.5)  # the input for a set bit of the position


class _Layers(NamedTuple):
    per_move: Floats
    per_position: Floats
    bias: Floats
    output: Floats


def fit(
    geometry: Geometry,
    trials: Trials,
    start: Weights | None,
    steps: int,
    random: np.random.Generator,
    progress: Callable[[int, int], None],
) -> Weights:
    """The weights of all four networks, in their stored order. They `start` from others, or else at random."""
    empty = empty_cells(geometry, trials.discs)
    uses = {LARGE: empty > LARGE_ABOVE_EMPTY - _OVERLAP, SMALL: empty <= LARGE_ABOVE_EMPTY + _OVERLAP}
    weights = np.zeros(weight_count(geometry), np.int16) if start is None else start.copy()
    for done, (network, player) in enumerate(product(NETWORKS, (0, 1))):
        progress(done, 4)
        own, rows = trials.select(uses[network] & (empty % 2 == player)), network.rows_in(weights, geometry)[player]
        if len(own.beta):  # The smallest boards never get to ask the large network.
            with threadpool_limits(1):  # The matrices are small, and more threads would change the rounding.
                _fit_one(geometry, network, Trials.joined([own, own.mirror(geometry)]), rows, steps, random)
    progress(4, 4)
    return weights


def _fit_one(
    geometry: Geometry, network: Network, trials: Trials, rows: Weights, steps: int, random: np.random.Generator
) -> None:
    """Improves one network's rows in place. If they are all zero, it starts at random."""
    move, regret = moves_of(geometry, trials.mover, trials.discs), trials.regret()
    sizes, planes = _inputs(geometry, network, trials)
    cells, legal = _packed(geometry, move), move != 0
    some = sizes[legal][:: len(move) // _CHUNK + 1].astype(np.float32)
    mean, spread = some.mean(axis=0), some.std(axis=0) + 0.1

    layers = _from_rows(geometry, rows, mean, spread) if rows.any() else _at_random(geometry, network, random)
    top_rate = _TUNING_RATE if rows.any() else _LEARNING_RATE
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
    for step, batch in enumerate(random.choice(len(move), (steps, _BATCH), p=_importance(trials))):
        of_move = np.concatenate([(sizes[batch] - mean) / spread, _bits(geometry, cells[batch])], axis=-1)
        slopes = _slopes(layers, of_move, _bits(geometry, planes[batch]) * _BIT, legal[batch], regret[batch])
        rate = top_rate * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
        for layer, slope, (average, square) in zip(layers, slopes, moments, strict=True):  # Adam
            average += 0.1 * (slope - average)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (average / (np.sqrt(square) + 1e-6) + _WEIGHT_DECAY * layer)
    rows[:] = _to_rows(layers, mean, spread)


def _to_rows(layers: _Layers, mean: Floats, spread: Floats) -> Weights:
    """The search feeds in raw sizes, and its sums may wrap on the way, since only the total has to fit in 16 bits."""
    per_size, per_cell = np.split(layers.per_move, [len(mean)])
    per_size = per_size / spread[:, None]
    rows = np.vstack([per_size, per_cell, layers.per_position * _BIT, layers.bias - mean @ per_size]) * UNIT_SCALE
    return np.vstack([rows, layers.output * OUTPUT_SCALE]).round().astype(np.int64).astype(np.int16)


def _from_rows(geometry: Geometry, rows: Weights, mean: Floats, spread: Floats) -> _Layers:
    ends = [len(mean), len(mean) + plane_rows(geometry), -2, -1]
    per_size, per_cell, per_position, (bias,), _ = np.split(rows.astype(np.float32) / UNIT_SCALE, ends)
    per_move, output = np.vstack([per_size * spread[:, None], per_cell]), rows[-1].astype(np.float32) / OUTPUT_SCALE
    return _Layers(per_move, np.asarray(per_position / _BIT, np.float32), bias + mean @ per_size, output)


def _inputs(geometry: Geometry, network: Network, trials: Trials) -> tuple[NDArray[np.uint8], Packed]:
    """The sizes of each move's sets, and the planes of each position."""
    mover, discs = trials.mover, trials.discs
    sizes = np.empty((len(mover), geometry.width, LARGE.sets), np.uint8)
    boards = [pack(geometry, cells) for cells in (mover, discs, safe_moves(geometry, mover, discs))]
    describe.on(geometry)(geometry, boards[0], boards[1], boards[2], sizes)
    goal = (1 << features.goal(trials.beta)).astype(geometry.dtype)
    planes = [goal, *features.of_position(geometry, mover, mover ^ discs)[: network.bitboards]]
    return sizes[..., : network.sets], _packed(geometry, np.stack(planes, axis=-1))


def _at_random(geometry: Geometry, network: Network, random: np.random.Generator) -> _Layers:
    units, sets, bitboards = network
    per_move = np.zeros((sets + plane_rows(geometry), units), np.float32)
    per_move[:sets] = random.normal(0, sets**-0.5, (sets, units))
    per_position = np.zeros(((1 + bitboards) * plane_rows(geometry), units), np.float32)
    return _Layers(
        per_move, per_position, np.zeros(units, np.float32), random.normal(0, units**-0.5, units).astype(np.float32)
    )


def _importance(trials: Trials) -> NDArray[np.float64]:
    """How often each trial is drawn. A ply counts as much as the root of the number of its trials."""
    ply, weight = np.bitwise_count(trials.discs).astype(np.int64), trials.best() ** _COST_POWER
    weight *= np.sqrt(np.bincount(ply)[ply]) / np.bincount(ply, weight)[ply]
    return np.asarray(weight / weight.sum())


def _slopes(layers: _Layers, of_move: Floats, of_position: Floats, legal: NDArray[np.bool_], regret: Floats) -> _Layers:
    """The gradient of the expected regret of a move drawn from the softmax of the outputs."""
    width = legal.shape[1]
    of_move, of_position = of_move.reshape(_BATCH * width, -1), of_position.reshape(_BATCH, -1)
    hidden = (of_move @ layers.per_move).reshape(_BATCH, width, -1)
    hidden += (of_position @ layers.per_position + layers.bias)[:, None]
    hidden = np.maximum(hidden, 0, out=hidden).reshape(_BATCH * width, -1)
    chance = _softmax((hidden @ layers.output).reshape(_BATCH, width), legal)

    slope = chance * (regret - (chance * regret).sum(axis=1, keepdims=True))
    slope = (slope + _IMITATION * (chance - _softmax(-3 * regret, legal))).ravel()
    back = np.outer(slope, layers.output)
    back *= hidden > 0
    shared = back.reshape(_BATCH, width, -1).sum(axis=1)
    return _Layers(of_move.T @ back, of_position.T @ shared, shared.sum(axis=0), slope @ hidden)


def _packed(geometry: Geometry, bitboards: Bitboards) -> Packed:
    return pack(geometry, bitboards).reshape(*bitboards.shape, -1)


def _bits(geometry: Geometry, packed: Packed) -> Floats:
    octets = packed.astype("<i8").view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=plane_rows(geometry), bitorder="little").astype(np.float32)


def _softmax(values: Floats, legal: NDArray[np.bool_]) -> Floats:
    values = np.where(legal, values, -np.inf)
    weights = np.exp(values - values.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
