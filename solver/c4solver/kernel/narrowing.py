"""From null-window searches to outcomes and scores. These are the kernels that Python calls."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import choices, decode, fours, key, safe_moves, threats, winning_moves
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import PACKED, Packed, bitboard_at
from c4solver.kernel.compiler import entry_point, inline, subroutine
from c4solver.kernel.habits import new_habits
from c4solver.kernel.intrinsics import Pointer, count, new_counter, ordinary, pointer_to
from c4solver.kernel.ordering import first_in, new_queue, without
from c4solver.kernel.plans import planned_score
from c4solver.kernel.search import STOPPED, Search, children_of, promise_of, search_node
from c4solver.kernel.table import UNBOUNDED, table_in
from c4solver.kernel.team import Team
from c4solver.network import Weights
from c4solver.scores import next_beta, win_now

ALL_STEPS = 2 * UNBOUNDED
GAME_OVER = -1
ENGINE = "int64[::1], int16[::1], boolean, int64[::1]"  # the types of table, weights, plain and team


@inline
def _settled(low: int, high: int, exact: bool) -> bool:
    return low >= high or not (exact or low <= 0 <= high)


@inline
def _new_search(
    geometry: Geometry,
    table: NDArray[np.int64],
    weights: Weights,
    plain: bool,
    team: Team,
    habits: Pointer,
    nodes: Pointer,
) -> Search:
    return Search(geometry, table_in(geometry, table), pointer_to(weights), pointer_to(team), habits, nodes, plain)


@inline
def _no_move(geometry: Geometry) -> int:
    """Stands for the last move where that is not known. It is a spare cell's bit."""
    return geometry.key_bits - 1


@subroutine
def _narrow(
    search: Search, mover: int, discs: int, low: int, high: int, exact: bool, steps: int
) -> tuple[int, int, int]:
    geometry, ply, opponent = search.geometry, int(count(discs)), mover ^ discs
    worst, best = -win_now(geometry, ply + 1), win_now(geometry, ply)
    if discs == geometry.all_cells or fours(geometry, opponent):
        return low, high, GAME_OVER
    if winning_moves(geometry, mover, discs):
        return best, best, 0
    danger = threats(geometry, opponent, discs)
    moves = safe_moves(geometry, discs, danger)
    if not moves:
        return worst, worst, 0

    search.nodes[0] = 0
    low, high = max(low, worst), min(high, best)
    while steps and not _settled(low, high, exact):
        beta = next_beta(geometry, ply, low, high, exact)
        value = beta if search.plain else -planned_score(geometry, opponent, discs, danger, 1 - beta)
        if value >= beta:
            value = search_node(search, mover, discs, moves, key(geometry, mover, discs), _no_move(geometry), beta)
        if value == STOPPED:
            break
        low, high = (value, high) if value >= beta else (low, value)
        steps -= 1
    return low, high, search.nodes[0]


@entry_point(f"{ENGINE}, bitboard, bitboard, int64, int64, boolean, int64")
def narrow(
    geometry: Geometry,
    table: NDArray[np.int64],
    weights: Weights,
    plain: bool,
    team: Team,
    mover: int,
    discs: int,
    low: int,
    high: int,
    exact: bool,
    steps: int,
) -> tuple[int, int, int]:
    """Tightens bounds on a score by at most `steps` searches. Returns them, and the nodes or else GAME_OVER."""
    search = _new_search(geometry, table, weights, plain, team, new_habits(geometry), new_counter())
    return _narrow(search, mover, discs, low, high, exact, steps)


narrow_kernel = narrow.kernel


@entry_point(f"{ENGINE}, {PACKED}, boolean, int8[:, ::1], int64[::1]")
def prove(
    geometry: Geometry,
    table: NDArray[np.int64],
    weights: Weights,
    plain: bool,
    team: Team,
    keys: Packed,
    exact: bool,
    bounds: NDArray[np.int8],
    nodes: NDArray[np.int64],
) -> bool:
    """Settles each position's row of bounds in place, and fills in its nodes. Returns False if it was stopped."""
    search = _new_search(geometry, table, weights, plain, team, new_habits(geometry), new_counter())
    for row in range(len(keys)):
        mover, discs = decode(geometry, bitboard_at(geometry, keys, row))
        low: Any = np.int64(bounds[row, 0])
        high: Any = np.int64(bounds[row, 1])
        low, high, nodes[row] = _narrow(search, mover, discs, low, high, exact, ordinary(ALL_STEPS))
        if not _settled(low, high, exact):
            return False
        bounds[row, 0], bounds[row, 1] = low, high
    return True


@entry_point(f"{ENGINE}, bitboard, bitboard, int64, int64[::1]", "the move ordering")
def rank(
    geometry: Geometry,
    table: NDArray[np.int64],
    weights: Weights,
    plain: bool,
    team: Team,
    mover: int,
    discs: int,
    beta: int,
    columns: NDArray[np.int64],
) -> None:
    """Lists the columns that do not lose at once, in the order in which a search for beta would try them."""
    search = _new_search(geometry, table, weights, plain, team, new_habits(geometry), new_counter())
    children = children_of(geometry, mover, discs, choices(geometry, mover ^ discs, discs))
    left, place = children.legal, 0
    queue = new_queue(geometry, promise_of(search, mover, discs, _no_move(geometry), children, beta, left), left)
    while left:
        index = first_in(queue)
        columns[place] = index + 1
        queue, left, place = without(queue, index), left ^ (1 << index), place + 1
