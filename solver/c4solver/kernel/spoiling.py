"""What a plan is, and which of the attacker's lines it leaves dangerous.

The *defender* has just moved, and the *attacker*, who cannot win at once, is next. A plan is a set of fixed replies:

    claims    a cell that is not yet playable. The defender never plays its *base*, the cell beneath it, and takes
              it as soon as the attacker does. So the cell is *sure* to be the defender's.
    stacks    two cells, one on the other. If the attacker takes the lower, the defender takes the upper.
    pairs     two playable cells. If the attacker takes one, the defender takes the other.

When no reply is due, the defender blocks an upright three, or else takes any cell but a base.
"""

from typing import NamedTuple

import numpy as np

from c4solver.bitboard import and_above, and_below, fours, line_starts
from c4solver.geometry import STANDARD
from c4solver.kernel.compiler import inline
from c4solver.kernel.intrinsics import count, lowest_bit
from c4solver.lines import LINE_BITS, cells_on, lines_within

_CELLS = cells_on(1 << np.arange(LINE_BITS, dtype=np.int64))
_CELLS_AND_BELOW = and_below(STANDARD, _CELLS)
# Low lines are the hardest to spoil. Looking at them first makes a hopeless plan fail soonest.
_LOW, _MIDDLE, _HIGH = (lines_within(STANDARD.row_cells(*range(1, top + 1))) for top in (2, 4, 5))


class Board(NamedTuple):
    defender: int
    discs: int
    wins: int  # the defender's threats
    plies: int  # a four of the attacker's counts only if it comes within so many more discs


class Plan(NamedTuple):
    sure: int
    uppers: int  # of the stacks
    pair: int
    other_pair: int
    spare: int  # the base of a threat, which the defender keeps as a spare move


@inline
def dangerous_line(board: Board, plan: Plan) -> int:
    """The cells of a row or diagonal that the plan does not spoil, or 0."""
    lines = lines_within(_reach(board, plan))
    while lines:
        index = lowest_bit(lines & _LOW or lines & _MIDDLE or lines & _HIGH or lines)
        line, support = int(_CELLS[index]), int(_CELLS_AND_BELOW[index])
        # The attacker needs a turn for each of its cells, and someone must fill every cell beneath.
        too_slow = (2 * count(line & ~board.discs) - 1 > board.plies) | (count(support & ~board.discs) > board.plies)
        split = _holds(line, plan.pair) | _holds(line, plan.other_pair)
        if not (too_slow | split | (fours(STANDARD, owned_before(board, plan, line, support)) != 0)):
            return line
        lines ^= 1 << index
    return 0


@inline
def dangerous_tops(board: Board, plan: Plan) -> int:
    """The top cells of the upright lines that the defender cannot simply block, as another duty gets in the way.

    Either the third disc calls for the reply in a pair. Or the top cell is a base, and the defender had no free turn
    to stop the line earlier: its second disc is there already, or calls for the reply in a pair.
    """
    paired, bases = plan.pair | plan.other_pair, (plan.sure >> 1) | plan.spare
    tops = line_starts(_reach(board, plan), STANDARD.up) << 3
    return tops & ((paired << 1) | (bases & ((board.discs | paired) << 2)))


@inline
def owned_before(board: Board, plan: Plan, line: int, support: int) -> int:
    """What the defender has by the time that the attacker fills a line. If that holds four, the game ends first."""
    return board.defender | (plan.sure & support) | ((plan.uppers & line) >> 1)


@inline
def _reach(board: Board, plan: Plan) -> int:
    """The cells that the attacker has or may get. Play never passes a sure cell that wins."""
    return STANDARD.all_cells & ~(board.defender | plan.sure | and_above(STANDARD, board.wins & plan.sure))


@inline
def _holds(line: int, pair: int) -> bool:
    return (pair != 0) & (line & pair == pair)
