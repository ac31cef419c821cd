"""Bounds from follow-up: the player who just moved answers every move on top of it."""

from c4solver.bitboard import and_above, and_below, fours, line_cells, line_starts, playable, threats
from c4solver.geometry import ACROSS, BOARD, EVEN_ROWS, FALLING, FIRST_COLUMN, ODD_ROWS, RISING, STRIDE, UP
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.intrinsics import count, lowest_bit
from c4solver.kernel.table import UNBOUNDED


@inline
def _holds_pair(line: int, paired: int) -> bool:
    while paired:
        rest = paired & (paired - 1)
        rest &= rest - 1
        if line & (paired ^ rest) == paired ^ rest:
            return True
        paired = rest
    return False


@inline
def _all_harmless(reach: int, follower: int, sure: int, paired: int) -> bool:
    """Each line inside `reach` needs both cells of a pair, or lies above a line that the follower fills first."""
    if line_starts(reach, UP):
        return False
    for step in (ACROSS, FALLING, RISING):
        starts = line_starts(reach, step)
        while starts:
            line = line_cells(starts & -starts, step)
            if not fours(follower | (sure & and_below(line))) and not _holds_pair(line, paired):
                return False
            starts &= starts - 1
    return True


@subroutine
def follow_up_bound(mover: int, discs: int) -> int:
    """The most that the mover can score if the opponent only ever follows."""
    empty, follower, open_cells = BOARD ^ discs, mover ^ discs, playable(discs)
    wins = threats(follower, discs)
    if count(discs) & 1 == 0:
        paired = open_cells & EVEN_ROWS
        sure = empty & EVEN_ROWS & ~paired
        if _all_harmless(mover | (empty & ~sure & ~and_above(wins & sure)), follower, sure, paired):
            return -1 if fours(follower | sure) else 0
        return UNBOUNDED
    odd_threats = wins & ODD_ROWS & ~open_cells
    while odd_threats:
        column = FIRST_COLUMN << (lowest_bit(odd_threats) // STRIDE * STRIDE)
        odd_threats &= ~column
        claimed = EVEN_ROWS ^ column
        paired = open_cells & claimed
        sure = empty & claimed & ~paired
        if _all_harmless(mover | (empty & ~sure & ~and_above(wins & sure)), follower, sure, paired):
            return -1
    return UNBOUNDED
