"""Looks positions up in a book."""

import mmap
from collections.abc import Iterator
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from c4book.book.format import BookError, Header, unseal
from c4book.book.index import LISTED_AT_ONCE, Slots, check_depth
from c4solver import Bounds, InputError, Position, bitboard
from c4solver.backing_up import ABSENT, Values, column_bounds_by_bits, column_values
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.keys import checked_keys, keys_in_range

SHIPPED = Path(__file__).with_name("opening-12.c4b")

_PARENTS_AT_ONCE = 1 << 12

Default = TypeVar("Default")


class NotInBookError(InputError, LookupError):
    """A position is finished, too deep, outside the book's opening, or one that no game reaches."""


class Book:
    """The proven value of every position up to some depth. `Book()` is the exact 12-disc book that ships with c4book.

    A position is a `Position` or a move string. The methods for many positions take an array of keys, or of boards from
    `bitboard.encode`, and return scores; for a win/draw/loss book these are 1, 0 and -1. Threads may share a book.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        file = SHIPPED if path is None else Path(path)
        self._open(_map(file), str(file))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview, name: str = "the book") -> Self:
        """A book that is already in memory. Errors call it `name`."""
        book = cls.__new__(cls)
        book._open(memoryview(data).cast("B"), name)
        return book

    def _open(self, data: memoryview, name: str) -> None:
        self.name = name
        self.header, self.index, self._values = unseal(data, name)
        self.depth, self.exact, self.root = self.header.depth, self.header.exact, self.header.root
        self.geometry = self.header.geometry

    def close(self) -> None:
        """Lets go of the file. Later lookups raise ValueError."""
        self._values = memoryview(b"")
        self._values.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Book {self.name}: {self.geometry}, depth={self.depth}, exact={self.exact}, root={self.root!r}>"

    def __len__(self) -> int:
        """How many positions the book holds, mirrors counted once."""
        return sum(map(self.count, self.plies))

    def __bool__(self) -> bool:
        return True

    def __contains__(self, position: Position | str) -> bool:
        return self.get(position) is not None

    @property
    def plies(self) -> range:
        return range(len(self.root), self.depth + 1)

    @property
    def values(self) -> Values:
        """The value in each slot of `index`."""
        return np.frombuffer(self._values, np.int8)

    @overload
    def get(self, position: Position | str) -> Bounds | None: ...
    @overload
    def get(self, position: Position | str, default: Default) -> Bounds | Default: ...
    def get(self, position: Position | str, default: object = None) -> object:
        """What the book proves about the mover's score, or `default` if it lacks the position."""
        geometry = self.geometry
        if isinstance(position, str):
            position = Position.from_moves(position, geometry)
        elif position.geometry is not geometry:
            raise InputError(f"{self.name} is for the {geometry} board, and this position is on {position.geometry}")
        ply = position.discs.bit_count()
        if ply > self.depth:
            return default
        slot = self.index.slot(bitboard.encode(geometry, position.mover, position.discs))
        value = self._values[slot] if slot >= 0 else ABSENT
        return default if value == ABSENT else _bounds(geometry, value, ply, self.exact)

    def probe(self, position: Position | str) -> Bounds:
        """Like `get`, but raises NotInBookError."""
        bounds = self.get(position)
        if bounds is None:
            raise self._lacks("this position")
        return bounds

    def columns(self, position: Position | str) -> list[Bounds | None] | None:
        """What the mover scores by playing each column, with None for a full one.

        None in place of the list if the book lacks the position, or holds it only at its deepest ply.
        """
        geometry = self.geometry
        if isinstance(position, str):
            position = Position.from_moves(position, geometry)
        ply = position.ply + 1
        if self.get(position) is None or ply > self.depth:
            return None

        def bounds_of(mover: int, discs: int) -> Bounds:
            slot = self.index.slot(bitboard.encode(geometry, mover, discs))
            if slot < 0 or (value := self._values[slot]) == ABSENT:
                raise self._lacks("this position")
            return _bounds(geometry, value, ply, self.exact)

        try:
            return column_bounds_by_bits(position, bounds_of)
        except NotInBookError:
            return None

    def lookup(self, codes: Bitboards) -> Values:
        """`get_many` for a flat array of `geometry.dtype`, unchecked: a number that is no key is just ABSENT."""
        slots = self.index.slots(codes)
        values = self.values.take(slots, mode="clip")
        values[slots < 0] = ABSENT
        return values

    def get_many(self, keys: ArrayLike, default: int = ABSENT) -> Values:
        """The value of each position, or `default` where the book lacks it. Raises BadKeyError for what is no key."""
        codes = keys_in_range(keys, self.geometry)
        values = self.lookup(codes.ravel()).reshape(codes.shape)
        checked_keys(codes[values == ABSENT], self.geometry)  # Whatever the book holds is a key.
        values[values == ABSENT] = default
        return values

    def probe_many(self, keys: ArrayLike) -> Values:
        """Like `get_many`, but raises NotInBookError."""
        values = self.get_many(keys)
        if (values == ABSENT).any():
            raise self._lacks(f"the position with key {checked_keys(keys, self.geometry)[values == ABSENT][0]}")
        return values

    def columns_many(self, keys: ArrayLike) -> Values:
        """Each column's value for each board as it is given: ABSENT if the column is full or leads out of the book."""
        geometry = self.geometry

        def values_of(mover: Bitboards, discs: Bitboards) -> Values:
            return self.lookup(bitboard.encode(geometry, mover, discs))

        codes = checked_keys(keys, geometry)
        flat, values = codes.ravel(), np.empty((codes.size, geometry.width), np.int8)
        for start in range(0, len(flat), _PARENTS_AT_ONCE):
            part = slice(start, start + _PARENTS_AT_ONCE)
            values[part] = column_values(geometry, *bitboard.decode(geometry, flat[part]), values_of, self.exact)
        return values.reshape(*codes.shape, geometry.width)

    def batches(self, ply: int) -> Iterator[tuple[Bitboards, Values]]:
        """The keys and values of a ply: each position once, in batches that are small whatever the book's size."""
        if ply not in self.plies:
            raise self._lacks(f"ply {ply}")
        for first in range(0, len(self.index.span(ply)), LISTED_AT_ONCE):
            _, keys, values = self.positions_at(ply, range(first, first + LISTED_AT_ONCE))
            if len(keys):
                yield keys, values

    def positions_at(self, ply: int, numbers: range) -> tuple[Slots, Bitboards, Values]:
        """The numbers, keys and values of the positions in some slots, which are counted from the start of the ply."""
        codes = self.index.boards_at(ply, numbers)
        values = self.values[self.index.span(ply).start + numbers.start :][: len(codes)]
        held = np.flatnonzero(values != ABSENT)
        codes = codes[held]
        keys = np.minimum(codes, bitboard.mirror(self.geometry, codes))
        # A position that fills two slots is reported at its key's.
        first = keys == codes
        first[~first] = self.index.mirror_slots(codes[~first]) < 0
        return held[first] + numbers.start, keys[first], values[held[first]]

    def count(self, ply: int) -> int:
        """How many positions a ply holds."""
        return sum(len(keys) for keys, _ in self.batches(ply))

    def check_covers(self, header: Header) -> None:
        """Raises NotInBookError unless this book has every position that one with that header has."""
        if header.geometry is not self.geometry:
            raise NotInBookError(f"{self.name} is for the {self.geometry} board, not {header.geometry}")
        if header.depth > self.depth:
            raise NotInBookError(f"{self.name} has depth {self.depth}, not {header.depth}")
        check_depth(header.position, header.depth)
        if header.position not in self:
            raise self._lacks(f'the root "{header.root}"')

    def _lacks(self, what: str) -> NotInBookError:
        opening = f" that follow {self.root}" if self.root else ""
        return NotInBookError(
            f"{what} is not in {self.name}, which holds the unfinished positions of up to {self.depth} discs{opening}"
        )


def _map(path: Path) -> memoryview:
    if path.is_dir():
        raise BookError(f"{path} is a folder: a build's book is {path / 'book.c4b'}")
    try:
        with path.open("rb") as file:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        raise BookError(f"cannot read the book {path}: {error.strerror}") from None
    except ValueError:
        raise BookError(f"{path} is empty, not a book") from None


@cache
def _bounds(geometry: Geometry, value: int, ply: int, exact: bool) -> Bounds:
    if exact or value == 0:
        return Bounds(value, value)
    widest = Bounds.widest(geometry, ply)
    return Bounds(1, widest.high) if value > 0 else Bounds(widest.low, -1)
