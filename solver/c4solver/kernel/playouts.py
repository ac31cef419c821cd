"""Plays a chart against every reply.

A *chart* ranks each empty cell from 0 to 9. The *prover*, who follows it, makes four if that can be done. Otherwise,
of the moves that do not lose at once, the prover takes one that makes a double threat, or else the one of the highest
rank, and of those the leftmost. A chart needs no argument: it is trusted only once it has been played out.
"""

from typing import NamedTuple

from c4solver.bitboard import choices, encode, playable, threats
from c4solver.geometry import Geometry
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.intrinsics import Pointer, count, load_words, lowest_bit, nonzero_lanes, scatter, store_words
from c4solver.kernel.rules import column_of, lowest
from c4solver.kernel.search import column_lanes

RANKS = 10
MOST_POSITIONS = 50_000  # A checker must play them all again, in plain Python.
SEEN_SLOTS = 1 << 16


class Playout(NamedTuple):
    geometry: Geometry
    least_score: int  # that the prover must reach: 1 to win, 0 not to lose
    ranks: Pointer  # the chart, by the cell's bit
    seen: Pointer  # two bitboards a slot: a position where the chart holds, and the round that showed it
    round: Pointer  # how many playouts there have been
    positions: Pointer  # in this one
    game: Pointer  # the last one that beat the chart: for each ply, the cell's bit
    game_end: Pointer  # how many discs it has


@inline
def holds(playout: Playout, prover: int, discs: int, replies: int) -> bool:
    """Whether the chart holds after each of these moves of the opponent's, who cannot make four with any."""
    playout.round[0] += 1
    playout.positions[0] = 0
    return _holds_against(playout, prover, discs, replies)


@inline
def is_too_large(playout: Playout) -> bool:
    """Whether the playout was given up. Then no game beat the chart."""
    return bool(playout.positions[0] > MOST_POSITIONS)


@inline
def highest(ranks: Pointer, moves: int) -> int:
    """The bit of the move that the ranks choose."""
    best = lowest_bit(moves)
    while moves:
        bit = lowest_bit(moves)
        moves &= moves - 1
        if ranks[bit] > ranks[best]:
            best = bit
    return int(best)


@subroutine
def _holds_against(playout: Playout, prover: int, discs: int, replies: int) -> bool:
    geometry, ply = playout.geometry, int(count(discs))
    playout.positions[0] += 1
    if is_too_large(playout):
        return False
    # A chart that was mended in one cell is most likely to be beaten by a game like the last.
    likely = column_of(geometry, geometry.first_cell << playout.game[ply])
    while replies:
        reply = lowest((replies & likely) or replies)
        replies ^= reply
        after = discs | reply
        moves = choices(geometry, after ^ prover, after)
        if not moves:
            held = after == geometry.all_cells and playout.least_score == 0
            playout.game_end[0] = ply + 1
        elif ply + 2 == geometry.cell_count:
            held = playout.least_score == 0
            playout.game_end[0] = ply + 1
        elif _has_double_threat(geometry, prover, after, moves):
            held = True
        else:
            bit = highest(playout.ranks, moves)
            stones, board = prover | (geometry.first_cell << bit), after | (geometry.first_cell << bit)
            code, stamp = encode(geometry, stones, board), geometry.no_cells + playout.round[0]
            slot = 2 * scatter(code, SEEN_SLOTS)
            if load_words(playout.seen, slot, code) == code and load_words(playout.seen, slot + 1, code) == stamp:
                continue
            # Any other reply lets the prover make four.
            held = _holds_against(playout, stones, board, choices(geometry, stones, board))
            if held:
                store_words(playout.seen, slot, code)
                store_words(playout.seen, slot + 1, stamp)
            else:
                playout.game[ply + 1] = bit
        if not held:
            playout.game[ply] = lowest_bit(reply)
            return False
    return True


@inline
def _has_double_threat(geometry: Geometry, prover: int, discs: int, moves: int) -> bool:
    """Whether a move makes two threats that the opponent cannot both stop: both playable, or one on the other."""
    move = moves & column_lanes(geometry)
    made = threats(geometry, prover | move, discs | move)
    at_once = made & playable(geometry, discs | move)
    return bool(nonzero_lanes(move) & nonzero_lanes(at_once & ((at_once - 1) | (made >> 1))))
