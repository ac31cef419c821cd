"""What the readers of other programs' books share: files of fixed-size records, and the test for a possible board."""

import gzip
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c4book.datafiles.kinds import is_gzipped
from c4book.exports.formats import ForeignFileError
from c4solver import bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.scores import win_now
from c4solver.sizes import format_size

_BATCH = 1 << 16


def read_file(path: Path, largest: int) -> bytes:
    """A file's content, unpacked if its name ends in .gz."""
    try:
        too_large = path.stat().st_size > largest
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as file:
            data = b"" if too_large else file.read(largest + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ForeignFileError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if too_large or len(data) > largest:
        raise ForeignFileError(f"{path} is larger than {format_size(largest)}, the most that this format can import")
    if not data:
        raise ForeignFileError(f"{path} is empty")
    return data


def plies_of(boards: Bitboards) -> Bitboards:
    return np.bitwise_count(bitboard.decode(STANDARD, boards)[1]).astype(np.int64)


def unfinished(boards: Bitboards) -> NDArray[np.bool_]:
    """Which numbers encode a board on which the sides have taken turns and the game goes on."""
    mover, discs = bitboard.decode(STANDARD, boards)
    return np.asarray(
        (bitboard.encode(STANDARD, mover, discs) == boards)
        & (np.bitwise_count(mover) == np.bitwise_count(discs) // 2)
        & ((bitboard.fours(STANDARD, mover) | bitboard.fours(STANDARD, mover ^ discs)) == 0)
        & (discs != STANDARD.all_cells)
    )


def possible(boards: Bitboards, scores: NDArray[np.signedinteger]) -> NDArray[np.bool_]:
    """Which of these are unfinished boards with a score that such a board can have."""
    valid = (scores >= -STANDARD.max_score) & (scores <= STANDARD.max_score)
    for start in range(0, len(boards), _BATCH):
        part = slice(start, start + _BATCH)
        plies = plies_of(boards[part])
        valid[part] &= (
            unfinished(boards[part])
            & (scores[part] <= win_now(STANDARD, plies))
            & (scores[part] >= -win_now(STANDARD, plies + 1))
        )
    return valid


def require(valid: NDArray[np.bool_], path: Path, kind: str) -> None:
    if not valid.all():
        raise ForeignFileError(f"{path} is not {kind}: record {valid.argmin() + 1:,} holds no position and value")
