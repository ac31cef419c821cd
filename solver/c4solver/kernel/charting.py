"""Finds a chart by trial and error: play it out, find the mistake in the game that beats it, and change one rank.

The search is only ever asked what is true, so the chart does not depend on what the table holds.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import choices, threats
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import PACKED, Packed, bitboard_at, set_bitboard
from c4solver.kernel.compiler import entry_point, inline
from c4solver.kernel.intrinsics import count, lowest_bit, new_counter, ordinary, pointer_to
from c4solver.kernel.lessons import MOST_LESSONS, Lessons, heed, teach
from c4solver.kernel.narrowing import ENGINE, narrow_kernel
from c4solver.kernel.plans import planned_score
from c4solver.kernel.playouts import Playout, holds, is_too_large
from c4solver.kernel.rules import lowest
from c4solver.kernel.team import Team, node_limit
from c4solver.network import Weights

_PATIENCE = 3  # Each time that a lesson has come so often, the move before is blamed for leading to it.
_NO_LESSON = -1


class Judge(NamedTuple):
    """The search, which says which moves are good."""

    table: NDArray[np.int64]
    weights: Weights
    plain: bool
    team: Team


@entry_point(
    f"{ENGINE}, bitboard, bitboard, int64, int64, {PACKED}, int8[:, ::1], {PACKED}, {PACKED}, int64[:, ::1]",
    "the chart finder",
)
def fit_chart(
    geometry: Geometry,
    table: NDArray[np.int64],
    weights: Weights,
    plain: bool,
    team: Team,
    prover: int,
    discs: int,
    least_score: int,
    most_changes: int,
    wishes: Packed,
    ranks: NDArray[np.int8],
    seen: Packed,
    lesson_moves: Packed,
    scratch: NDArray[np.int64],
) -> None:
    """Changes the chart in `ranks[0]` so that it holds against more and more of the opponent's replies.

    Each of the `wishes` is a set of replies to take on, in so many changes; one that fails is set to nothing.
    The rest is zeroed room to work in.
    """
    judge, game = Judge(table, weights, plain, team), pointer_to(scratch[0])
    playout = Playout(
        geometry, least_score, pointer_to(ranks), pointer_to(seen), new_counter(), new_counter(), game, new_counter()
    )
    lessons = Lessons(geometry, pointer_to(lesson_moves), pointer_to(scratch[1]), new_counter())
    met = geometry.no_cells
    for row in range(len(wishes)):
        wish, lessons_before = bitboard_at(geometry, wishes, row) & ~met, lessons.size[0]
        if not wish:
            continue
        game[count(discs)] = lowest_bit(wish)
        _copy(ranks, ordinary(0), ordinary(1))
        if _mend(judge, playout, lessons, prover, discs, met | wish, most_changes):
            met |= wish
        else:
            _copy(ranks, ordinary(1), ordinary(0))
            lessons.size[0] = lessons_before
            set_bitboard(wishes, row, geometry.no_cells)


@inline
def _copy(ranks: NDArray[np.int8], source: int, target: int) -> None:
    for bit in range(ranks.shape[1]):
        ranks[target, bit] = ranks[source, bit]


@inline
def _mend(judge: Judge, playout: Playout, lessons: Lessons, prover: int, discs: int, replies: int, most: int) -> bool:
    """Changes the chart, at most so often, until it holds against the replies. Says whether it does."""
    while not holds(playout, prover, discs, replies):
        is_stopped = node_limit(pointer_to(judge.team)) == 0
        is_full = lessons.size[0] + playout.geometry.cell_count > MOST_LESSONS
        if not most or is_stopped or is_full or is_too_large(playout):
            return False
        lesson = _learn_from_game(judge, playout, lessons, prover, discs)
        if lesson == _NO_LESSON:
            return False
        heed(lessons, lesson, playout.ranks, playout.round[0])
        most -= 1
    return True


@inline
def _learn_from_game(judge: Judge, playout: Playout, lessons: Lessons, prover: int, discs: int) -> int:
    """Takes back the game that beat the chart, to the last move that had a good alternative. Returns that lesson."""
    geometry, game, start = playout.geometry, playout.game, int(count(discs))
    for ply in range(start, playout.game_end[0]):
        cell = geometry.first_cell << game[ply]
        prover, discs = prover | (cell * ((ply - start) % 2)), discs | cell
    lesson = ordinary(_NO_LESSON)
    for ply in range(playout.game_end[0] - 1, start, -1):
        cell = geometry.first_cell << game[ply]
        discs ^= cell
        if prover & cell:
            prover ^= cell
            offered = choices(geometry, discs ^ prover, discs)
            good = _good_moves(judge, playout, prover, discs, offered ^ cell)
            if good:
                lesson = teach(lessons, offered, good)
                if lessons.repeats[lesson] % _PATIENCE:
                    break
    return int(lesson)


@inline
def _good_moves(judge: Judge, playout: Playout, prover: int, discs: int, moves: int) -> int:
    """Those of the moves after which a plan holds, as they are the easiest to chart. Failing that, all good ones."""
    geometry, least, (table, weights, plain, team) = playout.geometry, playout.least_score, judge
    good, left = geometry.no_cells, moves
    while left:
        move = lowest(left)
        left ^= move
        stones, after = prover | move, discs | move
        good |= move * (planned_score(geometry, stones, after, threats(geometry, stones, after), least) >= least)
    left = moves * (not good)
    while left:
        move = lowest(left)
        left ^= move
        opponent, after, exact, steps = discs ^ prover, discs | move, ordinary(True), ordinary(1)
        high = narrow_kernel(geometry, table, weights, plain, team, opponent, after, -least, 1 - least, exact, steps)[1]
        good |= move * (high <= -least)
    return good
