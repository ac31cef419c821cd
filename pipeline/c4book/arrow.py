"""Between a book's numbers and the Arrow columns that people read."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from c4book.book import ABSENT, Values
from c4solver import Outcome, Position, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD

# Not an Arrow array: making the first one imports pandas, if that is installed.
OUTCOMES = [Outcome.of(sign).value for sign in (-1, 0, 1)]
# By character, the bottom cell of its column. Any other character sets a cell off the board.
_BOTTOM_CELLS = np.full(256, STANDARD.cell(1, STANDARD.height + 1))
_BOTTOM_CELLS[[ord(str(column)) for column in STANDARD.columns]] = [
    STANDARD.cell(column, 1) for column in STANDARD.columns
]


def scores(values: Values, exact: bool = True) -> pa.Array:
    """Null where a value is absent, or not exact."""
    return pa.array(values, mask=values == ABSENT) if exact else pa.nulls(len(values), pa.int8())


def outcomes(values: Values) -> pa.Array:
    return pa.array(OUTCOMES).take(pa.array(np.sign(values) + 1, mask=values == ABSENT))


def move_strings(root: str, orders: NDArray[np.uint8]) -> pa.Array:
    """For each row of columns, the moves `root` and then those."""
    digits = np.hstack([np.tile(np.frombuffer(root.encode(), np.uint8), (len(orders), 1)), orders + ord("0")])
    ends = np.arange(len(orders) + 1, dtype=np.int32) * digits.shape[1]
    return pa.StringArray.from_buffers(len(orders), pa.py_buffer(ends), pa.py_buffer(digits.tobytes()))


def replay(moves: pa.ChunkedArray) -> tuple[Bitboards, Bitboards]:
    """The `mover` and `discs` after each string, as from `Position.from_moves`, whose errors it raises."""
    strings = moves.cast(pa.large_string()).combine_chunks()
    _, offsets, characters = strings.buffers()
    ends = np.frombuffer(offsets, np.int64)[strings.offset :][: len(strings) + 1]
    text, lengths = np.frombuffer(characters or b"", np.uint8), np.diff(ends)
    mover, discs = np.zeros((2, len(strings)), np.int64)
    for number in range(min(lengths.max(initial=0), STANDARD.cell_count + 1)):
        playing = number < lengths
        mover ^= discs * playing
        discs |= (discs + _BOTTOM_CELLS[text.take(ends[:-1] + number, mode="clip")]) * playing
    # Only a string that ends the game, or breaks a rule, needs a closer look.
    for row in np.flatnonzero(
        (discs & ~STANDARD.all_cells) | bitboard.fours(STANDARD, mover) | bitboard.fours(STANDARD, mover ^ discs)
    ):
        Position.from_moves(strings[row].as_py())
    return mover, discs
