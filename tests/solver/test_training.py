import numpy as np

from c4solver import STANDARD, Geometry, Solver
from c4solver.network import WEIGHTS, shipped_weights, weight_count
from c4solver.training import Round, train
from c4solver.training.sampling import random_keys


def test_training_beats_no_training_on_fresh_positions(c4book, tmp_path):
    assert c4book("train", tmp_path / "weights.npy", "--quick").returncode == 0
    keys = random_keys(STANDARD, 16, 600, np.random.default_rng(99))
    trained = Solver("16MB", weights=np.load(tmp_path / "weights.npy")).prove(keys, exact=True)
    untrained = Solver("16MB", weights=np.zeros(weight_count(STANDARD), np.int16)).prove(keys, exact=True)
    assert (trained.values == untrained.values).all()
    assert trained.nodes.sum() < 0.85 * untrained.nodes.sum()


def test_the_seed_alone_decides_the_weights():
    rounds = [Round(most_empty=22, batches=2, steps=5)]
    assert (train(1, 1, rounds) == train(1, 2, rounds)).all()
    assert (train(1, 1, rounds) != train(2, 1, rounds)).any()


def test_tuning_on_another_board_starts_from_the_shipped_weights():
    geometry = Geometry.of("8x7")
    start = shipped_weights(geometry)
    assert (train(rounds=[Round(20, 1, steps=0)], geometry=geometry, start=start) == start).all()
    assert (train(rounds=[Round(20, 1, steps=5)], geometry=geometry, start=start) != start).any()


def test_the_shipped_weights_are_under_a_megabyte():
    assert WEIGHTS.stat().st_size < 1_000_000
