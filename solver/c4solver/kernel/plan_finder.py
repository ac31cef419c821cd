"""Hands Python the plan that the search would find in a position."""

from collections.abc import Callable
from functools import cache, partial

from c4solver.bitboard import threats
from c4solver.geometry import Geometry
from c4solver.kernel.arrays import PACKED, Packed, packed_zeros, set_bitboard, unpack
from c4solver.kernel.compiler import entry_point
from c4solver.kernel.plans import find_plan
from c4solver.kernel.spoiling import Plan

_PARTS = 5  # the fields of a plan that are bitboards


def plan_of(geometry: Geometry, defender: int, discs: int, beta: int) -> tuple[int, Plan]:
    """A score of at least beta that a plan guarantees the defender, and that plan. A lower score means no plan.

    The defender has just moved, and the attacker cannot win at once.
    """
    parts = packed_zeros(geometry, _PARTS)
    score, in_control = finder_for(geometry)(defender, discs, beta, parts)
    sure, uppers, pair, other_pair, spare = unpack(geometry, parts).tolist()
    return score, Plan(sure, uppers, pair, other_pair, spare, in_control)


@cache
def finder_for(geometry: Geometry) -> Callable[[int, int, int, Packed], tuple[int, bool]]:
    """Compiles or loads the kernel for a board."""
    return partial(write_plan.on(geometry), geometry)


@entry_point(f"bitboard, bitboard, int64, {PACKED}", "the plan finder")
def write_plan(geometry: Geometry, defender: int, discs: int, beta: int, parts: Packed) -> tuple[int, bool]:
    score, plan = find_plan(geometry, defender, discs, threats(geometry, defender, discs), beta)
    set_bitboard(parts, 0, plan.sure)
    set_bitboard(parts, 1, plan.uppers)
    set_bitboard(parts, 2, plan.pair)
    set_bitboard(parts, 3, plan.other_pair)
    set_bitboard(parts, 4, plan.spare)
    return score, plan.in_control
