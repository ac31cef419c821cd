"""What a worker does with a part of a proof. Workers touch no file: the driver stores what they return."""

import time
from typing import NamedTuple

from c4solver import Bounds, Geometry, Position, Solver, Stop


class PartSearch(NamedTuple):
    """Does the mover's score after these moves reach beta? With no `nodes` to spend, it is split unsearched."""

    geometry: Geometry
    moves: str
    beta: int
    nodes: int

    def __str__(self) -> str:
        return f'the search of "{self.moves}"'


class Answer(NamedTuple):
    bounds: Bounds
    columns: list[int]
    """If the nodes ran out: the columns that do not lose at once, in the order in which the search tries them."""
    nodes: int
    seconds: float


def search(solver: Solver, asked: PartSearch, stop: Stop) -> Answer:
    position, beta = Position.from_moves(asked.moves, asked.geometry), asked.beta
    solver.warm_up(position.geometry)
    start, bounds, nodes = time.perf_counter(), Bounds.widest(position.geometry, position.ply), 0
    if asked.nodes:
        bounds, nodes = solver.reaches(position, beta, asked.nodes, stop)
    is_too_large = bounds.low < beta <= bounds.high and not stop.is_set()
    return Answer(
        bounds, solver.ranked_columns(position, beta) if is_too_large else [], nodes, time.perf_counter() - start
    )
