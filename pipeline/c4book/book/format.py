"""The layout of a book file. Numbers are little-endian.

bytes  0-5   "C4BOOK"
       6-7   format version
       8-11  board width, board height, depth, 1 if the values are exact scores
      12-55  the root's moves, padded with zero bytes
      56-63  number of slots
then         a signed byte for each slot: the score, its sign if not exact, or ABSENT
last 4       CRC-32 of all bytes before it
"""

import struct
import zlib
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from c4book.book.index import Index, deepest_book
from c4solver import InputError, Position
from c4solver.geometry import STANDARD

MAGIC = b"C4BOOK"
VERSION = 1
ABSENT = -128

Values: TypeAlias = NDArray[np.int8]

HEAD = struct.Struct("<6sHBBB?44sQ")
CHECKSUM = struct.Struct("<I")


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

    def index(self) -> Index:
        root = Position.from_moves(self.root)
        deepest = deepest_book(root.ply)
        if not root.ply <= self.depth <= deepest:
            raise InputError(f"this book's depth must be from {root.ply} to {deepest}, not {self.depth}")
        return Index(root, self.depth)


def seal(data: memoryview, header: Header) -> None:
    """Fills in the header and the checksum around a book's values."""
    slots = len(data) - HEAD.size - CHECKSUM.size
    HEAD.pack_into(
        data,
        0,
        MAGIC,
        VERSION,
        STANDARD.width,
        STANDARD.height,
        header.depth,
        header.exact,
        header.root.encode(),
        slots,
    )
    CHECKSUM.pack_into(data, HEAD.size + slots, zlib.crc32(data[: -CHECKSUM.size]))


def unseal(data: memoryview, name: str) -> tuple[Header, Index, memoryview]:
    """The header, index and values of a book, once its version, size and checksum are found right."""
    if data[: len(MAGIC)] != MAGIC:
        raise BookError(f"{name} is not a c4book book: `c4book build` writes one as book.c4b")
    if len(data) < HEAD.size:
        raise DamagedBookError(f"{name} is truncated: it ends within its header")
    _, version, width, height, depth, exact, root, slots = HEAD.unpack_from(data)
    if version != VERSION:
        raise BookError(f"{name} has book format {version}, but this c4book reads format {VERSION}: upgrade c4book")
    size = HEAD.size + slots + CHECKSUM.size
    if len(data) != size:
        fault = "truncated" if len(data) < size else "damaged"
        raise DamagedBookError(f"{name} is {fault}: it has {len(data):,} bytes, not {size:,}")
    if CHECKSUM.unpack_from(data, HEAD.size + slots) != (zlib.crc32(data[: -CHECKSUM.size]),):
        raise DamagedBookError(f"{name} is damaged: its checksum is wrong")
    if (width, height) != (STANDARD.width, STANDARD.height):
        raise BookError(f"{name} is for a {width}x{height} board, not {STANDARD.width}x{STANDARD.height}")
    header = Header(depth, exact, root.rstrip(b"\0").decode("latin-1"))
    try:
        index = header.index()
    except InputError as error:
        raise DamagedBookError(f"{name} is damaged: {error}") from None
    if index.size != slots:
        raise DamagedBookError(f"{name} is damaged: it has {slots:,} slots, but its header calls for {index.size:,}")
    return header, index, data[HEAD.size : -CHECKSUM.size].cast("b")
