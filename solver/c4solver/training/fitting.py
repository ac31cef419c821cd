"""Fits the ordering networks to trials, with numpy alone."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from c4solver import features
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.network import LARGE, SMALL, SMALL_FROM_PLY, Network
from c4solver.training.sampling import moves_of
from c4solver.training.trials import Trials

Floats = NDArray[np.float32]

_BATCH, _CHUNK = 256, 4096
_LEARNING_RATE, _WARM_UP_STEPS, _WEIGHT_DECAY = 0.008, 50, 0.01
_IMITATION = 0.2  # the pull towards the cheapest moves, which keeps the softmax from settling too early
_COST_POWER = 0.3  # Costly decisions matter more, but there are few of them to learn from.
_OVERLAP = 2  # Each network also learns from this many of the other's plies.
_BIT = np.float32(0.5)  # the input for a set bit of the position
_UNIT_SCALE, _OUTPUT_SCALE = 512, 256  # what 1.0 is as a 16-bit weight


class _Layers(NamedTuple):
    per_move: Floats
    per_position: Floats
    bias: Floats
    output: Floats


def fit(
    trials: Trials, steps: int, random: np.random.Generator, progress: Callable[[int, int], None]
) -> NDArray[np.int16]:
    """The weights of all four networks, in their stored order."""
    ply = np.bitwise_count(trials.discs)
    weights: list[NDArray[np.int16]] = []
    for network, plies in ((LARGE, ply < SMALL_FROM_PLY + _OVERLAP), (SMALL, ply >= SMALL_FROM_PLY - _OVERLAP)):
        for player in (0, 1):
            progress(len(weights), 4)
            own = trials.select(plies & (ply % 2 == player))
            with threadpool_limits(1):  # The matrices are small, and more threads would change the rounding.
                weights.append(_fit_one(network, Trials.joined([own, own.mirror()]), steps, random).ravel())
    progress(len(weights), 4)
    return np.concatenate(weights)


def _fit_one(network: Network, trials: Trials, steps: int, random: np.random.Generator) -> NDArray[np.int16]:
    move, regret = moves_of(trials.mover, trials.discs), trials.regret()
    sizes, planes = _inputs(network, trials, move)
    some = sizes[move != 0][:: len(move) // _CHUNK + 1].astype(np.float32)
    mean, spread = some.mean(axis=0), some.std(axis=0) + 0.1

    layers = _initial(network, random)
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
    for step, batch in enumerate(random.choice(len(move), (steps, _BATCH), p=_importance(trials))):
        of_move = np.concatenate([(sizes[batch] - mean) / spread, _bits(move[batch])], axis=-1)
        slopes = _slopes(layers, of_move, _bits(planes[batch]) * _BIT, move[batch] != 0, regret[batch])
        rate = _LEARNING_RATE * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
        for layer, slope, (average, square) in zip(layers, slopes, moments, strict=True):  # Adam
            average += 0.1 * (slope - average)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (average / (np.sqrt(square) + 1e-6) + _WEIGHT_DECAY * layer)

    # The search feeds in raw sizes, and its sums may wrap on the way, since only the total has to fit in 16 bits.
    per_size, per_cell = np.split(layers.per_move, [network.move_features])
    per_size = per_size / spread[:, None]
    rows = np.vstack([per_size, per_cell, layers.per_position * _BIT, layers.bias - mean @ per_size]) * _UNIT_SCALE
    return np.vstack([rows, layers.output * _OUTPUT_SCALE]).round().astype(np.int64).astype(np.int16)


def _inputs(network: Network, trials: Trials, move: Bitboards) -> tuple[NDArray[np.uint8], Bitboards]:
    mover, opponent = trials.mover, trials.mover ^ trials.discs
    sizes = np.empty((*move.shape, network.move_features), np.uint8)
    for start in range(0, len(move), _CHUNK):
        rows = slice(start, start + _CHUNK)
        sets = features.of_move(mover[rows, None], opponent[rows, None], move[rows])[: network.move_features]
        sizes[rows] = np.stack([np.bitwise_count(bits) for bits in sets], axis=-1)
    return sizes, np.stack(features.of_position(mover, opponent, trials.beta)[: network.position_features], axis=-1)


def _initial(network: Network, random: np.random.Generator) -> _Layers:
    units, move_features, position_features = network
    per_move = np.zeros((move_features + STANDARD.key_bits, units), np.float32)
    per_move[:move_features] = random.normal(0, move_features**-0.5, (move_features, units))
    per_position = np.zeros((position_features * STANDARD.key_bits, units), np.float32)
    return _Layers(
        per_move, per_position, np.zeros(units, np.float32), random.normal(0, units**-0.5, units).astype(np.float32)
    )


def _importance(trials: Trials) -> NDArray[np.float64]:
    """How often each trial is drawn. A ply counts as much as the root of the number of its trials."""
    ply, weight = np.bitwise_count(trials.discs), trials.best() ** _COST_POWER
    weight *= np.sqrt(np.bincount(ply)[ply]) / np.bincount(ply, weight)[ply]
    return np.asarray(weight / weight.sum())


def _slopes(layers: _Layers, of_move: Floats, of_position: Floats, legal: NDArray[np.bool_], regret: Floats) -> _Layers:
    """The gradient of the expected regret of a move drawn from the softmax of the outputs."""
    of_move, of_position = of_move.reshape(_BATCH * STANDARD.width, -1), of_position.reshape(_BATCH, -1)
    hidden = (of_move @ layers.per_move).reshape(_BATCH, STANDARD.width, -1)
    hidden += (of_position @ layers.per_position + layers.bias)[:, None]
    hidden = np.maximum(hidden, 0, out=hidden).reshape(_BATCH * STANDARD.width, -1)
    chance = _softmax((hidden @ layers.output).reshape(_BATCH, STANDARD.width), legal)

    slope = chance * (regret - (chance * regret).sum(axis=1, keepdims=True))
    slope = (slope + _IMITATION * (chance - _softmax(-3 * regret, legal))).ravel()
    back = np.outer(slope, layers.output)
    back *= hidden > 0
    shared = back.reshape(_BATCH, STANDARD.width, -1).sum(axis=1)
    return _Layers(of_move.T @ back, of_position.T @ shared, shared.sum(axis=0), slope @ hidden)


def _bits(sets: Bitboards) -> Floats:
    octets = sets.astype("<i8")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=STANDARD.key_bits, bitorder="little").astype(np.float32)


def _softmax(values: Floats, legal: NDArray[np.bool_]) -> Floats:
    values = np.where(legal, values, -np.inf)
    weights = np.exp(values - values.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
