"""Fits one ordering network to examples, with numpy alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver.geometry import Geometry
from c4solver.network import OUTPUT_SCALE, UNIT_SCALE, Network, Weights, mirrored_cells, plane_rows
from c4solver.training.examples import Examples

Floats = NDArray[np.float32]

_BATCH, _SAMPLE = 256, 4096
_LEARNING_RATE, _WARM_UP_STEPS, _WEIGHT_DECAY = 0.007, 50, 0.03
_TUNING_RATE = 0.002  # for weights that are good already
_IMITATION = 0.2  # the pull towards the cheapest moves, which keeps the softmax from settling too early
_COST_POWER = 0.3  # Costly decisions matter more, but there are few of them to learn from.
_BIT = np.float32(0.5)  # the input for a set bit of the position


class _Layers(NamedTuple):
    per_move: Floats
    per_position: Floats
    bias: Floats
    output: Floats


def fit(
    layout: Geometry,
    network: Network,
    examples: Examples,
    start: Weights | None,
    steps: int,
    random: np.random.Generator,
) -> Weights:
    """One player's rows of a network. They `start` from others, or else at random."""
    sizes, cell, legal, regret, goal, planes, *_ = examples
    some = slice(None, None, len(legal) // _SAMPLE + 1)
    sample = sizes[some][legal[some]].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1

    layers = _at_random(layout, network, random) if start is None else _from_rows(layout, start, mean, spread)
    top_rate = _LEARNING_RATE if start is None else _TUNING_RATE
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
    one_hot, sides = (
        np.eye(plane_rows(layout), dtype=np.float32),
        (np.arange(plane_rows(layout)), mirrored_cells(layout)),
    )
    for step, batch in enumerate(random.choice(len(legal), (steps, _BATCH), p=_importance(examples))):
        side = sides[step % 2]  # A mirror image has the same sizes.
        of_move = np.concatenate([(sizes[batch] - mean) / spread, one_hot[side[cell[batch]]]], axis=-1)
        of_position = np.concatenate([one_hot[goal[batch], None], planes[batch][..., side]], axis=1) * _BIT
        slopes = _slopes(layers, of_move, of_position, legal[batch], regret[batch])
        rate = top_rate * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
        for layer, slope, (average, square) in zip(layers, slopes, moments, strict=True):  # Adam
            average += 0.1 * (slope - average)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (average / (np.sqrt(square) + 1e-6) + _WEIGHT_DECAY * layer)
    return _to_rows(layers, mean, spread)


def _to_rows(layers: _Layers, mean: Floats, spread: Floats) -> Weights:
    """The search feeds in raw sizes, and its sums may wrap on the way, since only the total has to fit in 16 bits."""
    per_size, per_cell = np.split(layers.per_move, [len(mean)])
    per_size = per_size / spread[:, None]
    rows = np.vstack([per_size, per_cell, layers.per_position * _BIT, layers.bias - mean @ per_size]) * UNIT_SCALE
    return np.vstack([rows, layers.output * OUTPUT_SCALE]).round().astype(np.int64).astype(np.int16)


def _from_rows(layout: Geometry, rows: Weights, mean: Floats, spread: Floats) -> _Layers:
    ends = [len(mean), len(mean) + plane_rows(layout), -2, -1]
    per_size, per_cell, per_position, (bias,), _ = np.split(rows.astype(np.float32) / UNIT_SCALE, ends)
    per_move, output = np.vstack([per_size * spread[:, None], per_cell]), rows[-1].astype(np.float32) / OUTPUT_SCALE
    return _Layers(per_move, np.asarray(per_position / _BIT, np.float32), bias + mean @ per_size, output)


def _at_random(layout: Geometry, network: Network, random: np.random.Generator) -> _Layers:
    units, sets, bitboards, _ = network
    per_move = np.zeros((sets + plane_rows(layout), units), np.float32)
    per_move[:sets] = random.normal(0, sets**-0.5, (sets, units))
    per_position = np.zeros(((1 + bitboards) * plane_rows(layout), units), np.float32)
    return _Layers(
        per_move, per_position, np.zeros(units, np.float32), random.normal(0, units**-0.5, units).astype(np.float32)
    )


def _importance(examples: Examples) -> NDArray[np.float64]:
    """How often each example is drawn. All with so many empty cells count as much as the root of their number."""
    empty, weight = examples.empty, examples.best**_COST_POWER
    weight *= np.sqrt(np.bincount(empty)[empty]) / np.bincount(empty, weight)[empty]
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


def _softmax(values: Floats, legal: NDArray[np.bool_]) -> Floats:
    values = np.where(legal, values, -np.inf)
    weights = np.exp(values - values.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
