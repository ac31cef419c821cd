"""A guess at each column's worth, for when there is no proof: alpha-beta to a fixed depth over a pattern score."""

import time
from functools import cache
from typing import NamedTuple

from c4solver import Position, SearchStoppedError, Stop, bitboard
from c4solver.geometry import MOST_KEY_BITS, Geometry

FORCED = 100_000
"""A win with the disc that makes `ply` discs is worth FORCED - ply, far beyond any pattern score."""

MY_THREE, THEIR_THREE, MY_TWO, THEIR_TWO = 50, 80, 8, 9
_NODES_BETWEEN_PAUSES = 128


class Estimate(NamedTuple):
    """Each legal column's guessed worth to the mover, looking `depth` discs ahead."""

    depth: int
    values: dict[int, int]


@cache
def centre_first(geometry: Geometry) -> list[int]:
    return sorted(geometry.columns, key=lambda column: abs(2 * column - geometry.width - 1))


def is_forced(guess: int) -> bool:
    """Whether an estimate has seen a win or a loss, and is no pattern score."""
    return abs(guess) >= FORCED - MOST_KEY_BITS


def estimate(position: Position, depth: int, stop: Stop | None = None) -> Estimate:
    """Looks `depth` discs ahead from an unfinished position, or raises SearchStoppedError."""
    lines, depth = _lines(position.geometry), min(depth, position.geometry.cell_count - position.ply)
    search, values = _Search(lines, position.ply + depth, depth % 2 == 0, stop or Stop()), {}
    for column in position.legal_columns:
        child = position.play(column)
        (mine, my_centre), (theirs, their_centre) = lines.tally(child.mover), lines.tally(child.opponent)
        if child.won:
            values[column] = FORCED - child.ply
        else:
            values[column] = -search.value(mine, theirs, my_centre - their_centre, child.discs, -FORCED, FORCED)
    return Estimate(depth, values)


def deepen(position: Position, reached: Estimate, stop: Stop) -> Estimate:
    """The deepest estimate that can be finished before the stop."""
    try:
        while reached.depth < position.geometry.cell_count - position.ply and not stop.is_set():
            reached = estimate(position, reached.depth + 1, stop)
    except SearchStoppedError:
        pass
    return reached


class _Lines:
    """A board's lines of four cells. A side's tally is one integer that counts its discs in each, in three bits."""

    def __init__(self, geometry: Geometry) -> None:
        lines = [
            bitboard.line_cells(geometry.cell(*start), step)
            for step in geometry.directions
            for start in geometry.cells_of(bitboard.line_starts(geometry.all_cells, step))
        ]
        self.geometry, self.ones = geometry, sum(1 << (3 * index) for index in range(len(lines)))
        self.fours = self.ones << 2
        self.tally_of = {
            disc: sum(1 << (3 * index) for index, line in enumerate(lines) if line & disc)
            for disc in (geometry.cell(*place) for place in geometry.cells_of(geometry.all_cells))
        }
        # Each column's cells, and its distance from the nearer edge.
        self.columns = [
            (geometry.column_cells(column), min(column - 1, geometry.width - column))
            for column in centre_first(geometry)
        ]

    def tally(self, stones: int) -> tuple[int, int]:
        """A side's tally, and what its discs are worth for being near the centre."""
        tally = sum(counts for disc, counts in self.tally_of.items() if stones & disc)
        return tally, sum((stones & cells).bit_count() * centrality for cells, centrality in self.columns)

    def patterns(self, mine: int, theirs: int) -> int:
        """The lines that one side has to itself, as the owner of `mine` sees them."""
        my_lines = (mine >> 1) & self.ones & ~(theirs | (theirs >> 1))
        their_lines = (theirs >> 1) & self.ones & ~(mine | (mine >> 1))
        return (
            MY_TWO * my_lines.bit_count()
            + (MY_THREE - MY_TWO) * (my_lines & mine).bit_count()
            - THEIR_TWO * their_lines.bit_count()
            - (THEIR_THREE - THEIR_TWO) * (their_lines & theirs).bit_count()
        )


_lines = cache(_Lines)


class _Search:
    """Patterns weigh more against a side than for it, so leaves are always scored as the root's mover sees them."""

    def __init__(self, lines: _Lines, horizon: int, root_moves_at_horizon: bool, stop: Stop) -> None:
        self.lines, self.horizon, self.root_moves_at_horizon = lines, horizon, root_moves_at_horizon
        self.stop, self.nodes = stop, 0

    def value(self, mine: int, theirs: int, centre: int, discs: int, alpha: int, beta: int) -> int:
        lines, ply = self.lines, discs.bit_count()
        if ply == self.horizon:
            if ply == lines.geometry.cell_count:
                return 0
            return centre + (
                lines.patterns(mine, theirs) if self.root_moves_at_horizon else -lines.patterns(theirs, mine)
            )
        self.nodes += 1
        if self.nodes % _NODES_BETWEEN_PAUSES == 0:
            self._pause()
        playable, moves = bitboard.playable(lines.geometry, discs), []
        for cells, centrality in lines.columns:
            if disc := playable & cells:
                after = mine + lines.tally_of[disc]
                if after & lines.fours:
                    return FORCED - ply - 1
                moves.append((after, centrality, disc))
        if self.horizon - ply > 2:  # Cuts come sooner if the move that looks best goes first.
            moves.sort(key=lambda move: -lines.patterns(move[0], theirs) - move[1])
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
