"""The null-window search."""

from typing import NamedTuple

from c4solver.bitboard import Boards, decode, key, playable, threats
from c4solver.geometry import CELLS, FIRST_COLUMN, STRIDE
from c4solver.kernel.compiler import entry_point, inline, subroutine
from c4solver.kernel.follow_up import follow_up_bound
from c4solver.kernel.intrinsics import (
    LANES,
    Lanes,
    Pointer,
    count,
    lane,
    lane_numbers,
    lanes_of,
    load,
    lowest_bit,
    new_counter,
    nonzero_lanes,
    pointer_to,
    prefetch,
)
from c4solver.kernel.ordering import learned_order, threat_order
from c4solver.kernel.table import UNBOUNDED, Table, bucket_of, recall, remember
from c4solver.scores import win_now

STOPPED = 127
LEARNED_BELOW_PLY = 24


class Search(NamedTuple):
    table: Table
    weights: Pointer
    nodes: Pointer
    node_limit: Pointer
    plain: bool


@inline
def safe_moves(discs: Lanes, danger: Lanes) -> Lanes:
    """The moves that do not lose to the very next disc."""
    forced = playable(discs) & danger
    return (forced | playable(discs) * (forced == 0)) * (forced & (forced - 1) == 0) & ~(danger >> 1)


@subroutine
def reaches(search: Search, mover: int, discs: int, moves: int, mine: int, theirs: int, own_key: int, beta: int) -> int:
    """A proven bound on the mover's score: a lower one if it is at least beta, else an upper one."""
    nodes_before, ply = search.nodes[0], count(discs)
    if nodes_before >= load(search.node_limit):
        return STOPPED
    search.nodes[0] += 1
    most, fewest = win_now(ply + 2), -win_now(ply + 3)
    if ply >= CELLS - 2:
        return 0
    if most < beta or fewest >= beta:
        return most if most < beta else fewest
    opponent = mover ^ discs
    move = moves & (FIRST_COLUMN << lane_numbers() * STRIDE)
    after = discs | move
    made = threats(mover | move, after)
    replies = safe_moves(after, made)
    legal = nonzero_lanes(move)
    if legal & ~nonzero_lanes(replies):
        return most
    keys = key(opponent, after)
    left = legal
    while left:
        prefetch(bucket_of(search.table, lane(keys, lowest_bit(left))))
        left &= left - 1
    left = legal if beta <= 1 and not search.plain else 0
    while left:
        value = -follow_up_bound(opponent, lane(after, lowest_bit(left)))
        if value >= beta:
            return value
        left &= left - 1
    best, unknown, left = -UNBOUNDED, 0, legal
    while left:
        low, high = recall(search.table, lane(keys, lowest_bit(left)))
        if -high >= beta:
            return -high
        if -low < beta:
            best = max(best, -low)
        else:
            unknown |= left & -left
        left &= left - 1
    if ply < LEARNED_BELOW_PLY and unknown & (unknown - 1) and not search.plain:
        order = learned_order(
            search.weights, ply, beta, mover | move, lanes_of(opponent), move, made, theirs & ~move, replies
        )
    else:
        order = threat_order(ply, made, theirs, playable(after))
    while unknown and best < beta:
        pick, left = lowest_bit(unknown), unknown & (unknown - 1)
        while left:
            pick = lowest_bit(left) if lane(order, lowest_bit(left)) > lane(order, pick) else pick
            left &= left - 1
        unknown ^= 1 << pick
        value = reaches(
            search,
            opponent,
            lane(after, pick),
            lane(replies, pick),
            theirs & ~lane(move, pick),
            lane(made, pick),
            lane(keys, pick),
            1 - beta,
        )
        if value == STOPPED:
            return STOPPED
        best = max(best, -value)
    if moves & (moves - 1):
        low, high = (best, UNBOUNDED) if best >= beta else (-UNBOUNDED, best)
        remember(search.table, own_key, low, high, search.nodes[0] - nodes_before)
    return best


@subroutine
def _narrow(search: Search, mover: int, discs: int, low: int, high: int, exact: bool, steps: int) -> tuple[int, int]:
    ply = count(discs)
    mine, theirs = threats(mover, discs), threats(mover ^ discs, discs)
    moves = safe_moves(discs, theirs)
    if mine & playable(discs):
        return win_now(ply), win_now(ply)
    if not moves:
        return -win_now(ply + 1), -win_now(ply + 1)
    while steps and low < high and (exact or low <= 0 <= high):
        beta = 1 - (ply & 1) if low < 0 < high else 1 if low == 0 else 0 if high == 0 else (low + high + 1) >> 1
        value = reaches(search, mover, discs, moves, mine, theirs, key(mover, discs), beta)
        if value == STOPPED:
            break
        low, high = (value, high) if value >= beta else (low, value)
        steps -= 1
    return low, high


@entry_point("(i8[::1], f4[::1], b1, i8[::1], i8, i8, i8, i8, b1, i8)")
def narrow(
    table: Boards,
    weights: Boards,
    plain: bool,
    limit: Boards,
    mover: int,
    discs: int,
    low: int,
    high: int,
    exact: bool,
    steps: int,
) -> tuple[int, int, int]:
    search = Search(
        Table(pointer_to(table), len(table) // LANES), pointer_to(weights), new_counter(), pointer_to(limit), plain
    )
    low, high = _narrow(search, mover, discs, low, high, exact, steps)
    return low, high, search.nodes[0]


@entry_point("(i8[::1], f4[::1], b1, i8[::1], i8[::1], b1, i1[::1], i8[::1])")
def prove(
    table: Boards, weights: Boards, plain: bool, limit: Boards, keys: Boards, exact: bool, values: Boards, nodes: Boards
) -> bool:
    for index in range(len(keys)):
        mover, discs = decode(keys[index])
        ply = count(discs)
        low, high, nodes[index] = narrow(
            table, weights, plain, limit, mover, discs, -win_now(ply + 1), win_now(ply), exact, UNBOUNDED
        )
        if low < high and (exact or low <= 0 <= high):
            return False
        values[index] = low if exact else (low > 0) - (high < 0)
    return True
