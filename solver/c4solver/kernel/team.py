"""What the threads on one search share beside the table: when to stop, and which positions each is busy with.

A thread puts off a move that another is searching, and comes back to it when the table has the answer. These marks
are only hints. If one is lost, two threads do the same work.
"""

import numpy as np

from c4solver.bitboard import Bitboards
from c4solver.kernel.compiler import inline
from c4solver.kernel.intrinsics import LANES, Pointer, advance, load, store

_NODE_LIMIT, _SHARED_BELOW, _MARKS = 0, 1, LANES
_MARK_COUNT = 1021  # a prime, so that every column of a key bears on its place
_SHARED_BELOW_PLY = 22  # Later subtrees are too small to be worth sharing.


def new_team(threads: int = 1, nodes: int = 1 << 62) -> Bitboards:
    """Each thread stops after so many nodes."""
    team = np.zeros(_MARKS + (_MARK_COUNT if threads > 1 else 0), np.int64)
    team[_NODE_LIMIT], team[_SHARED_BELOW] = nodes, _SHARED_BELOW_PLY if threads > 1 else 0
    return team


@inline
def set_node_limit(team: Bitboards, nodes: int) -> None:
    team[_NODE_LIMIT] = nodes


@inline
def node_limit(team: Pointer) -> int:
    return int(load(advance(team, _NODE_LIMIT)))


@inline
def shares_work(team: Pointer, ply: int) -> bool:
    return bool(ply < team[_SHARED_BELOW])


@inline
def _mark(team: Pointer, key: int) -> Pointer:
    return advance(team, _MARKS + key % _MARK_COUNT)


@inline
def is_taken(team: Pointer, key: int) -> bool:
    return bool(load(_mark(team, key)) == key)


@inline
def enter(team: Pointer, key: int) -> None:
    store(_mark(team, key), key)


@inline
def leave(team: Pointer, key: int) -> None:
    store(_mark(team, key), 0)
