"""Scores for whole arrays of positions."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from c4book.analysis.analyst import Analyst, BookChoice
from c4book.analysis.provers import prove_all
from c4book.cluster import Workers, on_threads
from c4book.proving.book import BookOrProof
from c4solver import InputError, NotationError, Solver, bitboard
from c4solver.backing_up import ABSENT, Values, column_values, final_values
from c4solver.bitboard import Bitboards
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation import PositionArrays, Written, own_geometry, read_many
from c4solver.scores import win_now

# Small enough that numpy's intermediate arrays stay in the processor's cache.
_SLICE = 1 << 13
_TO_PROVE = 127  # Beyond any score. It holds the place of a value until the search has found it.


class BadPositionError(InputError):
    """One of many positions cannot be used. `index` says which, and `cause` is the error that it gives alone."""

    def __init__(self, index: int, cause: InputError) -> None:
        super().__init__(index, cause, remedy=cause.remedy)
        self.index, self.cause = index, cause

    def _cause(self) -> str:
        return f"position {self.index}: {self.cause.message}"


@dataclass(frozen=True, slots=True)
class ScoreArrays:
    """The mover's scores, one row for each position. If they are not exact, they are 1, 0 and -1.

    `columns` has ABSENT (-128) where no disc can be played. If they were not asked for, its rows are empty.
    """

    score: Values
    columns: Values

    @property
    def outcome(self) -> Values:
        """1 for a win, 0 for a draw and -1 for a loss."""
        return np.sign(self.score)

    @property
    def best(self) -> NDArray[np.bool_]:
        """Which columns are best."""
        best: NDArray[np.bool_] = self.columns == self.score[:, None]
        return best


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
        for index, error in parts[-1].faults.items():
            raise BadPositionError(number * _SLICE + index, error) from error
    mover, discs = np.concatenate([part.mover for part in parts]), np.concatenate([part.discs for part in parts])
    with on_threads(analyst.solver, cpus) as workers:
        return score_many(geometry, mover, discs, columns, exact, analyst.book, workers)


def score_many(
    geometry: Geometry,
    mover: Bitboards,
    discs: Bitboards,
    columns: bool,
    exact: bool,
    book: BookOrProof | None,
    workers: Workers,
    progress: Callable[[float], None] = lambda _: None,
) -> ScoreArrays:
    """Looks up what it can and has the rest proven. `progress` is told which share of the proofs is done."""
    open_keys = list[Bitboards]()

    def look_up(mover: Bitboards, discs: Bitboards) -> Values:
        found = _known_values(geometry, mover, discs, exact, book)
        unknown = np.flatnonzero(found == ABSENT)
        open_keys.append(bitboard.key(geometry, mover[unknown], discs[unknown]))
        found[unknown] = _TO_PROVE
        return found

    values = np.empty((len(mover), geometry.width if columns else 1), np.int8)
    for start in range(0, len(mover), _SLICE):
        rows = slice(start, start + _SLICE)
        if columns:
            values[rows] = column_values(geometry, mover[rows], discs[rows], look_up, exact)
        else:
            values[rows, 0] = look_up(mover[rows], discs[rows])
    if sum(map(len, open_keys)):
        proven = prove_all(geometry, np.concatenate(open_keys), exact, workers, progress)
        side = -1 if columns else 1  # After a column, the position is the opponent's.
        values[values == side * _TO_PROVE] = side * proven
    if not columns:
        return ScoreArrays(values[:, 0], values[:, :0])
    score = np.maximum.reduce(list(values.T))
    over = np.flatnonzero(score == ABSENT)
    score[over] = final_values(geometry, mover[over], discs[over], exact)
    return ScoreArrays(score, values)


def _known_values(
    geometry: Geometry, mover: Bitboards, discs: Bitboards, exact: bool, book: BookOrProof | None
) -> Values:
    """The values that need no search: the book's, finished games' and wins in one. The others are ABSENT."""
    values = book.lookup(bitboard.encode(geometry, mover, discs)) if book else np.full(len(discs), ABSENT, np.int8)
    if book and exact and not book.exact:
        values[values != 0] = ABSENT
    lacking = np.flatnonzero(values == ABSENT)
    mover, discs = mover[lacking], discs[lacking]
    plain = final_values(geometry, mover, discs)
    wins = (plain == ABSENT) & (bitboard.winning_moves(geometry, mover, discs) != 0)
    plain[wins] = win_now(geometry, np.bitwise_count(discs[wins]).astype(np.int64))
    values[lacking] = plain
    return values if exact else np.where(values == ABSENT, values, np.sign(values))


def _slices(positions: Written, geometry: Geometry) -> Iterator[Written]:
    """The positions in parts that `read_many` takes. One position alone is refused, as its parts might be read."""
    grid = (geometry.height, geometry.width)
    if isinstance(positions, Mapping) and "observation" in positions:
        arrays = {key: _rows(positions[key]) for key in ("observation", "action_mask") if key in positions}
        if len(set(map(len, arrays.values()))) > 1 or getattr(arrays["observation"], "ndim", 4) != 4:
            raise NotationError(f"observations have the shape (n, {grid[0]}, {grid[1]}, 2), and masks (n, {grid[1]})")
        for start in range(0, len(arrays["observation"]) or 1, _SLICE):
            yield {**positions, **{key: array[start : start + _SLICE] for key, array in arrays.items()}}
        return
    if isinstance(positions, str | Mapping) or getattr(positions, "shape", None) == grid:
        shapes = f"(n, {geometry.height}, {geometry.width}) or (n, {geometry.cell_count})"
        raise NotationError(f"give many positions: a list, or an array of shape {shapes}")
    rows = _rows(positions)
    for start in range(0, len(rows) or 1, _SLICE):
        yield rows[start : start + _SLICE]


def _rows(given: Written) -> Written:
    return np.asarray(given) if hasattr(given, "__array__") else list(given)
