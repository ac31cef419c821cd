"""Trials as a network sees them, in one form for all boards."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard, features
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import pack
from c4solver.kernel.trials import describe
from c4solver.network import LARGE, Network, like_cells, plane_rows
from c4solver.training.sampling import empty_cells, moves_of
from c4solver.training.trials import Trials

MOVES = 6  # Of a decision's moves, a network learns from so many: the best, those that were tried, and then any.


class Examples(NamedTuple):
    """A row for each decision. Cells are numbered as on the board whose weights are fitted."""

    sizes: NDArray[np.uint8]  # by move and set
    cell: NDArray[np.uint8]  # by move
    legal: NDArray[np.bool_]  # by move
    regret: NDArray[np.float32]  # by move
    goal: NDArray[np.uint8]
    planes: NDArray[np.uint8]  # by bitboard and cell: how many of the cells that are like that one are set
    empty: NDArray[np.int64]
    best: NDArray[np.float64]  # the nodes of the best move

    @classmethod
    def joined(cls, parts: Iterable["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def examples_of(trials: Trials, network: Network, layout: Geometry, random: np.random.Generator) -> Examples:
    geometry, mover, discs = trials.geometry, trials.mover, trials.discs
    moves, regret = moves_of(geometry, mover, discs), trials.regret()
    sizes = np.empty((len(mover), geometry.width, LARGE.sets), np.uint8)
    boards = [pack(geometry, cells) for cells in (mover, discs, bitboard.choices(geometry, mover ^ discs, discs))]
    describe.on(geometry)(geometry, boards[0], boards[1], boards[2], sizes)

    merit = random.random(moves.shape) + (moves != 0) + trials.tried + (regret == 0)
    kept = np.arange(len(mover))[:, None], np.argsort(-merit)[:, :MOVES]
    like = like_cells(geometry, layout)
    planes = np.stack(features.of_position(geometry, mover, mover ^ discs)[: network.bitboards], axis=-1)
    return Examples(
        sizes[..., : network.sets][kept],
        like[_bits(geometry, moves[kept]).argmax(axis=-1)].astype(np.uint8),
        moves[kept] != 0,
        regret[kept],
        features.goal(trials.beta).astype(np.uint8),
        (_bits(geometry, planes) @ np.eye(plane_rows(layout), dtype=np.float32)[like]).astype(np.uint8),
        empty_cells(geometry, discs),
        trials.best(),
    )


def _bits(geometry: Geometry, bitboards: Bitboards) -> NDArray[np.uint8]:
    octets = pack(geometry, bitboards).astype("<i8").view(np.uint8)
    bits = np.unpackbits(octets, axis=-1, count=plane_rows(geometry), bitorder="little")
    return bits.reshape(*bitboards.shape, plane_rows(geometry))
