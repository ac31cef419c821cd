"""Pascal Pons's `7x6.book`: a hash table without probing, which stores only the low bytes of each key."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c4book.book import Values
from c4book.exports.formats import Selection, Written
from c4book.exports.spelling import Spelling
from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.scores import win_now

# The table sizes that the solver loads: for each L, the first prime above 2^L.
SIZES = {21: 2097169, 22: 4194319, 23: 8388617, 24: 16777259, 25: 33554467, 26: 67108879, 27: 134217757}
_KEY_BYTES = (1, 2, 4)
_CHUNK = 1 << 20
_spell = Spelling(3, mover="1", opponent="2")


def pons_keys(boards: Bitboards) -> Bitboards:
    return np.minimum(_spell(boards), _spell(bitboard.mirror(STANDARD, boards))) // 3


def write(selection: Selection, path: Path) -> Written:
    depth = selection.plies[-1]
    log_size, dropped, roomy = _best_size(selection)
    size, width = SIZES[log_size], _key_bytes(SIZES[log_size], depth)
    # A slot and the quotient by the size give the key. An entry is ply, inverted quotient and value, from the high bits
    # down, so that in a collision the greater entry is the deeper position, or else the smaller key.
    mask = 256**width - 1
    table = np.zeros(size, np.int64 if width > 2 else np.int32)
    for ply, keys, scores, needed in _entries(selection, "export"):
        quotients, slots = np.divmod(keys[needed | roomy], size)
        values = scores[needed | roomy] + STANDARD.max_score + 1
        np.maximum.at(table, slots, (((ply << 8 * width | (mask - quotients)) << 8) | values).astype(table.dtype))
    with path.open("wb") as file:
        file.write(bytes([STANDARD.width, STANDARD.height, depth, width, 1, log_size]))
        for start in range(0, size, _CHUNK):
            entries = table[start : start + _CHUNK]
            slots, stored = np.flatnonzero(entries), np.zeros(len(entries), f"<u{width}")
            quotients = mask - (entries[slots].astype(np.int64) >> 8 & mask)
            stored[slots] = (quotients * size + start + slots) & mask
            file.write(stored.data)
        file.write(table.astype(np.uint8).data)
    return Written(int(np.count_nonzero(table)), dropped)


def _entries(selection: Selection, stage: str) -> Iterator[tuple[int, Bitboards, Values, NDArray[np.bool_]]]:
    """The solver needs no position whose mover wins at once or loses to the next disc: it never looks one up."""
    for ply, keys, scores in selection.batches(stage):
        yield ply, pons_keys(keys), scores, (scores != win_now(STANDARD, ply)) & (scores != -win_now(STANDARD, ply + 1))


def _key_bytes(size: int, depth: int) -> int:
    """The fewest stored bytes that, together with the slot, tell all keys apart; 0 if the table is too small."""
    return next((width for width in _KEY_BYTES if size * 256**width >= 3 ** (depth + STANDARD.width - 1)), 0)


def _best_size(selection: Selection) -> tuple[int, int, bool]:
    """The smallest L that loses fewest needed positions, how many it loses, and whether all others fit as well."""
    taken = {log: np.zeros(size, np.uint8) for log, size in SIZES.items() if _key_bytes(size, selection.plies[-1])}
    positions = wanted = 0
    for _, keys, _, needed in _entries(selection, "fit table"):
        positions, wanted = positions + len(keys), wanted + int(needed.sum())
        for marks in taken.values():
            np.maximum.at(marks, keys % len(marks), 1 + needed.view(np.uint8))
    lost = {log: wanted - int(np.count_nonzero(marks == 2)) for log, marks in taken.items()}
    best = min(lost, key=lost.__getitem__)
    return best, lost[best], int(np.count_nonzero(taken[best])) == positions
