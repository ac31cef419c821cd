"""What a search costs on an empty table. Only training uses this."""

import numpy as np
from numpy.typing import NDArray

from c4solver.bitboard import Bitboards
from c4solver.kernel.compiler import entry_point
from c4solver.kernel.intrinsics import LANES
from c4solver.kernel.narrowing import ENGINE, narrow
from c4solver.kernel.team import set_node_limit


@entry_point(f"({ENGINE}, int64[:, ::1], int64[:, ::1])")
def try_each(
    table: Bitboards, weights: NDArray[np.int16], plain: bool, team: Bitboards, tests: Bitboards, found: Bitboards
) -> None:
    """For each row of mover, discs, beta and node limit, finds the row of low, high and nodes."""
    for row in range(len(tests)):
        mover, discs, beta, limit = tests[row, 0], tests[row, 1], tests[row, 2], tests[row, 3]
        part = table[: (limit // 4 + 1) * LANES]
        for slot in range(len(part)):
            part[slot] = 0
        set_node_limit(team, limit)
        found[row, 0], found[row, 1], found[row, 2] = narrow(
            part, weights, plain, team, mover, discs, beta - 1, beta, True, 1
        )
