"""The layout of a book file. Numbers are little-endian.

bytes  0-5   "C4BOOK"
       6-7   format version
       8-11  board width, board height, depth, 1 if the values are exact scores
      12-55  the root's moves, padded with zero bytes
      56-63  number of slots
then         a signed byte for each slot: the score, its sign if not exact, or ABSENT
last 4       CRC-32 of all bytes before it

That is format 1. Format 2 is only for roots that do not fit it: it gives them 116 bytes, which holds any root.
"""

import struct
import zlib
from dataclasses import dataclass

from c4book.book.index import BoardIndex
from c4solver import IllegalMoveError, InputError, Position, ZeroBasedError
from c4solver.geometry import STANDARD, Geometry
from c4solver.notation.moves import empty_setup, play_moves

MAGIC = b"C4BOOK"
CHECKSUM = struct.Struct("<I")

_START = struct.Struct("<6sH")
_ROOT_BYTES = {1: 44, 2: 116}
_HEADS = {version: struct.Struct(f"{_START.format}BBB?{size}sQ") for version, size in _ROOT_BYTES.items()}


class BookError(InputError):
    """A file is no book, or not one that can be trusted."""


class DamagedBookError(BookError):
    """A book has been cut short or changed."""


@dataclass(frozen=True, slots=True)
class Header:
    """What a book holds: every unfinished position with up to `depth` discs that follows the moves `root`."""

    depth: int
    exact: bool
    root: str = ""
    geometry: Geometry = STANDARD

    @property
    def position(self) -> Position:
        """The root."""
        return Position.from_moves(self.root, self.geometry)

    @property
    def version(self) -> int:
        """The oldest format that can hold it."""
        return min(version for version, size in _ROOT_BYTES.items() if len(self.root) <= size)

    @property
    def size(self) -> int:
        """How many bytes come before the values."""
        return _HEADS[self.version].size

    def index(self) -> BoardIndex:
        return BoardIndex(self.position, self.depth)


def read_root(text: str, geometry: Geometry) -> str:
    """Moves in any spelling, such as "4, 4" or "dd", as a header spells them."""
    try:
        return play_moves(empty_setup(geometry), text).played or ""
    except ZeroBasedError as error:  # No setting makes a root count from 0, so none is advised.
        raise IllegalMoveError(error.moves, error.number, error.reason) from None


def seal(data: memoryview, header: Header) -> None:
    """Fills in the header and the checksum around a book's values."""
    end, geometry = len(data) - CHECKSUM.size, header.geometry
    fields = geometry.width, geometry.height, header.depth, header.exact, header.root.encode(), end - header.size
    _HEADS[header.version].pack_into(data, 0, MAGIC, header.version, *fields)
    CHECKSUM.pack_into(data, end, zlib.crc32(data[:end]))


def unseal(data: memoryview, name: str) -> tuple[Header, BoardIndex, memoryview]:
    """The header, index and values of a book, once its version, size and checksum are found right."""
    head = _head_of(data, name)
    _, _, width, height, depth, exact, root, slots = head.unpack_from(data)
    size = head.size + slots + CHECKSUM.size
    if len(data) != size:
        fault = "truncated" if len(data) < size else "damaged"
        raise DamagedBookError(f"{name} is {fault}: it has {len(data):,} bytes, not {size:,}")
    if CHECKSUM.unpack_from(data, head.size + slots) != (zlib.crc32(data[: -CHECKSUM.size]),):
        raise DamagedBookError(f"{name} is damaged: its checksum is wrong")
    try:
        header = Header(depth, exact, root.rstrip(b"\0").decode("latin-1"), Geometry.of(f"{width}x{height}"))
        index = header.index()
    except InputError as error:
        raise DamagedBookError(f"{name} is damaged: {error}") from None
    if index.size != slots:
        raise DamagedBookError(f"{name} is damaged: it has {slots:,} slots, but its header calls for {index.size:,}")
    return header, index, data[head.size : -CHECKSUM.size].cast("b")


def _head_of(data: memoryview, name: str) -> struct.Struct:
    if data[: len(MAGIC)] != MAGIC:
        raise BookError(f"{name} is not a c4book book: `c4book build` writes one as book.c4b")
    if len(data) >= _START.size:
        _, version = _START.unpack_from(data)
        if version not in _HEADS:
            raise BookError(f"{name} has book format {version}, but this c4book reads up to {max(_HEADS)}: upgrade it")
        if len(data) >= _HEADS[version].size:
            return _HEADS[version]
    raise DamagedBookError(f"{name} is truncated: it ends within its header")
