"""Every score that a plan guarantees is checked against a search that knows no plans."""

import numba
import numpy as np
import pytest

import naive
from c4solver import STANDARD, Geometry, Position, Solver, bitboard
from c4solver.kernel.arrays import bitboard_at, pack
from c4solver.kernel.plans import planned_score
from c4solver.scores import win_now
from c4solver.training.sampling import empty_cells, moves_of
from random_games import naive_score

BETAS = np.arange(-10, 8)
# Odd and even heights and numbers of cells, low and tall, 64 bits exactly, and wide.
BOARDS = [Geometry.of(board) for board in ("7x6", "5x4", "6x5", "7x7", "8x7", "4x13", "10x6")]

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
def _guarantees(geometry, movers, boards, betas):
    found = np.full(len(movers), -99)
    for row in range(len(movers)):
        discs = bitboard_at(geometry, boards, row)
        defender = bitboard_at(geometry, movers, row) ^ discs
        for beta in betas:
            score = planned_score(geometry, defender, discs, bitboard.threats(geometry, defender, discs), beta)
            if score >= beta:
                found[row] = max(found[row], score)
    return found


def guarantees(geometry, mover, discs):
    """For each position, the most that a plan for any beta guarantees the side that has just moved, or -99."""
    return _guarantees(geometry, pack(geometry, mover), pack(geometry, discs), BETAS)


def careful_games(geometry, games, most_empty, seed, liked=0):
    """Positions from random games in which nobody makes four or allows it. Both seek threats on the `liked` cells."""
    random, seen = np.random.default_rng(seed), []
    mover = discs = np.zeros(games, geometry.dtype)
    for empty in reversed(range(1, geometry.cell_count)):
        moves = moves_of(geometry, mover, discs)
        made = bitboard.threats(geometry, mover[:, None] | moves, discs[:, None] | moves)
        quiet = (moves != 0) & (bitboard.safe_moves(geometry, discs[:, None] | moves, made) != 0)
        appeal = 1 + random.random(moves.shape) + np.bitwise_count(made & liked & ~(moves << 1)).astype(int)
        move = moves[np.arange(len(moves)), (quiet * appeal).argmax(axis=1)]
        going = quiet.any(axis=1)
        mover, discs = (mover ^ discs)[going], (discs | move)[going]
        if empty <= most_empty:
            seen.append(bitboard.key(geometry, mover, discs))
    return bitboard.decode(geometry, np.unique(np.concatenate(seen)))


@pytest.mark.parametrize("geometry", BOARDS, ids=str)
@pytest.mark.parametrize("rich", [False, True], ids=["any games", "games rich in odd threats"])
def test_plans_never_promise_more_than_a_plain_search_finds(geometry, rich):
    games = 25_000 if geometry is STANDARD else 8_000 if geometry.dtype is np.int64 else 2_000
    mover, discs = careful_games(geometry, games, most_empty=20, seed=1, liked=geometry.odd_cells * rich)
    promised, empty = guarantees(geometry, mover, discs), empty_cells(geometry, discs)
    fired = promised > -win_now(geometry, geometry.cell_count - empty + 2)
    keys, promised = bitboard.key(geometry, mover, discs)[fired], promised[fired]
    truth = -Solver("64MB", plain=True, board=geometry).prove(keys, exact=True).values
    assert keys[promised > truth].tolist() == []
    # The check has teeth: for both players, plans often promise exactly the true score, be it a win, draw or loss.
    scores, often = ((-3, -2, -1, 0, 1, 2, 3), 100) if geometry is STANDARD else ((-1, 0, 1), 10)
    for player in (0, 1):
        tight = truth[(promised == truth) & (empty[fired] % 2 == player)]
        assert min(np.count_nonzero(tight == score) for score in scores) > often


@pytest.mark.parametrize("geometry", BOARDS, ids=str)
def test_plans_never_promise_more_than_brute_force_finds(geometry):
    mover, discs = careful_games(geometry, 150, most_empty=10 if geometry is STANDARD else 8, seed=2)
    promised = guarantees(geometry, mover, discs)
    truth = [-naive_score(Position(*own, geometry)) for own in zip(mover.tolist(), discs.tolist(), strict=True)]
    assert (promised <= truth).all()
    assert np.count_nonzero(promised == truth) > len(truth) / 2 > 20


@pytest.mark.parametrize("moves", TRAPS.values(), ids=TRAPS)
def test_plans_fall_into_no_trap(moves):
    position = Position.from_moves(moves)
    [promised] = guarantees(STANDARD, np.array([position.mover]), np.array([position.discs]))
    assert promised <= -naive.score(naive.board_of(moves))


@pytest.mark.parametrize("side", [0, 1])
def test_plans_prove_early_positions_too(side):
    mover, discs = careful_games(STANDARD, 400, most_empty=26, seed=3)
    early = np.bitwise_count(discs) == 16 + side
    promised = guarantees(STANDARD, mover[early], discs[early])
    keys = bitboard.key(STANDARD, mover, discs)[early][promised >= 0]
    assert len(keys) > 10
    assert (promised[promised >= 0] <= -Solver("64MB", plain=True).prove(keys, exact=True).values).all()
