"""Every score that a plan guarantees is checked against a search that knows no plans."""

import numba
import numpy as np
import pytest

import naive
from c4solver import Position, Solver, bitboard
from c4solver.geometry import STANDARD
from c4solver.kernel.plans import planned_score
from c4solver.scores import win_now
from c4solver.training.sampling import moves_of

BETAS = np.arange(-10, 8)

# Conditions that seldom matter, each with a position where a plan promises too much without it.
TRAPS = {
    "the spare move cannot block an upright line": "7462553411753322616645435146341351",
    "a paired second disc leaves no turn to stop an upright line": "746351267542371645217562416754124521",
    "the spare move is in another column than the odd claims": "654326154362211554433716322615543421",
    "the second player's spare move is kept in the plan": "7564312473625512614633552312613625",
    "the spare move joins no pair or stack": "7564312765341267352416534164561541",
    "the spare move is a cell with no other duty": "7564312756342157463215632312613621",
    "there is only one spare move": "675347251361261563326551135613",
    "odd claims are never given up": "67534217653421463512653461534514613",
    "the upper cell of a stack has no other duty": "67453216754133226655441133554463116",
    "the cells of a sure threat's column count once in a score": "7654321764553322114534423115523421",
}


@numba.njit
def guarantees(mover, discs, betas):
    """For each position and beta, what a plan guarantees the side that has just moved, or -99."""
    found = np.full((len(mover), len(betas)), -99)
    for row in range(len(mover)):
        defender = mover[row] ^ discs[row]
        for index, beta in enumerate(betas):
            score = planned_score(defender, discs[row], bitboard.threats(STANDARD, defender, discs[row]), beta)
            if score >= beta:
                found[row, index] = score
    return found


def careful_games(games, first_ply, seed, liked=0):
    """Positions from random games in which nobody makes four or allows it. Both seek threats on the `liked` cells."""
    random, seen = np.random.default_rng(seed), []
    mover = discs = np.zeros(games, np.int64)
    for ply in range(1, STANDARD.cell_count):
        moves = moves_of(mover, discs)
        made = bitboard.threats(STANDARD, mover[:, None] | moves, discs[:, None] | moves)
        quiet = (moves != 0) & (bitboard.safe_moves(STANDARD, discs[:, None] | moves, made) != 0)
        appeal = 1 + random.random(moves.shape) + np.bitwise_count(made & liked & ~(moves << 1))
        move = moves[np.arange(len(moves)), (quiet * appeal).argmax(axis=1)]
        going = quiet.any(axis=1)
        mover, discs = (mover ^ discs)[going], (discs | move)[going]
        if ply >= first_ply:
            seen.append(bitboard.key(STANDARD, mover, discs))
    return bitboard.decode(STANDARD, np.unique(np.concatenate(seen)))


@pytest.mark.parametrize("liked", [0, STANDARD.odd_rows], ids=["any games", "games rich in odd threats"])
def test_plans_never_promise_more_than_a_plain_search_finds(liked):
    mover, discs = careful_games(25_000, first_ply=22, seed=1, liked=liked)
    promised = guarantees(mover, discs, BETAS).max(axis=1)
    fired = promised > -win_now(STANDARD, np.bitwise_count(discs).astype(np.int64) + 2)
    keys, promised = bitboard.key(STANDARD, mover, discs)[fired], promised[fired]
    truth = -Solver("64MB", plain=True).prove(keys, exact=True).values
    assert keys[promised > truth].tolist() == []
    # The check has teeth: for both players, plans often promise exactly the true score, be it a win, draw or loss.
    for player in (0, 1):
        tight = truth[(promised == truth) & (np.bitwise_count(discs[fired]) % 2 == player)]
        assert min(np.count_nonzero(tight == score) for score in (-3, -2, -1, 0, 1, 2, 3)) > 100


def test_plans_never_promise_more_than_brute_force_finds():
    mover, discs = careful_games(150, first_ply=32, seed=2)
    promised = guarantees(mover, discs, BETAS).max(axis=1)
    truth = [
        -naive.score(naive.board_of(Position(*position).move_order()))
        for position in zip(mover.tolist(), discs.tolist(), strict=True)
    ]
    assert (promised <= truth).all()
    assert np.count_nonzero(promised == truth) > 500


@pytest.mark.parametrize("moves", TRAPS.values(), ids=TRAPS)
def test_plans_fall_into_no_trap(moves):
    position = Position.from_moves(moves)
    promised = guarantees(np.array([position.mover]), np.array([position.discs]), BETAS).max()
    assert promised <= -naive.score(naive.board_of(moves))


@pytest.mark.parametrize("side", [0, 1])
def test_plans_prove_early_positions_too(side):
    mover, discs = careful_games(400, first_ply=16, seed=3)
    early = np.bitwise_count(discs) == 16 + side
    promised = guarantees(mover[early], discs[early], BETAS).max(axis=1)
    keys = bitboard.key(STANDARD, mover, discs)[early][promised >= 0]
    assert len(keys) > 10
    assert (promised[promised >= 0] <= -Solver("64MB", plain=True).prove(keys, exact=True).values).all()
