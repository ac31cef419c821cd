"""Looks positions up in a book."""

import mmap
from collections.abc import Iterator
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from c4book.book.format import ABSENT, BookError, Values, unseal
from c4solver import Bounds, InputError, Position, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.scores import win_now

SHIPPED = Path(__file__).with_name("opening-12.c4b")

_COLUMN_CELLS = [STANDARD.column_cells(column) for column in STANDARD.columns]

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

    def close(self) -> None:
        """Lets go of the file. Later lookups raise ValueError."""
        self._values = memoryview(b"")
        self._values.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Book {self.name}: depth={self.depth}, exact={self.exact}, root={self.root!r}>"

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

    @overload
    def get(self, position: Position | str) -> Bounds | None: ...
    @overload
    def get(self, position: Position | str, default: Default) -> Bounds | Default: ...
    def get(self, position: Position | str, default: object = None) -> object:
        """What the book proves about the mover's score, or `default` if it lacks the position."""
        position = _position(position)
        ply = position.ply
        if ply > self.depth:
            return default
        value = self._value(bitboard.encode(STANDARD, position.mover, position.discs))
        return default if value == ABSENT else _bounds(value, ply, self.exact)

    def probe(self, position: Position | str) -> Bounds:
        """Like `get`, but raises NotInBookError."""
        bounds = self.get(position)
        if bounds is None:
            raise self._lacks("this position")
        return bounds

    def columns(self, position: Position | str) -> list[Bounds | None] | None:
        """What the mover scores by playing each of the seven columns, with None for a full one.

        None in place of the list if the book lacks the position, or holds it only at its deepest ply.
        """
        position = _position(position)
        code, ply, columns = bitboard.encode(STANDARD, position.mover, position.discs), position.ply, _COLUMN_CELLS
        if ply >= self.depth:
            return None
        if not self.index.has_own_slot(code):  # Then most of its children lack one too, so mirror once for all.
            code, columns = bitboard.mirror(STANDARD, code), columns[::-1]
        if self._value(code) == ABSENT:
            return None
        mover, discs = bitboard.decode(STANDARD, code)
        playable, wins = bitboard.playable(STANDARD, discs), bitboard.winning_moves(STANDARD, mover, discs)
        found: list[Bounds | None] = []
        for cells in columns:
            landing = playable & cells
            if not landing:
                found.append(None)
            elif landing & wins:
                found.append(Bounds(win_now(STANDARD, ply), win_now(STANDARD, ply)))
            elif discs | landing == STANDARD.all_cells:
                found.append(Bounds(0, 0))
            elif (value := self._value(bitboard.encode(STANDARD, mover ^ discs, discs | landing))) != ABSENT:
                found.append(_bounds_of_move(value, ply + 1, self.exact))
            else:
                return None
        return found

    def get_many(self, keys: ArrayLike, default: int = ABSENT) -> Values:
        """The value of each position, or `default` where the book lacks it."""
        codes = _codes(keys)
        slots = self.index.slots(codes.ravel())
        values: Values = np.frombuffer(self._values, np.int8).take(slots, mode="clip")
        values[(slots < 0) | (values == ABSENT)] = default
        return values.reshape(codes.shape)

    def probe_many(self, keys: ArrayLike) -> Values:
        """Like `get_many`, but raises NotInBookError."""
        values = self.get_many(keys)
        if (values == ABSENT).any():
            raise self._lacks(f"the position with key {_codes(keys)[values == ABSENT][0]}")
        return values

    def columns_many(self, keys: ArrayLike) -> Values:
        """Seven column values for each board as it is given: ABSENT if the column is full or leads out of the book."""
        mover, discs = bitboard.decode(STANDARD, _codes(keys))
        wins = bitboard.winning_moves(STANDARD, mover, discs)
        win = win_now(STANDARD, np.bitwise_count(discs).astype(np.int64)) if self.exact else 1
        values = np.empty((*np.shape(discs), STANDARD.width), np.int8)
        for column in STANDARD.columns:
            landing = bitboard.drop(STANDARD, discs, column)
            child = self.get_many(bitboard.encode(STANDARD, mover ^ discs, discs | landing))
            values[..., column - 1] = np.select(
                [landing == 0, (landing & wins) != 0, (discs | landing) == STANDARD.all_cells, child == ABSENT],
                [ABSENT, win, 0, ABSENT],
                -child,
            )
        return values

    def batches(self, ply: int) -> Iterator[tuple[Bitboards, Values]]:
        """The keys and values of a ply: each position once, in batches that are small whatever the book's size."""
        if ply not in self.plies:
            raise self._lacks(f"ply {ply}")
        for run, codes in self.index.boards(ply):
            values = np.frombuffer(self._values, np.int8)[run]
            codes, values = codes[values != ABSENT], values[values != ABSENT]
            keys = np.minimum(codes, bitboard.mirror(STANDARD, codes))
            # A position that fills two slots is reported at its key's.
            first = keys == codes
            first[~first] = self.index.own_slots(keys[~first]) < 0
            if first.any():
                yield keys[first], values[first]

    def count(self, ply: int) -> int:
        """How many positions a ply holds."""
        return sum(len(keys) for keys, _ in self.batches(ply))

    def _value(self, code: int) -> int:
        slot = self.index.slot(code)
        return self._values[slot] if slot >= 0 else ABSENT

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


def _position(position: Position | str) -> Position:
    return Position.from_moves(position) if isinstance(position, str) else position


def _codes(keys: ArrayLike) -> Bitboards:
    codes = np.asarray(keys)
    if codes.size and codes.dtype.kind not in "iu":
        raise InputError(f"keys must be integers, such as Position.key, not {codes.dtype}")
    return codes.astype(np.int64, copy=False)


@cache
def _bounds(value: int, ply: int, exact: bool) -> Bounds:
    if exact or value == 0:
        return Bounds(value, value)
    widest = Bounds.widest(STANDARD, ply)
    return Bounds(1, widest.high) if value > 0 else Bounds(widest.low, -1)


@cache
def _bounds_of_move(value: int, ply: int, exact: bool) -> Bounds:
    """For the move that leads to a position with this value."""
    return -_bounds(value, ply, exact)
