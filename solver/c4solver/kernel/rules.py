"""The five ways to extend a plan so that it spoils one more line. docs/solver.md draws each, and argues for it.

Each rule says whether it applies, and gives the extended plan. Where there is a choice, a second function lists it.
"""

from c4solver.bitboard import and_above, and_below, fours, playable
from c4solver.geometry import Cells, Geometry
from c4solver.kernel.compiler import inline
from c4solver.kernel.constants import constant
from c4solver.kernel.intrinsics import count
from c4solver.kernel.spoiling import Defence, Plan, owned_before


@inline
def release(defence: Defence, plan: Plan, tops: int) -> tuple[bool, Plan]:
    """Gives up the claims that keep the defender from blocking an upright line. In control, even ones can always go."""
    sure, uppers, pair, other_pair, spare, in_control = plan
    released = (tops << 1) & sure & defence.geometry.even_cells
    return in_control and released != 0, Plan(sure ^ released, uppers, pair, other_pair, spare, in_control)


@inline
def claim_choices(defence: Defence, plan: Plan, line: int) -> int:
    """The line's cells, and the threats beneath it, that are not playable yet. A plan in control has its claims."""
    geometry, discs = defence.geometry, defence.discs
    cells = (line | (defence.wins & and_below(geometry, line))) & ~discs & ~playable(geometry, discs)
    return cells * (not plan.in_control)


@inline
def claim(defence: Defence, plan: Plan, cell: int) -> tuple[bool, Plan]:
    """Claims a cell and every second one above it, unless zugzwang could then come in time for the attacker."""
    geometry, (sure, uppers, pair, other_pair, spare, in_control) = defence.geometry, plan
    alike = geometry.odd_cells if cell & geometry.odd_cells else geometry.even_cells
    claims = sure | (and_above(geometry, cell) & alike)
    clash = (sure & column_of(geometry, cell) & ~alike) | (_busy(plan) & and_above(geometry, cell >> 1))
    applies = not clash and _discs_before_zugzwang(defence, claims) >= defence.plies - 1
    return applies, Plan(claims, uppers, pair, other_pair, spare, in_control)


@inline
def spare_move_choices(defence: Defence, plan: Plan, line: int) -> int:
    """The line's odd cells that could be claimed, if the plan is in control and may yet get a spare move."""
    geometry, free = defence.geometry, _free(defence, plan)
    if plan.in_control and not plan.spare and defence.wins & geometry.odd_cells & (free << 1):
        return line & geometry.odd_cells & free & (free << 1)
    return geometry.no_cells


@inline
def claim_with_spare_move(defence: Defence, plan: Plan, cell: int) -> tuple[bool, Plan]:
    """Claims an odd cell and stays in control, by keeping the move beneath an odd threat elsewhere as a spare."""
    geometry, (sure, uppers, pair, other_pair, _, in_control) = defence.geometry, plan
    elsewhere = ~column_of(geometry, cell)
    threat = lowest(defence.wins & geometry.odd_cells & (_free(defence, plan) << 1) & elsewhere)
    claims = (sure & elsewhere & ~and_below(geometry, threat)) | (and_above(geometry, cell) & geometry.odd_cells)
    applies = threat != 0 and not _busy(plan) & and_above(geometry, cell >> 1)
    return applies, Plan(claims, uppers, pair, other_pair, threat >> 1, in_control)


@inline
def pair_choices(defence: Defence, plan: Plan, line: int) -> int:
    """The line's playable cells that have no duty. A plan has room for two pairs."""
    return (line & playable(defence.geometry, defence.discs) & _free(defence, plan)) * (not plan.other_pair)


@inline
def pair_up(plan: Plan, both: int) -> Plan:
    """Pairs two playable cells, which are then bases no more. This always applies."""
    return Plan(plan.sure & ~(both << 1), plan.uppers, both, plan.pair, plan.spare, plan.in_control)


@inline
def stack(defence: Defence, plan: Plan, line: int) -> tuple[bool, Plan]:
    """Stacks cells of the line on a line of the defender's: to get them, the attacker must let that one be filled."""
    geometry, (sure, uppers, pair, other_pair, spare, in_control) = defence.geometry, plan
    free = _free(defence, plan)
    lowers = ((line & free) >> 1) & free
    applies = fours(geometry, owned_before(defence, plan, line, and_below(geometry, line)) | lowers) != 0
    lowers = lowest(lowers & defence.wins) or lowers
    return applies, Plan(sure & ~lowers & ~(lowers << 2), uppers | (lowers << 1), pair, other_pair, spare, in_control)


@inline
def _busy(plan: Plan) -> int:
    """The cells that have a duty other than a claim."""
    return plan.pair | plan.other_pair | plan.uppers | (plan.uppers >> 1) | plan.spare


@inline
def _free(defence: Defence, plan: Plan) -> int:
    """The empty cells that can take on a duty. In control that includes even claims, which are then given up."""
    geometry = defence.geometry
    kept = plan.sure & geometry.odd_cells if plan.in_control else plan.sure
    return (geometry.all_cells ^ defence.discs) & ~_busy(plan) & ~and_above(geometry, kept >> 1)


@constant
def _highest_odd_cells(geometry: Geometry) -> Cells:
    return geometry.row_cells(geometry.height - 1)


@inline
def _discs_before_zugzwang(defence: Defence, sure: int) -> int:
    """The fewest discs that are played before only bases are left for the defender; all, if that cannot happen."""
    geometry = defence.geometry
    empty = geometry.cell_count - int(count(defence.discs))
    discs = empty - int(count(and_above(geometry, sure >> 1)))
    if discs % 2:
        return discs
    # After so many it is the attacker's turn, who can change that only by filling a column of odd claims.
    if not sure & geometry.odd_cells:
        return empty
    return discs + (3 if sure & _highest_odd_cells(geometry) & ~(sure << 2) else 5)


@inline
def column_of(geometry: Geometry, cell: int) -> int:
    return and_above(geometry, and_below(geometry, cell))


@inline
def lowest(cells: int) -> int:
    return cells & -cells
