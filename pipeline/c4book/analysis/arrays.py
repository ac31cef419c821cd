"""Scores for whole arrays of bitboards, which is how `analyze_many`, `label` and `sample` get theirs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from c4book.analysis.provers import prove_all
from c4book.cluster import Workers
from c4book.proving.book import BookOrProof
from c4solver import bitboard
from c4solver.backing_up import ABSENT, Values, column_values, final_values
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.scores import win_now

# Small enough that numpy's intermediate arrays stay in the processor's cache.
ROWS_AT_ONCE = 1 << 13
_TO_PROVE = 127  # Beyond any score. It holds the place of a value until the search has found it.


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


@dataclass(frozen=True)
class ArrayScorer:
    """Looks up in the book what it can, and has the workers prove the rest."""

    geometry: Geometry
    book: BookOrProof | None
    workers: Workers

    def score(
        self,
        mover: Bitboards,
        discs: Bitboards,
        *,
        columns: bool = True,
        exact: bool = True,
        progress: Callable[[float], None] = lambda _: None,
    ) -> ScoreArrays:
        """`progress` is told which share of the proofs is done."""
        geometry, open_keys = self.geometry, list[Bitboards]()

        def look_up(mover: Bitboards, discs: Bitboards) -> Values:
            found = _known_values(geometry, mover, discs, exact, self.book)
            unknown = np.flatnonzero(found == ABSENT)
            open_keys.append(bitboard.key(geometry, mover[unknown], discs[unknown]))
            found[unknown] = _TO_PROVE
            return found

        values = np.empty((len(mover), geometry.width if columns else 1), np.int8)
        for start in range(0, len(mover), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            if columns:
                values[rows] = column_values(geometry, mover[rows], discs[rows], look_up, exact)
            else:
                values[rows, 0] = look_up(mover[rows], discs[rows])
        if sum(map(len, open_keys)):
            proven = prove_all(geometry, np.concatenate(open_keys), exact, self.workers, progress)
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
