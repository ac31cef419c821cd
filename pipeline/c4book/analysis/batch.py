"""Scores for whole arrays of positions."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from c4book.analysis.analyst import Analyst, BookChoice
from c4book.analysis.boards import Many, read_many
from c4book.analysis.provers import prove_all
from c4book.book import ABSENT, Book, Values
from c4book.cluster import Workers, on_threads
from c4solver import Colour, InputError, NotationError, Solver, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.grid import as_array
from c4solver.notation import Written
from c4solver.scores import win_now

# Small enough that numpy's intermediate arrays stay in the processor's cache.
_SLICE = 1 << 13


class BadPositionError(InputError):
    """One of many positions cannot be used. `index` says which, and `cause` is the error that it gives alone."""

    def __init__(self, index: int, cause: InputError) -> None:
        super().__init__(index, cause)
        self.index, self.cause = index, cause

    def __str__(self) -> str:
        return f"position {self.index}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Scores:
    """The mover's scores, one row for each position. If they are not exact, they are 1, 0 and -1.

    `columns` has seven to a row, with ABSENT (-128) where no disc can be played; or none, if they were not asked for.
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
    to_move: str = Colour.RED,
    book: BookChoice = True,
    solver: Solver | None = None,
    cpus: int | None = None,
) -> Scores:
    """Scores an array of boards, PettingZoo observations, or a list of positions in any notation, on all cores.

    `to_move` has the turn on those boards where both colours have as many discs.
    """
    analyst, colour, parts = Analyst(book, solver), Colour.named(to_move), list[Many]()
    for number, part in enumerate(_slices(positions)):
        parts.append(read_many(part, zero_based, colour))
        for index, error in parts[-1].faults.items():
            raise BadPositionError(number * _SLICE + index, error) from error
    mover, discs = np.concatenate([part.mover for part in parts]), np.concatenate([part.discs for part in parts])
    with on_threads(analyst.solver, cpus) as workers:
        return score_many(mover, discs, columns, exact, analyst.book, workers)


def score_many(
    mover: Bitboards,
    discs: Bitboards,
    columns: bool,
    exact: bool,
    book: Book | None,
    workers: Workers,
    progress: Callable[[float], None] = lambda _: None,
) -> Scores:
    """Looks up what it can and has the rest proven. `progress` is told which share of the proofs is done."""
    values, open_places, open_keys = np.empty((len(mover), STANDARD.width if columns else 1), np.int8), [], []
    for start in range(0, len(mover), _SLICE):
        rows = slice(start, start + _SLICE)
        movers, boards = mover[rows, None], discs[rows, None]
        wanted: NDArray[np.bool_] | bool = True
        if columns:
            movers, boards, wanted = _children(mover[rows], discs[rows])
        values[rows], places, keys = _look_up(movers, boards, wanted, exact, book)
        open_places.append(places + start * values.shape[1])
        open_keys.append(keys)
    if sum(map(len, open_keys)):
        proven = prove_all(STANDARD, np.concatenate(open_keys), exact, workers, progress)
        values.put(np.concatenate(open_places), proven)
    if not columns:
        return Scores(values[:, 0], values[:, :0])
    np.negative(values, out=values)  # ABSENT is its own negative in eight bits
    score = np.maximum.reduce(list(values.T))
    over = np.flatnonzero(score == ABSENT)
    score[over] = _look_up(mover[over], discs[over], True, exact, None)[0]
    return Scores(score, values)


def _children(mover: Bitboards, discs: Bitboards) -> tuple[Bitboards, Bitboards, NDArray[np.bool_]]:
    """The position after each column, and whether that can be played."""
    landings = np.stack([bitboard.drop(STANDARD, discs, column) for column in STANDARD.columns], axis=1)
    legal = (landings != 0) & (bitboard.fours(STANDARD, mover ^ discs) == 0)[:, None]
    return np.broadcast_to((mover ^ discs)[:, None], landings.shape), discs[:, None] | landings, legal


def _look_up(
    mover: Bitboards, discs: Bitboards, wanted: NDArray[np.bool_] | bool, exact: bool, book: Book | None
) -> tuple[Values, Bitboards, Bitboards]:
    """The values that need no search, and the flat places and keys of the wanted positions that do."""
    values = book.lookup(bitboard.encode(STANDARD, mover, discs)) if book else np.full(discs.shape, ABSENT, np.int8)
    if book and exact and not book.exact:
        values[values != 0] = ABSENT
    values = np.where(wanted, values, ABSENT)
    places = np.flatnonzero((values == ABSENT) & wanted)
    mover, discs = mover.flat[places], discs.flat[places]
    ply = np.bitwise_count(discs).astype(np.int64)
    plain = np.select(
        [
            bitboard.fours(STANDARD, mover ^ discs) != 0,
            discs == STANDARD.all_cells,
            bitboard.winning_moves(STANDARD, mover, discs) != 0,
        ],
        [-win_now(STANDARD, ply - 1), 0, win_now(STANDARD, ply)],
        ABSENT,
    )
    values.put(places, plain)
    if not exact:
        values = np.where(values == ABSENT, values, np.sign(values))
    unknown = plain == ABSENT
    return values, places[unknown], bitboard.key(STANDARD, mover[unknown], discs[unknown])


def _slices(positions: Written) -> Iterator[Written]:
    if isinstance(positions, Mapping) and "observation" in positions:
        arrays = {key: as_array(positions[key]) for key in ("observation", "action_mask") if key in positions}
        if arrays["observation"].ndim != 4:
            raise NotationError(f"observations have the shape (n, {STANDARD.height}, {STANDARD.width}, 2)")
        for start in range(0, len(arrays["observation"]) or 1, _SLICE):
            yield {**positions, **{key: array[start : start + _SLICE] for key, array in arrays.items()}}
        return
    if isinstance(positions, str | Mapping) or getattr(positions, "shape", None) == (STANDARD.height, STANDARD.width):
        raise NotationError(
            "give many positions: a list, or an array of shape "
            f"(n, {STANDARD.height}, {STANDARD.width}) or (n, {STANDARD.cell_count})"
        )
    rows = np.asarray(positions) if hasattr(positions, "__array__") else list(positions)
    for start in range(0, len(rows) or 1, _SLICE):
        yield rows[start : start + _SLICE]
