"""What a plan is, and which of the attacker's lines it leaves dangerous.

The *defender* has just moved, and the *attacker*, who cannot win at once, is next. A plan is a set of fixed replies:

    claims    a cell that is not yet playable. The defender never plays its *base*, the cell beneath it, and takes
              it as soon as the attacker does. So the cell is *sure* to be the defender's.
    stacks    two cells, one on the other. If the attacker takes the lower, the defender takes the upper.
    pairs     two playable cells. If the attacker takes one, the defender takes the other.

When no reply is due, the defender blocks an upright three, or else takes any cell but a base.
"""

from typing import NamedTuple

from c4solver.bitboard import and_above, and_below, fours, line_starts
from c4solver.geometry import Cells, Geometry, Lines
from c4solver.kernel.compiler import inline
from c4solver.kernel.constants import constant, constant_table
from c4solver.kernel.intrinsics import count, lowest_bit
from c4solver.lines import cells_on, lines_within


class Defence(NamedTuple):
    """A position as the defender sees it, and how much a plan must achieve there."""

    geometry: Geometry
    stones: int  # the defender's
    discs: int
    wins: int  # the defender's threats
    plies: int  # a four of the attacker's counts only if it comes within so many more discs


class Plan(NamedTuple):
    sure: int
    uppers: int  # of the stacks
    pair: int
    other_pair: int
    spare: int  # the base of a threat, which the defender keeps as a spare move
    in_control: bool  # whether parity rules zugzwang out


@constant_table
def _line(geometry: Geometry) -> list[Cells]:
    return [cells_on(geometry, 1 << index) for index in range(geometry.line_bits)]


@constant_table
def _line_and_below(geometry: Geometry) -> list[Cells]:
    return [and_below(geometry, cells_on(geometry, 1 << index)) for index in range(geometry.line_bits)]


def _lines_up_to(geometry: Geometry, top: int) -> Lines:
    return lines_within(geometry, geometry.row_cells(*geometry.rows[:top]))


@constant
def _low_lines(geometry: Geometry) -> Lines:
    return _lines_up_to(geometry, 2)


@constant
def _middle_lines(geometry: Geometry) -> Lines:
    return _lines_up_to(geometry, 4)


@constant
def _high_lines(geometry: Geometry) -> Lines:
    return _lines_up_to(geometry, 5)


@inline
def dangerous_line(defence: Defence, plan: Plan) -> int:
    """The cells of a row or diagonal that the plan does not spoil, or 0."""
    geometry, empty = defence.geometry, ~defence.discs
    lines = lines_within(geometry, _reach(defence, plan))
    while lines:
        # Low lines are the hardest to spoil. Looking at them first makes a hopeless plan fail soonest.
        low = lines & _low_lines(geometry) or lines & _middle_lines(geometry) or lines & _high_lines(geometry) or lines
        index = lowest_bit(low)
        line, support = _line(geometry, index), _line_and_below(geometry, index)
        # The attacker needs a turn for each of its cells, and someone must fill every cell beneath.
        too_slow = (2 * count(line & empty) - 1 > defence.plies) | (count(support & empty) > defence.plies)
        split = _holds(line, plan.pair) | _holds(line, plan.other_pair)
        if not (too_slow | split | (fours(geometry, owned_before(defence, plan, line, support)) != 0)):
            return line
        lines ^= low & -low
    return geometry.no_cells


@inline
def dangerous_tops(defence: Defence, plan: Plan) -> int:
    """The top cells of the upright lines that the defender cannot simply block, as another duty gets in the way.

    Either the third disc calls for the reply in a pair. Or the top cell is a base, and the defender had no free turn
    to stop the line earlier: its second disc is there already, or calls for the reply in a pair.
    """
    paired, bases = plan.pair | plan.other_pair, (plan.sure >> 1) | plan.spare
    tops = line_starts(_reach(defence, plan), defence.geometry.up) << 3
    return tops & ((paired << 1) | (bases & ((defence.discs | paired) << 2)))


@inline
def owned_before(defence: Defence, plan: Plan, line: int, support: int) -> int:
    """What the defender has by the time that the attacker fills a line. If that holds four, the game ends first."""
    return defence.stones | (plan.sure & support) | ((plan.uppers & line) >> 1)


@inline
def _reach(defence: Defence, plan: Plan) -> int:
    """The cells that the attacker has or may get. Play never passes a sure cell that wins."""
    geometry = defence.geometry
    return geometry.all_cells & ~(defence.stones | plan.sure | and_above(geometry, defence.wins & plan.sure))


@inline
def _holds(line: int, pair: int) -> bool:
    return (pair != 0) & ((line & pair) == pair)
