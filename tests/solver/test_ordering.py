"""The compiled networks against the same sums in numpy."""

import numpy as np
import pytest

from c4solver import Geometry, Position, bitboard, features
from c4solver.kernel.arrays import aligned_zeros, pack
from c4solver.kernel.trials import judge
from c4solver.network import LARGE, SMALL, mirrored_cells, plane_rows, shipped_weights
from random_games import random_games


def naive_promise(weights, position, move, beta):
    geometry, empty = position.geometry, position.geometry.cell_count - position.ply
    network = LARGE if empty > LARGE.above_empty else SMALL
    *rows, bias, output = network.rows_in(weights, geometry)[empty % 2].astype(np.int64)
    sets = features.of_move(geometry, position.mover, position.opponent, move)[: network.sets]
    seen = features.of_position(geometry, position.mover, position.opponent)[: network.bitboards]
    inputs = [own.bit_count() for own in sets]
    inputs += [
        plane >> bit & 1 for plane in (move, 1 << features.goal(beta), *seen) for bit in range(plane_rows(geometry))
    ]
    return np.maximum((inputs @ np.array(rows) + bias).astype(np.int16), 0) @ output


@pytest.mark.parametrize("board", ["7x6", "10x6"])
def test_the_kernel_gives_each_move_what_the_network_says(board):
    geometry = Geometry.of(board)
    weights = aligned_zeros(len(shipped_weights(geometry)), np.int16)
    weights[:] = shipped_weights(geometry)
    plies = range(geometry.cell_count - 26, geometry.cell_count - 15)
    positions = [Position.from_moves(moves, board) for moves in random_games(120, plies, seed=8, board=board)]
    movers, boards = np.array([(own.mover, own.discs) for own in positions], geometry.dtype).T
    betas, promises = np.arange(len(positions)) - 20, np.zeros((len(positions), geometry.width), np.int64)
    judge.on(geometry)(geometry, weights, pack(geometry, movers), pack(geometry, boards), betas, promises)

    found, expected = [], []
    for position, beta, row in zip(positions, betas.tolist(), promises, strict=True):
        for column, height in geometry.cells_of(bitboard.choices(geometry, position.opponent, position.discs)):
            found.append(row[column - 1])
            expected.append(naive_promise(weights, position, geometry.cell(column, height), beta))
    assert found == expected
    assert len(set(found)) > 50


def test_a_mirrored_cell_is_in_the_same_row_of_the_opposite_column():
    geometry = Geometry.of("8x7")
    assert 1 << int(mirrored_cells(geometry)[geometry.cell(2, 5).bit_length() - 1]) == geometry.cell(7, 5)
