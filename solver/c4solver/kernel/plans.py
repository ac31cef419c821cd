"""Proof without search: finding a plan that spoils every line of the attacker's, and what that plan guarantees.

The one risk in a plan is zugzwang: a turn on which the defender has only bases to play. A plan is *in control* if
parity rules that out. Any other plan holds until few cells are left, which shows that the attacker cannot win soon.
`spoiling` says what a plan is made of, `rules` how it grows, and docs/solver.md has the arguments in full.

Parity counts from the top. A cell is *even* if an even number of cells lie above it, and the *leader* is the side that
moves when an even number of cells is empty. The other is the *follower*. On 7x6, Red leads.
"""

from c4solver.bitboard import and_above, and_below, fours, playable
from c4solver.geometry import Cells, Geometry
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.constants import constant
from c4solver.kernel.intrinsics import bit_length, count, ordinary
from c4solver.kernel.rules import (
    claim,
    claim_choices,
    claim_with_spare_move,
    column_of,
    lowest,
    pair_choices,
    pair_up,
    release,
    spare_move_choices,
    stack,
)
from c4solver.kernel.spoiling import Defence, Plan, dangerous_line, dangerous_tops

_STEPS = 5  # Longer plans are rare, and looking for them costs more than they save.


@subroutine
def planned_score(geometry: Geometry, defender: int, discs: int, wins: int, beta: int) -> int:
    """A score of at least beta that a plan guarantees the defender. A lower one says only that no plan was found."""
    return find_plan(geometry, defender, discs, wins, beta)[0]


@inline
def find_plan(geometry: Geometry, defender: int, discs: int, wins: int, beta: int) -> tuple[int, Plan]:
    """`planned_score`, with the plan. `wins` are the defender's threats."""
    empty, none = geometry.cell_count - int(count(discs)), geometry.no_cells
    is_leader = empty % 2 == 1
    # To hold the defender below beta, the attacker must make four while at least so many cells stay empty.
    left_over = -2 * min(beta, 0) + (0 if is_leader else 1)
    defence = Defence(geometry, defender, discs, wins, empty - left_over)
    covered = geometry.all_cells & ~discs & ~playable(geometry, discs)

    # The follower is in control with even claims alone.
    score, plan = beta - 1, _new_plan(geometry, none, none, False)
    if not is_leader:
        score, plan = _in_control(defence, covered & geometry.even_cells, none, beta)

    # The leader needs one column of odd claims that the attacker can never fill: one with an odd threat.
    # The follower can afford such a column too, if another odd threat provides a spare move.
    odd_threats = left = wins & geometry.odd_cells & covered
    while left and score < beta:
        column = column_of(geometry, lowest(left))
        left &= ~column
        other = none if is_leader else lowest(odd_threats & ~column)
        if is_leader or other:
            claims = covered & (geometry.even_cells ^ column) & ~and_below(geometry, other)
            score, plan = _in_control(defence, claims, other >> 1, beta)

    # Out of control, a plan can still put off defeat. For the leader it may even hold a draw.
    best_without_control = 0 if is_leader else -1
    if score < beta <= best_without_control:
        found, plan = _complete(defence, _new_plan(geometry, none, none, False), ordinary(_STEPS))
        if found:
            return beta, plan
    return score, plan


@inline
def _new_plan(geometry: Geometry, sure: int, spare: int, in_control: bool) -> Plan:
    none = geometry.no_cells
    return Plan(sure, none, none, none, spare, ordinary(in_control))


@inline
def _in_control(defence: Defence, sure: int, spare: int, beta: int) -> tuple[int, Plan]:
    """Completes a plan that starts with all the claims that control allows."""
    plan = _new_plan(defence.geometry, sure, spare, True)
    if beta > 0 and _sure_score(defence, sure) < beta:
        return beta - 1, plan
    found, plan = _complete(defence, plan, ordinary(_STEPS))
    if not found:
        return beta - 1, plan
    return (beta if beta < 0 else _sure_score(defence, plan.sure)), plan


@constant
def _beneath_four(geometry: Geometry) -> Cells:
    """The even cells with at least four cells above them."""
    return geometry.row_cells(*geometry.rows[-5::-2])


@constant
def _beneath_two(geometry: Geometry) -> Cells:
    return geometry.row_cells(*geometry.rows[-3::-2])


@inline
def _sure_score(defence: Defence, sure: int) -> int:
    """A draw or, if the sure cells make four, a win, as late as the attacker can make it.

    Until then each of those lines lacks a sure cell, so that cell, its base and all above them are still empty.
    """
    geometry, stones = defence.geometry, defence.stones
    if not fours(geometry, stones | sure):
        return 0
    unplayed = and_above(geometry, (defence.wins & sure) >> 1)
    elsewhere = sure & ~and_below(geometry, unplayed)
    empty = int(count(unplayed))
    if fours(geometry, stones | (elsewhere & _beneath_four(geometry))):
        empty += 6
    elif fours(geometry, stones | (elsewhere & _beneath_two(geometry))):
        empty += 4
    elif fours(geometry, stones | (sure & ~unplayed)):
        empty += 2
    return empty >> 1


@subroutine
def _complete(defence: Defence, plan: Plan, steps: int) -> tuple[bool, Plan]:
    """Extends a plan, by at most so many rules, until it spoils every line. Says whether that worked."""
    line = dangerous_line(defence, plan)
    tops = defence.geometry.no_cells if line else dangerous_tops(defence, plan)
    found = not (line or tops)
    if found or not steps:
        return found, plan

    choices = claim_choices(defence, plan, line)
    while choices:
        highest = defence.geometry.first_cell << (bit_length(choices) - 1)
        choices ^= highest
        applies, extended = claim(defence, plan, highest)
        if applies:
            found, extended = _complete(defence, extended, steps - 1)
            if found:
                return found, extended

    choices = spare_move_choices(defence, plan, line)
    while choices:
        applies, extended = claim_with_spare_move(defence, plan, lowest(choices))
        choices &= choices - 1
        if applies:
            found, extended = _complete(defence, extended, steps - 1)
            if found:
                return found, extended

    choices = pair_choices(defence, plan, line)
    while choices & (choices - 1):
        cell = lowest(choices)
        partners = choices = choices ^ cell
        while partners:
            found, extended = _complete(defence, pair_up(plan, cell | lowest(partners)), steps - 1)
            if found:
                return found, extended
            partners &= partners - 1

    applies, extended = stack(defence, plan, line) if line else release(defence, plan, tops)
    if applies:
        found, extended = _complete(defence, extended, steps - 1)
    return found, extended
