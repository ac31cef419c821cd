"""Random games that last, played side by side.

Each move is drawn evenly from those that do not let the opponent make four at once. A player who has no such move
takes a few back, so that games reach the last plies of large boards too.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard
from c4solver.backing_up import cells_by_column
from c4solver.geometry import Geometry

Games: TypeAlias = NDArray[np.void]
"""A record for each game: its `moves` as bytes, and the `ply`, `mover` and `discs` at which it stands."""

_SIDE_BY_SIDE = 1 << 13
_TRIES_A_MOVE = 4


def no_games(geometry: Geometry) -> Games:
    fields = [("moves", f"S{geometry.cell_count}"), ("ply", np.uint8)]
    return np.empty(0, [*fields, ("mover", geometry.dtype), ("discs", geometry.dtype)])


def play_games(geometry: Geometry, plies: NDArray[np.int64], random: np.random.Generator, blunder: bool) -> Games:
    """A game to each of these plies, but for those that keep getting stuck.

    With `blunder` the last move allows a win in one. Without, no position on the way has one.
    """
    parts = np.split(plies, range(_SIDE_BY_SIDE, len(plies), _SIDE_BY_SIDE))
    return np.concatenate([_play(geometry, part, random, blunder) for part in parts])


def spell(geometry: Geometry, columns: NDArray[np.intp]) -> NDArray[np.uint8]:
    """The character of each column, where these count from 0."""
    return np.frombuffer(geometry.symbols.encode(), np.uint8)[columns]


def _play(geometry: Geometry, ends: NDArray[np.int64], random: np.random.Generator, blunder: bool) -> Games:
    count, longest = len(ends), int(ends.max())
    # Every ply of every game is kept, so a move is taken back by lowering the game's entry in `plies`.
    movers, boards = np.zeros((2, longest + 1, count), geometry.dtype)
    moves, plies = np.zeros((count, geometry.cell_count), np.uint8), np.zeros(count, np.int64)
    for _ in range(_TRIES_A_MOVE * longest):
        if not len(going := np.flatnonzero(plies < ends)):
            break
        ply = plies[going]
        discs = boards[ply, going]
        opponent = movers[ply, going] ^ discs
        allowed = bitboard.choices(geometry, opponent, discs)
        if blunder:
            allowed = np.where(ply + 1 == ends[going], bitboard.playable(geometry, discs) ^ allowed, allowed)
        landings = cells_by_column(geometry, allowed)
        column = np.where(landings != 0, random.random(landings.shape), -1).argmax(axis=1)
        moves[going, ply] = spell(geometry, column)
        movers[ply + 1, going], boards[ply + 1, going] = opponent, discs | landings[np.arange(len(going)), column]
        plies[going] += 1
        stuck = allowed == 0
        plies[going[stuck]] = np.maximum(ply[stuck] - random.geometric(1 / 3, stuck.sum()), 0)

    arrived = np.flatnonzero(plies == ends)
    games = np.empty(len(arrived), no_games(geometry).dtype)
    games["moves"], games["ply"] = moves[arrived].view(games["moves"].dtype)[:, 0], ends[arrived]
    games["mover"], games["discs"] = movers[ends[arrived], arrived], boards[ends[arrived], arrived]
    return games
