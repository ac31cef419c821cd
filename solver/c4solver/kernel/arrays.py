"""Arrays on their way into kernels and back."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.kernel.compiler import inline
from c4solver.kernel.intrinsics import CACHE_LINE, load_words, pointer_to, store_words
from c4solver.kernel.words import LIMB_BITS, limbs_for

Packed = NDArray[np.int64]
"""Bitboards as kernels read them: a row of limbs for each, lowest first."""

PACKED = "int64[:, ::1]"


def aligned_zeros(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """An array that starts on a cache line. The system provides it, in huge pages if it can, as it is first used."""
    size = count * np.dtype(dtype).itemsize
    block = np.zeros(size + CACHE_LINE, np.uint8)
    return block[-block.ctypes.data % CACHE_LINE :][:size].view(dtype)


def packed_zeros(geometry: Geometry, count: int) -> Packed:
    limbs = limbs_for(geometry.key_bits)
    return aligned_zeros(count * limbs, np.int64).reshape(count, limbs)


def pack(geometry: Geometry, bitboards: Bitboards) -> Packed:
    if geometry.dtype is np.int64:
        return np.ascontiguousarray(bitboards, np.int64).reshape(-1, 1)
    packed = packed_zeros(geometry, bitboards.size)
    for index, limb in enumerate(packed.view(np.uint64).T):
        limb[:] = (bitboards.ravel() >> (LIMB_BITS * index)) % (1 << LIMB_BITS)
    return packed


def unpack(geometry: Geometry, packed: Packed) -> Bitboards:
    limbs = packed.view(np.uint64).T.astype(geometry.dtype)
    return np.asarray(sum(limb << (LIMB_BITS * index) for index, limb in enumerate(limbs)))


@inline
def bitboard_at(geometry: Geometry, packed: Packed, row: int) -> int:
    cells: int = load_words(pointer_to(packed), row, geometry.no_cells)
    return cells


@inline
def set_bitboard(packed: Packed, row: int, cells: int) -> None:
    store_words(pointer_to(packed), row, cells)
