"""Numbers colourings. A colouring has a bit for each of n discs, and the n // 2 bits of the mover's discs are set.

Its rank is how many smaller numbers have as many bits set: the sum of C(place, k) over its kth lowest set bits.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MOST_DISCS = 32
_CHOOSE = np.array([[comb(place, k) for k in range(_MOST_DISCS + 1)] for place in range(_MOST_DISCS)])


class RankTables(NamedTuple):
    """A rank is `low_ranks[low] + high_ranks[rows[low] + high]`, for a colouring's `low_bits` and the rest."""

    low_bits: int
    low_ranks: NDArray[np.int64]
    rows: NDArray[np.int64]
    high_ranks: NDArray[np.int64]


def count_colourings(discs: int) -> int:
    return comb(discs, discs // 2)


def colourings_at(ranks: range, discs: int) -> NDArray[np.int64]:
    """The colourings of this many discs that have these ranks."""
    rest = np.arange(ranks.start, ranks.stop)
    colourings, unset = np.zeros_like(rest), np.full_like(rest, discs // 2)
    for place in reversed(range(discs)):
        smaller = _CHOOSE[place][unset]
        is_set = rest >= smaller
        colourings |= is_set << place
        rest -= smaller * is_set
        unset -= is_set
    return colourings


def rank_tables(discs: int) -> RankTables:
    """For colourings of up to this many discs. One table of them all could be larger than the book."""
    low_bits = discs // 2
    lows, highs = np.arange(1 << low_bits), np.arange(1 << (discs - low_bits))
    # What the high bits add depends only on how many low bits are set, and the smallest such low bits add nothing.
    smallest_lows = (1 << np.arange(low_bits + 1)[:, None]) - 1
    high_ranks = _ranks(((highs << low_bits) | smallest_lows).ravel(), discs)
    return RankTables(
        low_bits, _ranks(lows, low_bits), np.bitwise_count(lows).astype(np.int64) * len(highs), high_ranks
    )


def _ranks(colourings: NDArray[np.int64], discs: int) -> NDArray[np.int64]:
    ranks, seen = np.zeros_like(colourings), np.zeros_like(colourings)
    for place in range(discs):
        is_set = (colourings >> place) & 1
        seen += is_set
        ranks += _CHOOSE[place][seen] * is_set
    return ranks
