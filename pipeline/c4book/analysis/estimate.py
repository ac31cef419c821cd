"""A guess at each column's worth, for when there is no proof: alpha-beta to a fixed depth over a pattern score."""

import time
from typing import NamedTuple

from c4solver import Position, SearchStoppedError, Stop, bitboard
from c4solver.geometry import STANDARD

CENTRE_FIRST = sorted(STANDARD.columns, key=lambda column: abs(2 * column - STANDARD.width - 1))
FORCED = 100_000
"""A win with the disc that makes `ply` discs is worth FORCED - ply, far beyond any pattern score."""

MY_THREE, THEIR_THREE, MY_TWO, THEIR_TWO = 50, 80, 8, 9
_NODES_BETWEEN_PAUSES = 128

_LINES = [
    bitboard.line_cells(STANDARD.cell(*start), step)
    for step in STANDARD.directions
    for start in STANDARD.cells_of(bitboard.line_starts(STANDARD.all_cells, step))
]
# A side's tally is one integer that counts its discs in each line, three bits to a line.
_ONES = sum(1 << (3 * index) for index in range(len(_LINES)))
_FOURS = _ONES << 2
_TALLY = {
    disc: sum(1 << (3 * index) for index, line in enumerate(_LINES) if line & disc)
    for disc in (STANDARD.cell(*place) for place in STANDARD.cells_of(STANDARD.all_cells))
}
_CENTRALITY = {column: STANDARD.width // 2 - abs(column - 1 - STANDARD.width // 2) for column in STANDARD.columns}
_MOVES = [(STANDARD.column_cells(column), _CENTRALITY[column]) for column in CENTRE_FIRST]


class Estimate(NamedTuple):
    """Each legal column's guessed worth to the mover, looking `depth` discs ahead."""

    depth: int
    values: dict[int, int]


def estimate(position: Position, depth: int, stop: Stop | None = None) -> Estimate:
    """Looks `depth` discs ahead from an unfinished position, or raises SearchStoppedError."""
    depth = min(depth, STANDARD.cell_count - position.ply)
    search, values = _Search(position.ply + depth, depth % 2 == 0, stop or Stop()), {}
    for column in position.legal_columns:
        child = position.play(column)
        (mine, my_centre), (theirs, their_centre) = _tally(child.mover), _tally(child.opponent)
        if child.won:
            values[column] = FORCED - child.ply
        else:
            values[column] = -search.value(mine, theirs, my_centre - their_centre, child.discs, -FORCED, FORCED)
    return Estimate(depth, values)


def deepen(position: Position, reached: Estimate, stop: Stop) -> Estimate:
    """The deepest estimate that can be finished before the stop."""
    try:
        while reached.depth < STANDARD.cell_count - position.ply and not stop.is_set():
            reached = estimate(position, reached.depth + 1, stop)
    except SearchStoppedError:
        pass
    return reached


def _tally(stones: int) -> tuple[int, int]:
    places = STANDARD.cells_of(stones)
    return sum(_TALLY[STANDARD.cell(*place)] for place in places), sum(_CENTRALITY[column] for column, _ in places)


def _patterns(mine: int, theirs: int) -> int:
    """The lines that one side has to itself, as the owner of `mine` sees them."""
    my_lines = (mine >> 1) & _ONES & ~(theirs | theirs >> 1)
    their_lines = (theirs >> 1) & _ONES & ~(mine | mine >> 1)
    return (
        MY_TWO * my_lines.bit_count()
        + (MY_THREE - MY_TWO) * (my_lines & mine).bit_count()
        - THEIR_TWO * their_lines.bit_count()
        - (THEIR_THREE - THEIR_TWO) * (their_lines & theirs).bit_count()
    )


class _Search:
    """Patterns weigh more against a side than for it, so leaves are always scored as the root's mover sees them."""

    def __init__(self, horizon: int, root_moves_at_horizon: bool, stop: Stop) -> None:
        self.horizon, self.root_moves_at_horizon, self.stop, self.nodes = horizon, root_moves_at_horizon, stop, 0

    def value(self, mine: int, theirs: int, centre: int, discs: int, alpha: int, beta: int) -> int:
        ply = discs.bit_count()
        if ply == self.horizon:
            if ply == STANDARD.cell_count:
                return 0
            return centre + (_patterns(mine, theirs) if self.root_moves_at_horizon else -_patterns(theirs, mine))
        self.nodes += 1
        if self.nodes % _NODES_BETWEEN_PAUSES == 0:
            self._pause()
        playable, moves = bitboard.playable(STANDARD, discs), []
        for cells, centrality in _MOVES:
            if disc := playable & cells:
                after = mine + _TALLY[disc]
                if after & _FOURS:
                    return FORCED - ply - 1
                moves.append((after, centrality, disc))
        if self.horizon - ply > 2:  # Cuts come sooner if the move that looks best goes first.
            moves.sort(key=lambda move: -_patterns(move[0], theirs) - move[1])
        for after, centrality, disc in moves:
            alpha = max(alpha, -self.value(theirs, after, -centre - centrality, discs | disc, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha

    def _pause(self) -> None:
        """Heeds the stop, and hands the interpreter to any thread that waits for it, such as a server's."""
        if self.stop.is_set():
            raise SearchStoppedError("the estimate was stopped")
        time.sleep(0)
