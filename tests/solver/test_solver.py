import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

import naive
from c4solver import Bounds, GameOverError, InputError, Outcome, Position, SearchStoppedError, Solver, Stop
from c4solver.geometry import STANDARD
from c4solver.network import weight_count
from random_games import random_games

MIDDLE_GAMES = [Position.from_moves(moves) for moves in random_games(300, range(12, 24), seed=7)]
HARD = Position.from_moves("4453")


@pytest.fixture(scope="module")
def middle_scores():
    plain = Solver("64MB", plain=True)
    return [plain.score(position) for position in MIDDLE_GAMES]


class StopAfter(Stop):
    """Stops a search once it has been asked so many times, however fast the machine is."""

    def __init__(self, polls):
        super().__init__()
        self.polls = polls

    def is_set(self):
        self.polls -= 1
        return self.polls < 0


@pytest.mark.parametrize("plain", [False, True])
def test_every_column_scores_as_by_brute_force(plain):
    solver = Solver("1MB", plain=plain)
    for moves in random_games(300, range(31, 42), seed=3):
        columns = solver.columns(Position.from_moves(moves))
        assert [bounds and bounds.score for bounds in columns] == naive.column_scores(naive.board_of(moves)), moves


def test_plans_and_learned_ordering_change_no_score(solver, middle_scores):
    assert [solver.score(position) for position in MIDDLE_GAMES] == middle_scores


def test_outcomes_are_the_signs_of_scores(middle_scores):
    solver = Solver("16MB")
    assert [solver.outcome(position) for position in MIDDLE_GAMES] == list(map(Outcome.of, middle_scores))


def test_mirrors_score_alike(middle_scores):
    solver = Solver("16MB")
    assert [solver.score(position.mirror()) for position in MIDDLE_GAMES] == middle_scores


def test_random_weights_give_the_same_scores(middle_scores):
    weights = np.random.default_rng(0).integers(-(1 << 15), 1 << 15, weight_count(STANDARD)).astype(np.int16)
    confused, trained = Solver("16MB", weights=weights), Solver("16MB")
    assert [confused.score(position) for position in MIDDLE_GAMES] == middle_scores
    assert [trained.score(position) for position in MIDDLE_GAMES] == middle_scores
    assert confused.nodes > 5 * trained.nodes


@pytest.mark.parametrize("exact", [False, True])
def test_a_batch_gives_what_single_searches_give(middle_scores, exact):
    solver = Solver("16MB")
    values, nodes = solver.prove([position.key for position in MIDDLE_GAMES], exact=exact)
    assert values.tolist() == (middle_scores if exact else np.sign(middle_scores).tolist())
    assert nodes.sum() == solver.nodes > 0


def test_many_threads_on_a_tiny_table_stay_right(middle_scores):
    solver = Solver("1KB")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(solver.score, MIDDLE_GAMES * 3)) == middle_scores * 3


@pytest.mark.parametrize("memory", ["64KB", "16MB"])
def test_threads_that_share_one_position_stay_right(memory):
    positions = [Position.from_moves(moves) for moves in random_games(25, [9, 10], seed=5)]
    alone, team = Solver("16MB"), Solver(memory, threads=4)
    assert [team.score(position) for position in positions] == [alone.score(position) for position in positions]
    assert alone.nodes > 300_000


def test_the_node_count_changes_only_with_the_search():
    """A signature. If a change to the search or its weights moves it, check the benchmark and then update it."""
    solver = Solver("16MB")
    solver.prove([position.key for position in MIDDLE_GAMES], exact=True)
    assert solver.nodes == 294_066


def test_bounds_only_ever_tighten_around_the_score(middle_scores):
    solver = Solver("16MB")
    for position, score in zip(MIDDLE_GAMES, middle_scores, strict=True):
        steps = [Bounds.widest(STANDARD, position.ply), *solver.narrow(position)]
        assert steps[-1] == (score, score)
        assert all(later & earlier == later != earlier for earlier, later in pairwise(steps))


@pytest.mark.parametrize("threads", [1, 3])
def test_stopped_searches_leave_only_proven_bounds(threads):
    solver, known, stops = Solver("64MB", threads=threads), Bounds.widest(STANDARD, HARD.ply), 0
    while known.score is None:
        known, stops = solver.bounds(HARD, known=known, stop=StopAfter(stops // 4)), stops + 1
        assert known.low <= -2 <= known.high
    assert stops > 1


def test_one_test_proves_only_what_is_so(middle_scores):
    solver = Solver("16MB")
    for position, score in zip(MIDDLE_GAMES, middle_scores, strict=True):
        for beta in (-21, score, score + 1, 21):
            (low, high), _ = solver.reaches(position, beta)
            assert low <= score <= high
            assert low >= beta or high < beta
    assert Solver("1MB").reaches(HARD, 0, nodes=50) == (Bounds.widest(STANDARD, HARD.ply), 50)


def test_the_ranking_has_each_column_that_does_not_lose_at_once(solver):
    assert sorted(solver.ranked_columns(HARD, 0)) == [1, 2, 3, 4, 5, 6, 7]
    assert solver.ranked_columns(Position.from_moves("12121"), 0) == [1]


def test_a_stop_is_an_error_where_a_value_was_asked_for():
    solver = Solver("16MB")
    for search in (solver.score, solver.outcome):
        with pytest.raises(SearchStoppedError):
            search(Position(), Stop(0.01))
    with pytest.raises(SearchStoppedError):
        solver.prove([Position().key], exact=False, stop=Stop(0.01))


def test_ctrl_c_ends_a_search_and_its_threads():
    solver = Solver("1KB", threads=2, plain=True)
    solver.warm_up()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            solver.score(Position())
    finally:
        signal.signal(signal.SIGINT, before)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("search_")]


def test_a_finished_game_is_refused(solver):
    won = Position.from_moves("1212121")
    for search in (solver.score, solver.outcome, solver.columns, lambda game: solver.prove([game.key], exact=True)):
        with pytest.raises(GameOverError):
            search(won)


@pytest.mark.parametrize(("memory", "cause"), [("512", "too small"), ("900TB", "does not fit"), ("lots", "not a size")])
def test_an_unusable_table_size_is_refused(memory, cause):
    with pytest.raises(InputError, match=cause):
        Solver(memory)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("end-easy", 1000),
        ("middle-easy", 1000),
        ("middle-medium", 1000),
        ("begin-easy", 1000),
        ("begin-medium", 100),
        ("begin-hard", 10),
    ],
)
def test_pons_sets_get_their_published_scores(solver, shared_data, name, lines):
    rows = [line.split() for line in (shared_data / "pons" / f"{name}.txt").read_text().splitlines()[:lines]]
    assert [solver.score(Position.from_moves(moves)) for moves, _ in rows] == [int(score) for _, score in rows]
