"""Pascal Pons's `.book`: a hash table without probing, which stores only the low bytes of each key."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c4book.book import Values
from c4book.exports.formats import Excerpt, Exported
from c4book.exports.spelling import Spelling
from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.scores import win_now

# The table sizes that the solver loads: for each L, the first prime above 2^L.
SIZES = {21: 2097169, 22: 4194319, 23: 8388617, 24: 16777259, 25: 33554467, 26: 67108879, 27: 134217757}
_KEY_BYTES = (1, 2, 4)
_CHUNK = 1 << 20


def pons_keys(geometry: Geometry, boards: Bitboards) -> Bitboards:
    spell = _spelling(geometry)
    return np.minimum(spell(boards), spell(bitboard.mirror(geometry, boards))) // 3


def write(excerpt: Excerpt, path: Path) -> Exported:
    geometry, depth = excerpt.book.geometry, excerpt.plies[-1]
    # The solver's MIN_SCORE is stored as 1. On an odd number of cells, a loss to the fourth disc is 0, or no entry.
    lowest_score = 3 - geometry.cell_count // 2
    log_size, dropped, roomy = _best_size(excerpt)
    size, width = SIZES[log_size], _key_bytes(SIZES[log_size], excerpt)
    # A slot and the quotient by the size give the key. An entry is ply, inverted quotient and value, from the high bits
    # down, so that in a collision the greater entry is the deeper position, or else the smaller key.
    mask = 256**width - 1
    table = np.zeros(size, np.int64 if width > 2 else np.int32)
    for ply, keys, scores, needed in _entries(excerpt, "export"):
        quotients, slots = np.divmod(keys[needed | roomy], size)
        values = scores[needed | roomy] - lowest_score + 1
        np.maximum.at(table, slots, (((ply << 8 * width | (mask - quotients)) << 8) | values).astype(table.dtype))
    with path.open("wb") as file:
        file.write(bytes([geometry.width, geometry.height, depth, width, 1, log_size]))
        for start in range(0, size, _CHUNK):
            entries = table[start : start + _CHUNK]
            slots, stored = np.flatnonzero(entries), np.zeros(len(entries), f"<u{width}")
            quotients = mask - (entries[slots].astype(np.int64) >> 8 & mask)
            stored[slots] = (quotients * size + start + slots) & mask
            file.write(stored.data)
        file.write(table.astype(np.uint8).data)
    return Exported(int(np.count_nonzero(table.astype(np.uint8))), dropped)


@cache
def _spelling(geometry: Geometry) -> Spelling:
    return Spelling(geometry, 3, mover="1", opponent="2")


def _entries(excerpt: Excerpt, stage: str) -> Iterator[tuple[int, Bitboards, Values, NDArray[np.bool_]]]:
    """The solver needs no position whose mover wins at once or loses to the next disc: it never looks one up."""
    geometry = excerpt.book.geometry
    for ply, keys, scores in excerpt.batches(stage):
        needed = (scores != win_now(geometry, ply)) & (scores != -win_now(geometry, ply + 1))
        yield ply, pons_keys(geometry, keys), scores, needed


def _key_bytes(size: int, excerpt: Excerpt) -> int:
    """The fewest stored bytes that, together with the slot, tell all keys apart; 0 if the table is too small."""
    digits = excerpt.plies[-1] + excerpt.book.geometry.width - 1
    return next((width for width in _KEY_BYTES if size * 256**width >= 3**digits), 0)


def _best_size(excerpt: Excerpt) -> tuple[int, int, bool]:
    """The smallest L that loses fewest needed positions, how many it loses, and whether all others fit as well."""
    taken = {log: np.zeros(size, np.uint8) for log, size in SIZES.items() if _key_bytes(size, excerpt)}
    positions = wanted = 0
    for _, keys, _, needed in _entries(excerpt, "fit table"):
        positions, wanted = positions + len(keys), wanted + int(needed.sum())
        for marks in taken.values():
            np.maximum.at(marks, keys % len(marks), 1 + needed.view(np.uint8))
    lost = {log: wanted - int(np.count_nonzero(marks == 2)) for log, marks in taken.items()}
    best = min(lost, key=lost.__getitem__)
    return best, lost[best], int(np.count_nonzero(taken[best])) == positions
