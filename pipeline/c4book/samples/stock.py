"""Keeps a sample distinct, balanced and evenly spread, while it is handed out a batch at a time.

Every table here has a row for each group of the selection, and a column for each ply. All choices follow from the
seed and from proven values, so neither the workers nor the book can change a sample.
"""

from bisect import bisect_left
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from c4book.analysis.arrays import ArrayScorer
from c4book.samples.games import Games, no_games, play_games
from c4book.samples.selections import UNWANTED, Selection
from c4solver import bitboard
from c4solver.bitboard import Bitboards

Counts: TypeAlias = NDArray[np.int64]

PATIENCE = 30_000
"""A group has run out at a ply once this many games have given it nothing new."""

_MOST_GAMES_AT_ONCE = 1 << 14  # for one ply
_GROWTH = 4  # A few unlucky games must not set off thousands of searches.


class Stock:
    """Positions that are sorted but not yet taken. It plays more games whenever it lacks some."""

    def __init__(
        self, scorer: ArrayScorer, plies: list[int], selection: Selection, seed: int, largest_take: int
    ) -> None:
        geometry = scorer.geometry
        self._geometry, self._plies, self._selection, self._scorer = geometry, np.array(plies), selection, scorer
        self._random = np.random.default_rng(seed)
        shape = len(selection.groups), len(plies)
        self.taken: Counts = np.zeros(shape, np.int64)
        self.run_out: str | None = None
        """The group for want of which a `take` fell short."""
        self._most_held = largest_take // len(selection.groups) + 1
        self._held, self._places = no_games(geometry), np.empty(0, np.int64)  # a place is an index into a flat table
        self._keys: Bitboards = np.zeros(1, geometry.dtype)  # of all that is held or taken, sorted, after a 0
        self._turns = self._random.random(shape).argsort()  # in which order plies get what does not divide evenly
        self._played: Counts = np.zeros(len(plies), np.int64)
        self._games_a_find = np.ones(shape)
        self._fruitless = np.where(np.transpose([selection.possible(geometry, ply) for ply in plies]), 0, PATIENCE)

    def take(self, count: int) -> Games:
        """So many more positions, shuffled. If a group runs out, fewer: as many as keep the groups equal."""
        groups = len(self.taken)
        totals = (self.taken.sum() + count + np.arange(groups)) // groups
        while True:
            held = self._tally(self._places)
            room = np.where(self._fruitless < PATIENCE, count, held)
            reachable = (self.taken + room).sum(axis=1)
            if (short := reachable < totals).any():
                scarcest = int(np.where(short, reachable, totals.max()).argmin())
                self.run_out, totals = self._selection.groups[scarcest], totals.clip(max=reachable[scarcest])
            shares = np.array([_level_up(*own) for own in zip(totals, self.taken, room, self._turns, strict=True)])
            if (shares <= held).all():
                break
            self._restock((shares - held).clip(min=0))
        chosen = _first_at_each_place(self._places, shares)
        games = self._held[chosen]
        self._held, self._places = self._held[~chosen], self._places[~chosen]
        self.taken += shares
        return games[self._random.permutation(len(games))]

    def _restock(self, lacking: Counts) -> None:
        """Plays about as many games at each ply as should give what is lacking there."""
        likely = np.ceil((lacking + np.sqrt(lacking)) * self._games_a_find).max(axis=0).astype(np.int64)
        most = np.maximum(2 * lacking.sum(axis=0), _GROWTH * self._played)
        counts = np.minimum(likely, most).clip(max=_MOST_GAMES_AT_ONCE)
        games, places = self._find(counts)
        found = self._tally(places)
        self._played += counts
        self._fruitless = np.where(found > 0, 0, self._fruitless + counts)
        self._games_a_find = np.where(counts > 0, counts / np.maximum(found, 0.5), self._games_a_find)

        kept = _first_at_each_place(places, self._most_held - self._tally(self._places))
        keys = np.sort(self._keys_of(games[kept]))
        self._keys = np.insert(self._keys, self._keys.searchsorted(keys), keys)
        self._held = np.concatenate([self._held, games[kept]])
        self._places = np.concatenate([self._places, places[kept]])

    def _find(self, counts: Counts) -> tuple[Games, Counts]:
        """Plays so many games to each ply. Gives those that end in a new and wanted position, and their places."""
        games = play_games(self._geometry, self._plies.repeat(counts), self._random, self._selection.after_blunder)
        keys, firsts = np.unique(self._keys_of(games), return_index=True)
        is_new = self._keys[self._keys.searchsorted(keys, side="right") - 1] != keys
        games = games[np.sort(firsts[is_new])]
        groups = self._selection.sort(games, self._scorer)
        places = groups * len(self._plies) + self._plies.searchsorted(games["ply"])
        return games[groups != UNWANTED], places[groups != UNWANTED]

    def _keys_of(self, games: Games) -> Bitboards:
        return bitboard.key(self._geometry, games["mover"], games["discs"])

    def _tally(self, places: Counts) -> Counts:
        return np.bincount(places, minlength=self.taken.size).reshape(self.taken.shape)


def _level_up(total: int, taken: Counts, room: Counts, turns: Counts) -> Counts:
    """What to add at each ply, within its `room`, so that there are `total` in all, as evenly spread as can be."""

    def up_to(level: int) -> Counts:
        return (level - taken).clip(0, room)

    missing = total - taken.sum()
    level = bisect_left(range(total + 1), missing, key=lambda level: up_to(level).sum())
    shares = up_to(level - 1)
    with_room = turns[(up_to(level) > shares)[turns]]
    shares[with_room[: missing - shares.sum()]] += 1
    return shares


def _first_at_each_place(places: Counts, counts: Counts) -> NDArray[np.bool_]:
    """Marks the earliest entries of each place, as many as the table `counts` has there."""
    order = places.argsort(kind="stable")
    earlier = np.empty_like(places)
    earlier[order] = np.arange(len(places)) - places[order].searchsorted(places[order])
    return earlier < counts.ravel()[places]
