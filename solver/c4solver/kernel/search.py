"""The null-window search: does the mover's score reach beta?"""

from typing import NamedTuple

from c4solver.bitboard import key, safe_moves, threats
from c4solver.geometry import Cells, Geometry
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.constants import constant_lanes
from c4solver.kernel.habits import note_cut, with_habits
from c4solver.kernel.intrinsics import Lanes, Pointer, count, lane, lowest_bit, nonzero_lanes, prefetch
from c4solver.kernel.ordering import first_in, learned_promise, new_queue, put_off, without
from c4solver.kernel.plans import find_plan
from c4solver.kernel.table import UNBOUNDED, Table, bucket_of, recall, remember
from c4solver.kernel.team import enter, is_taken, leave, node_limit, shares_work
from c4solver.network import ONE, SMALL
from c4solver.scores import win_now

STOPPED = 127


class Search(NamedTuple):
    geometry: Geometry
    table: Table
    weights: Pointer
    team: Pointer
    habits: Pointer  # this thread's
    nodes: Pointer  # this thread's count
    plain: bool  # neither plans nor learned ordering


class Children(NamedTuple):
    """The positions after each move that does not lose at once, a lane for each column."""

    legal: int  # a bit for each lane that has a move
    move: Lanes
    discs: Lanes
    threats: Lanes  # of the side that moved
    replies: Lanes  # the moves that do not lose at once, in turn
    key: Lanes


@subroutine
def search_node(search: Search, mover: int, discs: int, moves: int, own_key: int, last: int, beta: int) -> int:
    """A proven bound on the mover's score: a lower one if it is at least beta, else an upper one. Or STOPPED.

    The mover cannot win at once, and `moves` are the moves that do not lose at once. There is at least one.
    `last` is the number of the bit that the last move set.
    """
    geometry, nodes_before, ply = search.geometry, search.nodes[0], int(count(discs))
    if nodes_before >= node_limit(search.team):
        return STOPPED
    search.nodes[0] += 1

    # Neither side wins with its next disc, and only a double threat wins with the one after.
    if ply >= geometry.cell_count - 2:
        return 0
    if -win_now(geometry, ply + 3) >= beta:
        return -win_now(geometry, ply + 3)
    children = children_of(geometry, mover, discs, moves)
    if children.legal & ~nonzero_lanes(children.replies):
        return win_now(geometry, ply + 2)
    if win_now(geometry, ply + 4) < beta:
        return win_now(geometry, ply + 4)

    _prefetch(search.table, children)
    planned = beta - 1 if search.plain else _best_planned(geometry, mover, children, beta)
    if planned >= beta:
        return planned
    best, untried = _best_known(search.table, children, beta)
    if best >= beta:
        return best

    queue = new_queue(geometry, promise_of(search, mover, discs, last, children, beta, untried), untried)
    # Most cuts come from the first move, so all threads take that one. They split up over the others.
    shared, may_wait = shares_work(search.team, geometry.cell_count - ply), untried & ~(1 << first_in(queue))
    while untried and best < beta:
        index = first_in(queue)
        child_key = lane(children.key, index)
        if shared:
            low, high = recall(search.table, own_key)
            if not low < beta <= high:
                return low if low >= beta else high
            if (may_wait >> index) & 1 and is_taken(search.team, child_key):
                queue, may_wait = put_off(queue, index), may_wait ^ (1 << index)
                continue
            enter(search.team, child_key)
        after, replies = lane(children.discs, index), lane(children.replies, index)
        played = lowest_bit(after ^ discs)
        value = search_node(search, mover ^ discs, after, replies, child_key, played, 1 - beta)
        if shared:
            leave(search.team, child_key)
        if value == STOPPED:
            return STOPPED
        queue, untried, best = without(queue, index), untried ^ (1 << index), max(best, -value)
        if best >= beta and moves & (moves - 1):
            note_cut(geometry, search.habits, ply, last, moves, played)

    if moves & (moves - 1):
        low, high = (best, UNBOUNDED) if best >= beta else (-UNBOUNDED, best)
        remember(search.table, own_key, low, high, search.nodes[0] - nodes_before)
    return best


@constant_lanes
def column_lanes(geometry: Geometry, column: int) -> Cells:
    return geometry.column_cells(column)


@inline
def children_of(geometry: Geometry, mover: int, discs: int, moves: int) -> Children:
    move = moves & column_lanes(geometry)
    after = discs | move
    made = threats(geometry, mover | move, after)
    replies = safe_moves(geometry, after, made)
    return Children(nonzero_lanes(move), move, after, made, replies, key(geometry, mover ^ discs, after))


@inline
def _prefetch(table: Table, children: Children) -> None:
    """Asks for the children's buckets now, so that they arrive while plans are tried."""
    left = children.legal
    while left:
        prefetch(bucket_of(table, lane(children.key, lowest_bit(left))))
        left &= left - 1


@inline
def _best_planned(geometry: Geometry, mover: int, children: Children, beta: int) -> int:
    """A score of at least beta that some move guarantees by a plan, if there is one."""
    left, score = children.legal, beta - 1
    while left and score < beta:
        index = lowest_bit(left)
        left &= left - 1
        stones = mover | lane(children.move, index)
        score, _ = find_plan(geometry, stones, lane(children.discs, index), lane(children.threats, index), beta)
    return score


@inline
def _best_known(table: Table, children: Children, beta: int) -> tuple[int, int]:
    """The best of the moves that the table decides, and the lanes of the others."""
    best, untried, left = -UNBOUNDED, 0, children.legal
    while left:
        low, high = recall(table, lane(children.key, lowest_bit(left)))
        if -high >= beta:
            return -high, 0
        if -low < beta:
            best = max(best, -low)
        else:
            untried |= left & -left
        left &= left - 1
    return best, untried


@inline
def promise_of(search: Search, mover: int, discs: int, last: int, children: Children, beta: int, untried: int) -> Lanes:
    """How good each untried move looks: to a network or, near the end, by its threats; and from habit."""
    geometry, ply, promise = search.geometry, int(count(discs)), count(children.threats) * ONE
    if search.plain or not untried & (untried - 1):
        return promise
    if geometry.cell_count - ply > SMALL.above_empty:
        promise = learned_promise(geometry, search.weights, mover, discs, children.move, beta, untried)
    return with_habits(geometry, search.habits, ply, last, children.move, untried, promise)
