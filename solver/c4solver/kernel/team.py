"""What the threads on one search share beside the table: when to stop, and which positions each is busy with.

A thread puts off a move that another is searching, and comes back to it when the table has the answer. These marks
are only hints. If one is lost or mistaken, two threads do the same work, or one does it in another order.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from c4solver.kernel.compiler import inline
from c4solver.kernel.intrinsics import WORDS_PER_LINE, Pointer, advance, as_int, load, scatter, store

Team: TypeAlias = NDArray[np.int64]

_NODE_LIMIT, _THREADS, _MARKS = 0, 1, WORDS_PER_LINE
_MARK_COUNT = 1024
_SHARED_ABOVE_EMPTY = 20  # With fewer cells empty, subtrees are too small to be worth sharing.


def new_team(threads: int = 1, nodes: int = 1 << 62) -> Team:
    """Each thread stops after so many nodes."""
    team = np.zeros(_MARKS + (_MARK_COUNT if threads > 1 else 0), np.int64)
    team[_NODE_LIMIT], team[_THREADS] = nodes, threads
    return team


@inline
def set_node_limit(team: Team, nodes: int) -> None:
    team[_NODE_LIMIT] = nodes


@inline
def node_limit(team: Pointer) -> int:
    return int(load(advance(team, _NODE_LIMIT)))


@inline
def shares_work(team: Pointer, empty: int) -> bool:
    return bool((team[_THREADS] > 1) & (empty > _SHARED_ABOVE_EMPTY))


@inline
def _mark(team: Pointer, key: int) -> Pointer:
    return advance(team, _MARKS + scatter(key, _MARK_COUNT))


@inline
def is_taken(team: Pointer, key: int) -> bool:
    return bool(load(_mark(team, key)) == as_int(key))


@inline
def enter(team: Pointer, key: int) -> None:
    store(_mark(team, key), as_int(key))


@inline
def leave(team: Pointer, key: int) -> None:
    store(_mark(team, key), 0)
