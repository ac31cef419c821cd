"""The one check of numbers that are given as keys."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from c4solver import bitboard
from c4solver.bitboard import Bitboards, Bits
from c4solver.errors import InputError
from c4solver.geometry import Geometry

_SLICE = 1 << 13  # small enough that numpy's intermediate arrays stay in the processor's cache


class BadKeyError(InputError):
    """Something that was given as a key is none."""

    def __init__(self, given: object, geometry: Geometry, reason: str) -> None:
        super().__init__(given, geometry, reason)

    def __str__(self) -> str:
        given, geometry, reason = self.args
        return f"{given!r:.50} is not a key on the {geometry} board: {reason}. Position.from_moves(...).key is one"


def checked_key(key: int, geometry: Geometry) -> int:
    """`checked_keys` for one. An array costs several times as much, so only a fault gets one, for its error."""
    in_range = isinstance(key, int | np.integer) and 0 <= int(key) < 1 << geometry.key_bits
    if in_range and not any(faulty for faulty, _ in _faults(int(key), geometry, int.bit_count)):
        return int(key)
    return int(checked_keys([key], geometry)[0])


def checked_keys(keys: ArrayLike, geometry: Geometry) -> Bitboards:
    """Keys, or boards from `bitboard.encode`, as an array of the same shape. Raises BadKeyError for anything else."""
    codes = keys_in_range(keys, geometry)
    flat = codes.ravel()
    for start in range(0, len(flat), _SLICE):
        part = flat[start : start + _SLICE]
        for faulty, reason in _faults(part, geometry, np.bitwise_count):
            if faulty.any():
                raise BadKeyError(int(part[faulty][0]), geometry, reason)
    return codes


def keys_in_range(keys: ArrayLike, geometry: Geometry) -> Bitboards:
    """The cheap half of `checked_keys`: these are integers of a key's size, but may not spell boards."""
    # Left to itself, numpy would round a list of large integers to floats.
    given = np.asarray(keys) if hasattr(keys, "dtype") else np.array(keys, object)
    if given.dtype.kind not in "iu":
        for key in given.flat:
            if type(key) is not int and (isinstance(key, bool) or not isinstance(key, Integral)):
                raise BadKeyError(key.item() if isinstance(key, np.generic) else key, geometry, "keys are integers")
    if given.size and not 0 <= int(given.min()) <= int(given.max()) < 1 << geometry.key_bits:
        outside = next(int(key) for key in given.flat if int(key) >> geometry.key_bits)
        raise BadKeyError(outside, geometry, "it is out of range")
    return given.astype(geometry.dtype, copy=False)


def _faults(codes: Bits, geometry: Geometry, count_bits: Callable[[Bits], Any]) -> list[tuple[Any, str]]:
    """For each rule, whether one code breaks it or which of an array do, and that in words."""
    mover, discs = bitboard.decode(geometry, codes)
    return [
        (bitboard.encode(geometry, mover, discs) != codes, "it lacks a column"),
        (count_bits(mover) != count_bits(discs) >> 1, "one side has too many discs"),
        (bitboard.fours(geometry, mover) != 0, "the side to move has four in a row"),
    ]
