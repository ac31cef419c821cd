"""Between a book's numbers and the Arrow columns that people read."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from c4solver import Outcome, Position, bitboard
from c4solver.backing_up import ABSENT, Values
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry

# Not an Arrow array: making the first one imports pandas, if that is installed.
OUTCOMES = [Outcome.of(sign).value for sign in (-1, 0, 1)]


def scores(values: Values, exact: bool = True) -> pa.Array:
    """Null where a value is absent, or not exact."""
    return pa.array(values, mask=values == ABSENT) if exact else pa.nulls(len(values), pa.int8())


def outcomes(values: Values) -> pa.Array:
    return pa.array(OUTCOMES).take(pa.array(np.sign(values) + 1, mask=values == ABSENT))


def key_type(geometry: Geometry) -> pa.DataType:
    """A key too wide for int64 is big-endian bytes, which every tool keeps whole, and sorts as the numbers sort."""
    return pa.int64() if geometry.dtype is np.int64 else pa.binary((geometry.key_bits + 7) // 8)


def keys(geometry: Geometry, numbers: Bitboards) -> pa.Array:
    kind = key_type(geometry)
    return pa.array(numbers if kind == pa.int64() else [key.to_bytes(kind.byte_width) for key in numbers], kind)


def keys_of(geometry: Geometry, column: pa.Array | pa.ChunkedArray) -> Bitboards:
    """The numbers in a column of keys that has no nulls."""
    if geometry.dtype is np.int64:
        return np.asarray(column, np.int64)
    return np.fromiter(map(int.from_bytes, column.to_numpy(zero_copy_only=False)), object, len(column))


def move_strings(geometry: Geometry, root: str, orders: NDArray[np.uint8]) -> pa.Array:
    """For each row of columns, the moves `root` and then those."""
    before_first = ord(geometry.symbols[0]) - 1
    text = np.hstack([np.tile(np.frombuffer(root.encode(), np.uint8), (len(orders), 1)), orders + before_first])
    return strings(text)


def strings(text: NDArray[np.uint8]) -> pa.Array:
    """A string for each row of ASCII characters."""
    ends = np.arange(len(text) + 1, dtype=np.int32) * text.shape[1]
    return pa.StringArray.from_buffers(len(text), pa.py_buffer(ends), pa.py_buffer(text.tobytes()))


def replay(geometry: Geometry, moves: pa.ChunkedArray) -> tuple[Bitboards, Bitboards]:
    """The `mover` and `discs` after each string, as from `Position.from_moves`, whose errors it raises."""
    # By character, the bottom cell of its column. Any other character sets a cell off the board.
    bottom_cells = np.full(256, geometry.cell(1, geometry.height + 1), geometry.dtype)
    bottom_cells[list(geometry.symbols.encode())] = [geometry.cell(column, 1) for column in geometry.columns]
    strings = moves.cast(pa.large_string()).combine_chunks()
    _, offsets, characters = strings.buffers()
    ends = np.frombuffer(offsets, np.int64)[strings.offset :][: len(strings) + 1]
    text, lengths = np.frombuffer(characters or b"", np.uint8), np.diff(ends)
    mover, discs = np.zeros((2, len(strings)), geometry.dtype)
    for number in range(min(lengths.max(initial=0), geometry.cell_count + 1)):
        playing = number < lengths
        mover ^= discs * playing
        discs |= (discs + bottom_cells[text.take(ends[:-1] + number, mode="clip")]) * playing
    # Only a string that ends the game, or breaks a rule, needs a closer look.
    fours = bitboard.fours(geometry, mover) | bitboard.fours(geometry, mover ^ discs)
    for row in np.flatnonzero((discs & ~geometry.all_cells) | fours):
        Position.from_moves(strings[row].as_py(), geometry)
    return mover, discs
