"""The one check of numbers that are given as keys."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from c4solver import bitboard
from c4solver.bitboard import Bitboards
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


def checked_keys(keys: ArrayLike, geometry: Geometry) -> Bitboards:
    """Keys, or boards from `bitboard.encode`, as an array of the same shape. Raises BadKeyError for anything else."""
    # Left to itself, numpy would round a list of large integers to floats.
    given = np.asarray(keys) if hasattr(keys, "dtype") else np.array(keys, object)
    if given.dtype.kind not in "iu":
        for key in given.flat:
            if type(key) is not int and (isinstance(key, bool) or not isinstance(key, Integral)):
                raise BadKeyError(key.item() if isinstance(key, np.generic) else key, geometry, "keys are integers")
    if given.size and not 0 <= int(given.min()) <= int(given.max()) < 1 << geometry.key_bits:
        outside = next(int(key) for key in given.flat if int(key) >> geometry.key_bits)
        raise BadKeyError(outside, geometry, "it is out of range")
    codes = given.astype(geometry.dtype, copy=False)
    flat = codes.ravel()
    for start in range(0, len(flat), _SLICE):
        _check_boards(flat[start : start + _SLICE], geometry)
    return codes


def _check_boards(codes: Bitboards, geometry: Geometry) -> None:
    mover, discs = bitboard.decode(geometry, codes)
    for faulty, reason in (
        (bitboard.encode(geometry, mover, discs) != codes, "it lacks a column"),
        (np.bitwise_count(mover) != np.bitwise_count(discs) >> 1, "one side has too many discs"),
        (bitboard.fours(geometry, mover) != 0, "the side to move has four in a row"),
    ):
        if faulty.any():
            raise BadKeyError(int(codes[faulty][0]), geometry, reason)
