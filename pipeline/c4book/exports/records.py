"""What the readers of other programs' books share: files of fixed-size records, and the test for a possible board."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c4book.exports.formats import ForeignFileError
from c4solver import bitboard
from c4solver.bitboard import Boards
from c4solver.geometry import BOARD
from c4solver.scores import MAX_SCORE, win_now
from c4solver.sizes import format_size

LARGEST_FILE = 1 << 30


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > LARGEST_FILE
            data = b"" if too_large else file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise ForeignFileError(f"cannot read {path}: {error.strerror}") from None
    if too_large or len(data) > LARGEST_FILE:
        raise ForeignFileError(f"{path} is larger than {format_size(LARGEST_FILE)}, the most that can be imported")
    if not data:
        raise ForeignFileError(f"{path} is empty")
    return data


def plies_of(boards: Boards) -> Boards:
    return np.bitwise_count(bitboard.decode(boards)[1]).astype(np.int64)


def unfinished(boards: Boards) -> NDArray[np.bool_]:
    """Which numbers encode a board on which the sides have taken turns and the game goes on."""
    mover, discs = bitboard.decode(boards)
    return np.asarray(
        (bitboard.encode(mover, discs) == boards)
        & (np.bitwise_count(mover) == np.bitwise_count(discs) // 2)
        & ((bitboard.fours(mover) | bitboard.fours(mover ^ discs)) == 0)
        & (discs != BOARD)
    )


def possible(boards: Boards, scores: Boards) -> NDArray[np.bool_]:
    """Which of these are unfinished boards with a score that such a board can have."""
    plies = plies_of(boards)
    return (
        unfinished(boards) & (scores <= win_now(plies)) & (-scores <= win_now(plies + 1)) & (abs(scores) <= MAX_SCORE)
    )


def require(valid: NDArray[np.bool_], path: Path, kind: str) -> None:
    if not valid.all():
        raise ForeignFileError(f"{path} is not {kind}: record {valid.argmin() + 1:,} holds no position and value")
