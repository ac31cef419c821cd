"""Which positions a shard holds. That follows from the build's identity and the shard's number, and from no file.

A *shape* is a board's column heights, and a *colouring* says which of the discs above the root are the mover's. A ply's
boards are numbered by shape and then by colouring, and a shard is a range of those numbers. Its positions are the
boards among them that a game can reach and has not ended on. A board stands for its mirror if that comes later.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4book.book.index import all_colourings
from c4book.builds.identity import Identity
from c4solver import Position, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD

_LARGEST_SHARD = 1 << 16
_FEW_BOARDS = 32
_ENOUGH_SHARDS = 256


class Shard(NamedTuple):
    """The `number`th range of `size` boards of a ply."""

    identity: Identity
    ply: int
    number: int
    size: int

    def __str__(self) -> str:
        return f"shard {self.number} of ply {self.ply}"

    @property
    def boards(self) -> range:
        """The numbers of its boards."""
        return _numbers(self.identity, self.ply)[self.number * self.size :][: self.size]


class Listing(NamedTuple):
    """A shard's positions. `orders` has a row of columns for each: moves that lead there from the root."""

    keys: Bitboards
    orders: NDArray[np.uint8]


class Census(NamedTuple):
    """How many positions there are."""

    positions: int
    """Unfinished games, a mirror pair counted once: the rows of a build."""
    to_search: int
    """Those of them in which the mover cannot win at once."""
    boards: int
    """All that a game can reach, mirrors and finished games included."""


def shards_of(identity: Identity, ply: int) -> list[Shard]:
    """The shards that a new build cuts a ply into."""
    boards = len(_numbers(identity, ply))
    size = _LARGEST_SHARD
    if ply == identity.depth:
        size = min(affordable(identity), max(math.ceil(boards / _ENOUGH_SHARDS), _FEW_BOARDS))
    return [Shard(identity, ply, number, size) for number in range(math.ceil(boards / size))]


def affordable(identity: Identity) -> int:
    """How many positions of the deepest ply take some seconds to prove. Each disc more about halves a search."""
    return min(1 << (identity.depth if identity.exact else identity.depth + 1), _LARGEST_SHARD)


def positions(shard: Shard) -> Listing:
    """The positions of a shard, in an order in which neighbours are alike."""
    mover, discs, orders, _ = _reachable(shard)
    unfinished = _unfinished(mover, discs)
    return Listing(bitboard.key(STANDARD, mover, discs)[unfinished], orders[unfinished])


def census(shard: Shard) -> Census:
    mover, discs, _, paired = _reachable(shard)
    unfinished = _unfinished(mover, discs)
    to_search = unfinished & (bitboard.winning_moves(STANDARD, mover, discs) == 0)
    return Census(int(unfinished.sum()), int(to_search.sum()), len(mover) + int(paired.sum()))


def _unfinished(mover: Bitboards, discs: Bitboards) -> NDArray[np.bool_]:
    return np.asarray((bitboard.fours(STANDARD, mover ^ discs) == 0) & (discs != STANDARD.all_cells))


def _reachable(shard: Shard) -> tuple[Bitboards, Bitboards, NDArray[np.uint8], NDArray[np.bool_]]:
    """The shard's boards that a game reaches, how it does, and which of them also stand for their mirror."""
    from c4book.orders import move_orders

    root = shard.identity.position
    count = shard.ply - root.ply
    root_mover = root.opponent if count % 2 else root.mover
    mover, discs = _paint(shard, root, root_mover)
    possible = bitboard.fours(STANDARD, mover) == 0
    reached, orders = move_orders(mover[possible], discs[possible], root.discs, count)
    mover, discs, orders = mover[possible][reached], discs[possible][reached], orders[reached]

    twin, twin_discs = bitboard.mirror(STANDARD, mover), bitboard.mirror(STANDARD, discs)
    paired = (twin != mover) | (twin_discs != discs)
    if root != root.mirror():
        paired &= (twin_discs & root.discs == root.discs) & (twin & root.discs == root_mover)
        paired[paired] = move_orders(twin[paired], twin_discs[paired], root.discs, count)[0]
    first = ~paired | (discs < twin_discs) | ((discs == twin_discs) & (mover < twin))
    return mover[first], discs[first], orders[first], paired[first]


def _paint(shard: Shard, root: Position, root_mover: int) -> tuple[Bitboards, Bitboards]:
    """The boards that have the shard's numbers, as the mover's discs and all discs."""
    shapes, colourings = _shapes(root, shard.ply), all_colourings(shard.ply - root.ply)
    shape, colouring = np.divmod(np.arange(shard.boards.start, shard.boards.stop), len(colourings))
    discs, colours = shapes[shape], colourings[colouring]
    mover, unpainted = np.full_like(discs, root_mover), discs ^ root.discs
    for bit in range(shard.ply - root.ply):
        lowest = unpainted & -unpainted
        mover |= lowest * ((colours >> bit) & 1)
        unpainted ^= lowest
    return mover, discs


def _numbers(identity: Identity, ply: int) -> range:
    root = identity.position
    return range(len(_shapes(root, ply)) * len(all_colourings(ply - root.ply)))


@lru_cache(maxsize=64)
def _shapes(root: Position, ply: int) -> Bitboards:
    """Ascending. Under a symmetric root, a shape stands for its mirror too."""
    shapes = np.array([root.discs], np.int64)
    for _ in range(ply - root.ply):
        landings = np.array([bitboard.drop(STANDARD, shapes, column) for column in STANDARD.columns])
        shapes = np.unique((shapes | landings)[landings != 0])
    return shapes[shapes <= bitboard.mirror(STANDARD, shapes)] if root == root.mirror() else shapes
