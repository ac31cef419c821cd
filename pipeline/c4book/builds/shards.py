"""Which positions a shard holds. That follows from the build's identity and the shard's number, and from no file.

A shard is a range of a ply's boards, as `BoardIndex` numbers them when they are read from the last column. That is how
keys are read too, so neighbours in a shard are alike. Its positions are the boards among them that a game can reach and
has not ended on. A board stands for its mirror if that comes later.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4book.book.index import BoardIndex
from c4book.builds.identity import Identity
from c4solver import bitboard
from c4solver.backing_up import ABSENT, final_values
from c4solver.bitboard import Bitboards

_LARGEST_SHARD, _FEW_BOARDS = 1 << 16, 32
_ENOUGH_SHARDS, _MOST_SHARDS = 256, 1 << 14
_CELLS_IN_SECONDS = 42  # With this many empty cells, one exact score takes some seconds.


class Shard(NamedTuple):
    """The `number`th range of `size` boards of a ply."""

    identity: Identity
    ply: int
    number: int
    size: int

    def __str__(self) -> str:
        return f"shard {self.number} of ply {self.ply}"

    @property
    def board_numbers(self) -> range:
        return range(count_boards(self.identity, self.ply))[self.number * self.size :][: self.size]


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


class _Reached(NamedTuple):
    """A shard's boards that a game reaches, and how it does."""

    mover: Bitboards
    discs: Bitboards
    orders: NDArray[np.uint8]
    unfinished: NDArray[np.bool_]
    stands_for_mirror: NDArray[np.bool_]


def count_boards(identity: Identity, ply: int) -> int:
    """How many boards of a ply have a number, whether a game reaches them or not."""
    return len(_mirrored_index(identity).span(ply))


def shards_of(identity: Identity, ply: int) -> list[Shard]:
    """The shards that a new build cuts a ply into."""
    boards = count_boards(identity, ply)
    size = _LARGEST_SHARD
    if ply == identity.depth:
        size = min(affordable(identity), max(math.ceil(boards / _ENOUGH_SHARDS), _FEW_BOARDS))
        size = max(size, math.ceil(boards / _MOST_SHARDS))
    return [Shard(identity, ply, number, size) for number in range(math.ceil(boards / size))]


def affordable(identity: Identity) -> int:
    """How many positions of the deepest ply take some seconds to prove. Each empty cell about doubles a search."""
    halvings = _CELLS_IN_SECONDS - (identity.geometry.cell_count - identity.depth) + (0 if identity.exact else 1)
    return min(1 << max(halvings, 0), _LARGEST_SHARD)


def positions(shard: Shard) -> Listing:
    """The positions of a shard, in an order in which neighbours are alike."""
    mover, discs, orders, unfinished, _ = _reached(shard)
    return Listing(bitboard.key(shard.identity.geometry, mover[unfinished], discs[unfinished]), orders[unfinished])


def census(shard: Shard) -> Census:
    mover, discs, _, unfinished, stands_for_mirror = _reached(shard)
    to_search = unfinished & (bitboard.winning_moves(shard.identity.geometry, mover, discs) == 0)
    return Census(int(unfinished.sum()), int(to_search.sum()), len(mover) + int(stands_for_mirror.sum()))


def _reached(shard: Shard) -> _Reached:
    from c4solver.kernel.orders import move_orders

    geometry, root, index = shard.identity.geometry, shard.identity.position, _mirrored_index(shard.identity)
    count = shard.ply - root.ply
    twins = index.boards_at(shard.ply, shard.board_numbers)
    mover, discs = bitboard.decode(geometry, bitboard.mirror(geometry, twins))
    possible = np.flatnonzero(bitboard.fours(geometry, mover) == 0)
    is_reached, orders = move_orders(geometry, mover[possible], discs[possible], root.discs, count)
    reached, orders = possible[is_reached], orders[is_reached]
    mover, discs, twins = mover[reached], discs[reached], twins[reached]

    twin, twin_discs = bitboard.decode(geometry, twins)
    paired = (twin != mover) | (twin_discs != discs)
    if not index.is_folded:
        paired &= index.mirror_slots(twins) >= 0
        paired[paired] = move_orders(geometry, twin[paired], twin_discs[paired], root.discs, count)[0]
    first = ~paired | (discs < twin_discs) | ((discs == twin_discs) & (mover < twin))
    mover, discs = mover[first], discs[first]
    return _Reached(mover, discs, orders[first], final_values(geometry, mover, discs) == ABSENT, paired[first])


@lru_cache(maxsize=4)
def _mirrored_index(identity: Identity) -> BoardIndex:
    """Numbers the mirrors of the build's boards, which is to number the boards from their last column."""
    return BoardIndex(identity.position.mirror(), identity.depth)
