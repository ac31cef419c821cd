"""`analyze_many`: reads many positions in any notation, and scores them as arrays."""

from collections.abc import Iterator, Mapping

import numpy as np

from c4book.analysis.analyst import Analyst
from c4book.analysis.arrays import ROWS_AT_ONCE, ArrayScorer, ScoreArrays
from c4book.analysis.books import BookChoice
from c4book.cluster import on_threads
from c4solver import InputError, NotationError, Solver
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation import PositionArrays, Written, own_geometry, read_many


class BadPositionError(InputError):
    """One of many positions cannot be used. `index` says which, and `cause` is the error that it gives alone."""

    def __init__(self, index: int, cause: InputError) -> None:
        super().__init__(index, cause, remedy=cause.remedy)
        self.index, self.cause = index, cause

    def _cause(self) -> str:
        return f"position {self.index}: {self.cause.message}"


def analyze_many(
    positions: Written,
    *,
    columns: bool = True,
    exact: bool = True,
    zero_based: bool = False,
    to_move: str | None = None,
    notation: str | None = None,
    board: BoardChoice = None,
    book: BookChoice = True,
    solver: Solver | None = None,
    cpus: int | None = None,
) -> ScoreArrays:
    """Scores an array of boards, PettingZoo observations, or a list of positions in any notation, on all cores.

    `to_move` has the turn on those boards where both colours have as many discs, and nothing else says whose it is.
    """
    if board is None and isinstance(positions, list | tuple) and positions:
        board = own_geometry(positions[0])
    analyst, parts = Analyst(book, solver, board), list[PositionArrays]()
    geometry = analyst.geometry
    for number, part in enumerate(_slices(positions, geometry)):
        parts.append(read_many(part, zero_based=zero_based, to_move=to_move, notation=notation, board=geometry))
        if faults := parts[-1].faults:
            first = min(faults)
            raise BadPositionError(number * ROWS_AT_ONCE + first, faults[first]) from faults[first]
    mover, discs = np.concatenate([part.mover for part in parts]), np.concatenate([part.discs for part in parts])
    with on_threads(analyst.solver, cpus) as workers:
        return ArrayScorer(geometry, analyst.book, workers).score(mover, discs, columns=columns, exact=exact)


def _slices(positions: Written, geometry: Geometry) -> Iterator[Written]:
    """The positions in parts that `read_many` takes. One position alone is refused, as its parts might be read."""
    grid = (geometry.height, geometry.width)
    if isinstance(positions, Mapping) and "observation" in positions:
        arrays = {key: _rows(positions[key]) for key in ("observation", "action_mask") if key in positions}
        if len(set(map(len, arrays.values()))) > 1 or getattr(arrays["observation"], "ndim", 4) != 4:
            raise NotationError(f"observations have the shape (n, {grid[0]}, {grid[1]}, 2), and masks (n, {grid[1]})")
        for start in range(0, len(arrays["observation"]) or 1, ROWS_AT_ONCE):
            yield {**positions, **{key: array[start : start + ROWS_AT_ONCE] for key, array in arrays.items()}}
        return
    if isinstance(positions, str | Mapping) or getattr(positions, "shape", None) == grid:
        shapes = f"(n, {geometry.height}, {geometry.width}) or (n, {geometry.cell_count})"
        raise NotationError(f"give many positions: a list, or an array of shape {shapes}")
    rows = _rows(positions)
    for start in range(0, len(rows) or 1, ROWS_AT_ONCE):
        yield rows[start : start + ROWS_AT_ONCE]


def _rows(given: Written) -> Written:
    return np.asarray(given) if hasattr(given, "__array__") else list(given)
