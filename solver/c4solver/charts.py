"""Charts, which rank the empty cells so that a player needs no search. Importing this loads numba.

`kernel/playouts.py` says how one is followed. All that is found here is the same on every run, whatever else the
solver has been asked and however many threads share it.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard
from c4solver.engine import run_kernel
from c4solver.errors import SearchStoppedError
from c4solver.kernel import charting, narrowing
from c4solver.kernel.arrays import aligned_zeros, pack, packed_zeros, unpack
from c4solver.kernel.intrinsics import CACHE_LINE, WORDS_PER_LINE
from c4solver.kernel.lessons import MOST_LESSONS
from c4solver.kernel.plan_finder import plan_of
from c4solver.kernel.playouts import SEEN_SLOTS
from c4solver.kernel.spoiling import Plan
from c4solver.kernel.table import smallest_table
from c4solver.kernel.team import new_team
from c4solver.position import Position
from c4solver.solver import Solver
from c4solver.stop import Stop

_CHANGES_A_REPLY = 100  # More save few lines, for the time that they take.
_CLAIMED, _FREE, _SPARE, _BASE = 8, 5, 3, 2  # the ranks that say what a plan says
_TRIAL_BYTES_A_NODE, _MOST_TRIAL_BYTES = 16, 64 << 20
_BRIEF_TRIAL = 100_000  # nodes: too few to be worth a thread that can be stopped


class Chart(NamedTuple):
    ranks: NDArray[np.int8]  # by the cell's bit
    met: int  # the replies against which it has been played out


class Trial(NamedTuple):
    is_good: bool | None  # None if the nodes ran out
    nodes: int


def safe_children(position: Position) -> dict[int, Position]:
    """The position after each move that does not lose at once, by the move's cell, from left to right."""
    geometry, opponent, discs = position.geometry, position.opponent, position.discs
    moves = bitboard.choices(geometry, opponent, discs)
    cells = (moves & geometry.column_cells(column) for column in geometry.columns)
    return {cell: Position(opponent, discs | cell, geometry) for cell in cells if cell}


class Charter:
    """Works for a prover who must reach `least_score`: 1 to win, 0 not to lose. One thread may use it at a time."""

    def __init__(self, solver: Solver, least_score: int, stop: Stop | None = None) -> None:
        self._engine, self._least_score, self._stop = solver.engine(solver.geometry), least_score, stop
        self._geometry = geometry = solver.geometry
        self._narrow = partial(narrowing.narrow.on(geometry), geometry)

    def trial(self, position: Position, most_nodes: int) -> Trial:
        """Whether the prover, who is to move, reaches the score, and the nodes that this takes on an empty table."""
        size = max(min(most_nodes * _TRIAL_BYTES_A_NODE, _MOST_TRIAL_BYTES), smallest_table(self._geometry))
        table, team = aligned_zeros(size // CACHE_LINE * WORDS_PER_LINE, np.int64), new_team(nodes=most_nodes)
        window = self._least_score - 1, self._least_score, True, 1
        search = partial(
            self._narrow, table, self._engine.weights, False, team, position.mover, position.discs, *window
        )
        low, high, nodes = search() if most_nodes <= _BRIEF_TRIAL else run_kernel(search, team, 1, self._stop)[0]
        self._heed_stop()
        return Trial(low >= self._least_score if low >= high else None, nodes)

    def plan(self, position: Position) -> Plan | None:
        """A plan that reaches the score for the prover, who has just moved."""
        score, plan = plan_of(self._geometry, position.opponent, position.discs, self._least_score)
        return plan if score >= self._least_score else None

    def chart(self, position: Position, replies: Sequence[int]) -> Chart:
        """A chart for the prover, who has just moved, that meets as many of the replies as it can, in their order."""
        geometry, engine, team = self._geometry, self._engine, new_team()
        plan = self.plan(position)
        wishes = pack(geometry, np.array([sum(replies), *replies] if plan else replies, geometry.dtype))
        ranks = np.tile(self._ranks(*((plan.sure, plan.spare) if plan else self._likely_plan(position))), (2, 1))
        room = packed_zeros(geometry, 2 * SEEN_SLOTS), packed_zeros(geometry, 2 * MOST_LESSONS)
        fit = partial(charting.fit_chart.on(geometry), geometry, engine.table, engine.weights, engine.plain, team)
        task = position.opponent, position.discs, self._least_score, _CHANGES_A_REPLY, wishes, ranks
        run_kernel(partial(fit, *task, *room, np.zeros((2, MOST_LESSONS), np.int64)), team, 1, self._stop)
        self._heed_stop()
        return Chart(ranks[0], int(np.bitwise_or.reduce(unpack(geometry, wishes))))

    def _likely_plan(self, position: Position) -> tuple[int, int]:
        """Claims and a spare move to start from: the most typical of the plans two moves on, or else the even cells."""
        geometry = self._geometry
        covered = geometry.all_cells & ~position.discs & ~bitboard.playable(geometry, position.discs)
        found = []
        for reply in safe_children(position).values():
            plans = ((after.discs, plan) for after in safe_children(reply).values() if (plan := self.plan(after)))
            if first := next(plans, None):
                found.append(first)
        if not found:
            unfinished = plan_of(geometry, position.opponent, position.discs, self._least_score)[1]
            return unfinished.sure or covered & geometry.even_cells, 0

        def disagreement(own: tuple[int, Plan]) -> int:
            return sum(((own[1].sure ^ plan.sure) & ~own[0] & ~discs).bit_count() for discs, plan in found)

        discs, plan = min(found, key=disagreement)
        used_up = (plan.sure >> 2) & covered & bitboard.and_below(geometry, plan.sure) & (discs | (discs << 1))
        return plan.sure | used_up, plan.spare

    def _ranks(self, sure: int, spare: int) -> NDArray[np.int8]:
        ranked = ((sure, _CLAIMED), (spare, _SPARE), (sure >> 1, _BASE))
        bits = range(self._geometry.key_bits)
        return np.array([next((rank for cells, rank in ranked if cells >> bit & 1), _FREE) for bit in bits], np.int8)

    def _heed_stop(self) -> None:
        if self._stop and self._stop.is_set():
            raise SearchStoppedError("the search was stopped before it had found a strategy")
