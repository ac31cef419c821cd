"""BitBully's three `.dat` books: sorted big-endian records of one ply, in which a missing position is a win."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c4book.book import Values
from c4book.exports.formats import Excerpt, Exported, ExportError, ForeignFileError, Records
from c4book.exports.records import plies_of, possible, read_file, require
from c4book.exports.spelling import Spelling
from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.scores import win_now

_LARGEST_FILE = 1 << 26
_WIN_BASE, _LOSS_BASE = 69, -68  # a distance byte is one of these plus twice the score
_FLAGS = 3  # the two low bits of a key, which are 0 for a draw and 1 for a loss
_spell = Spelling(STANDARD, 2, mover="10", opponent="11")


@dataclass(frozen=True)
class BitBullyBook:
    ply: int
    distances: bool
    positions: int
    """How many positions a whole book lists."""
    padding: int = 0
    """Mirrored duplicates, which give the file the size by which BitBully knows its type."""

    @property
    def key_bytes(self) -> int:
        return (2 * self.ply + STANDARD.width + 1) // 8

    def write(self, excerpt: Excerpt, path: Path) -> Exported:
        batches = []
        for _, keys, values in excerpt.batches():
            listed = values < (win_now(STANDARD, self.ply) if self.distances else 1)
            batches.append((keys[listed], values[listed]))
        count = sum(len(keys) for keys, _ in batches)
        if count != self.positions:
            raise ExportError(
                f"BitBully's book has {self.positions:,} positions, and this book gives {count:,}: "
                "run `c4book check` on it"
            )
        records = self.encode(np.concatenate([keys for keys, _ in batches]), np.concatenate([v for _, v in batches]))
        path.write_bytes(records.data)
        return Exported(len(records))

    def encode(self, boards: Bitboards, values: Values) -> NDArray[np.uint8]:
        """The sorted records, a row of bytes each. Of a board's two orientations, the one that sorts first is kept."""
        # BitBully compares keys as signed 32-bit numbers.
        own, mirrored = ((_spell(side) << 1).astype(np.int32) for side in (boards, bitboard.mirror(STANDARD, boards)))
        spare = np.maximum(own, mirrored)
        padding = np.flatnonzero(own != mirrored)
        padding = padding[np.argsort(spare[padding])[: self.padding]] if self.padding else padding[:0]
        keys = np.concatenate([np.minimum(own, mirrored), spare[padding]])
        order = np.argsort(keys)
        keys, values = keys[order], np.concatenate([values, values[padding]])[order]
        if not self.distances:
            keys |= values < 0
        records = keys.astype(">i4").view(np.uint8).reshape(-1, 4)[:, -self.key_bytes :]
        if not self.distances:
            return np.ascontiguousarray(records)
        distances = 2 * values + np.select([values > 0, values < 0], [_WIN_BASE, _LOSS_BASE])
        return np.column_stack([records, distances.astype(np.uint8)])

    def read(self, path: Path) -> Records:
        data, width = np.frombuffer(read_file(path, _LARGEST_FILE), np.uint8), self.key_bytes
        kind = f"BitBully's {self.ply}-ply book"
        if self.distances:
            width, kind = width + 1, f"{kind} with distances"
        if len(data) % width:
            raise ForeignFileError(f"{path} is not {kind}: its {len(data):,} bytes are no multiple of {width}")
        records = data.reshape(-1, width)
        keys = np.zeros(len(records), np.int64)
        for byte in records.T[: self.key_bytes]:
            keys = keys << 8 | byte
        boards, flags = self._boards(keys), keys & _FLAGS
        if self.distances:
            distances = records[:, -1].view(np.int8).astype(np.int64)
            values, odd = np.divmod(distances - np.select([distances > 0, distances < 0], [_WIN_BASE, _LOSS_BASE]), 2)
            valid = (flags == 0) & (odd == 0) & (np.sign(values) == np.sign(distances))
        else:
            values, valid = -flags, flags <= 1
        valid &= (_spell(boards) << 1 == keys - flags) & (plies_of(boards) == self.ply)
        require(valid & possible(boards, values), path, kind)
        return Records(boards, values.astype(np.int8))

    def _boards(self, keys: Bitboards) -> Bitboards:
        """Reads keys from the left: two bits for a disc, or one for the top of a column."""
        boards, cell = np.zeros_like(keys), np.zeros(len(keys), np.uint8)
        rest = (keys << (32 - 8 * self.key_bytes)).astype(np.uint32)
        for _ in range(self.ply + STANDARD.width):
            word = (rest >> 30).astype(np.uint8)
            is_disc = word >> 1
            boards |= (word != 0b11).astype(np.int64) << cell
            cell = np.where(is_disc, cell + 1, (cell // STANDARD.stride + 1) * STANDARD.stride)
            rest <<= 1 + is_disc
        return boards


EIGHT = BitBullyBook(8, distances=False, positions=28_922, padding=5_593)
TWELVE = BitBullyBook(12, distances=False, positions=1_735_945)
DISTANCES = BitBullyBook(12, distances=True, positions=4_200_899)
