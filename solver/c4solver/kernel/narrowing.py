"""From null-window searches to outcomes and scores. These are the kernels that Python calls."""

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import Bitboards, decode, fours, key, safe_moves, threats, winning_moves
from c4solver.geometry import STANDARD
from c4solver.kernel.compiler import entry_point, inline
from c4solver.kernel.intrinsics import LANES, count, new_counter, pointer_to
from c4solver.kernel.plans import planned_score
from c4solver.kernel.search import STOPPED, Search, search_node
from c4solver.kernel.table import UNBOUNDED, Table
from c4solver.scores import win_now

ALL_STEPS = 2 * UNBOUNDED
GAME_OVER = -1
ENGINE = "int64[::1], int16[::1], boolean, int64[::1]"  # the types of table, weights, plain and team
_QUICK_WIN_DISCS = 7


@inline
def _settled(low: int, high: int, exact: bool) -> bool:
    return low >= high or not (exact or low <= 0 <= high)


@inline
def _next_beta(ply: int, low: int, high: int, exact: bool) -> int:
    """Which score to test next.

    A quick win is cheap to find or rule out, so that comes first. Next, whether the first player wins. Then the
    winner's score climbs, since showing a win takes far fewer nodes than showing that there is no faster one.
    """
    quick = win_now(STANDARD, ply) - _QUICK_WIN_DISCS
    if exact and quick > 2:
        if low < quick <= high:
            return quick
        if low < 1 - quick <= high:
            return 1 - quick
    if low < 0 < high:
        return 1 - (ply & 1)
    return low + 1 if low >= 0 else high


@entry_point(f"({ENGINE}, int64, int64, int64, int64, boolean, int64)")
def narrow(
    table: Bitboards,
    weights: NDArray[np.int16],
    plain: bool,
    team: Bitboards,
    mover: int,
    discs: int,
    low: int,
    high: int,
    exact: bool,
    steps: int,
) -> tuple[int, int, int]:
    """Tightens bounds on a score by at most `steps` searches. Returns them, and the nodes or else GAME_OVER."""
    ply, opponent = int(count(discs)), mover ^ discs
    if discs == STANDARD.all_cells or fours(STANDARD, opponent):
        return low, high, GAME_OVER
    if winning_moves(STANDARD, mover, discs):
        return win_now(STANDARD, ply), win_now(STANDARD, ply), 0
    danger = threats(STANDARD, opponent, discs)
    moves = safe_moves(STANDARD, discs, danger)
    if not moves:
        return -win_now(STANDARD, ply + 1), -win_now(STANDARD, ply + 1), 0

    entries = Table(pointer_to(table), len(table) // LANES)
    search = Search(entries, pointer_to(weights), pointer_to(team), new_counter(), plain)
    low, high = max(low, -win_now(STANDARD, ply + 1)), min(high, win_now(STANDARD, ply))
    while steps and not _settled(low, high, exact):
        beta = _next_beta(ply, low, high, exact)
        value = beta if plain else -planned_score(opponent, discs, danger, 1 - beta)
        if value >= beta:
            value = search_node(search, mover, discs, moves, key(STANDARD, mover, discs), beta)
        if value == STOPPED:
            break
        low, high = (value, high) if value >= beta else (low, value)
        steps -= 1
    return low, high, search.nodes[0]


@entry_point(f"({ENGINE}, int64[::1], boolean, int8[:, ::1], int64[::1])")
def prove(
    table: Bitboards,
    weights: NDArray[np.int16],
    plain: bool,
    team: Bitboards,
    keys: Bitboards,
    exact: bool,
    bounds: NDArray[np.int8],
    nodes: Bitboards,
) -> bool:
    """Settles each position's row of bounds in place, and fills in its nodes. Returns False if it was stopped."""
    for row in range(len(keys)):
        mover, discs = decode(STANDARD, int(keys[row]))
        low, high = bounds[row, 0], bounds[row, 1]
        low, high, nodes[row] = narrow(table, weights, plain, team, mover, discs, low, high, exact, ALL_STEPS)
        if not _settled(low, high, exact):
            return False
        bounds[row, 0], bounds[row, 1] = low, high
    return True
