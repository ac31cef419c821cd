"""Reads the move that an agent chose in each row, and says how good its choices were."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from c4book.analysis.arrays import ScoreArrays
from c4book.datafiles.columns import chosen_columns, no_such_column
from c4book.datafiles.rows import ReadOptions, RowBatch, cells
from c4book.labels.counting import CountingEvidence, own_counts
from c4book.labels.positions import printable
from c4book.labels.totals import Labelled, Rate, stages
from c4solver import InputError, Outcome
from c4solver.backing_up import ABSENT
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.notation import read_column

_NO_MOVE, _NO_COLUMN = 0, -1
_MISSING = ("", "nan", "none", "null")

log = logging.getLogger("c4book")


class MoveColumn:
    """Unless its `base` is given, it counts as Kaggle does in an episode, and else as the positions do."""

    def __init__(self, first: RowBatch, name: str, base: int | None, options: ReadOptions) -> None:
        if len(found := chosen_columns(first.names, name)) != 1:
            raise no_such_column(first.names, name, options.geometry)
        self._place, self._name, self._geometry = found[0], printable(first.names[found[0]]), options.geometry
        self._as_positions = base is None and not first.shape.episodes
        self._counting = CountingEvidence()
        if base is None:
            base = 0 if options.zero_based or first.shape.episodes else 1
        self._base = base
        count = "as each row says" if self._as_positions and own_counts(first) else f"from {base}"
        log.info('Reading the move from column "%s", counted %s.', self._name, count)

    def read(self, rows: RowBatch, faults: dict[int, str]) -> NDArray[np.int64]:
        """Each row's column, from 1, or 0 if it has none. Adds to `faults` the rows that have something else."""
        texts = [str(move).strip() for move in cells(rows.columns[self._place])]
        readings = np.array([_readings(text, self._geometry) for text in texts], np.int64).reshape(-1, 2)
        readings[list(rows.faults)] = _NO_MOVE
        stated = own_counts(rows) if self._as_positions else {}
        bases = np.full(len(texts), self._base)
        bases[list(stated)] = [0 if zero_based else 1 for zero_based in stated.values()]
        played: NDArray[np.int64] = readings[np.arange(len(texts)), bases]
        if self._as_positions:
            readings[list(stated)] = _NO_MOVE  # They are no evidence about the other rows.
            self._check_counting(rows, texts, readings)
        for index in np.flatnonzero(played == _NO_COLUMN).tolist():
            columns = f"from {bases[index]} to {bases[index] + self._geometry.width - 1}"
            faults.setdefault(index, f'the move "{texts[index]:.20}" is not a column {columns}')
        return np.maximum(played, _NO_MOVE)

    def _check_counting(self, rows: RowBatch, texts: list[str], readings: NDArray[np.int64]) -> None:
        own, other = readings[:, self._base], readings[:, 1 - self._base]
        contradicting = np.flatnonzero((own == _NO_COLUMN) & (other > 0)).tolist()
        first = [f"has {texts[index]:.20} in {rows.where(index)}" for index in contradicting[:1]]
        self._counting.weigh(
            int(np.count_nonzero((own > 0) & (other == _NO_COLUMN))),
            len(contradicting),
            f'the move column "{self._name}" {"".join(first)}',
            f"if that column counts from {1 - self._base}, add --move-base {1 - self._base}",
        )


@dataclass
class Grader:
    geometry: Geometry
    exact: bool
    totals: Labelled

    def grade(
        self, played: NDArray[np.int64], scores: ScoreArrays, discs: Bitboards, faults: dict[int, str]
    ) -> dict[str, Any]:
        """The columns to add. Counts the moves in the totals, and adds to `faults` those that cannot be played."""
        legal = scores.columns != ABSENT
        chosen = np.arange(len(played)), played - 1
        graded = (played != _NO_MOVE) & legal[chosen]
        for index in np.flatnonzero((played != _NO_MOVE) & ~graded).tolist():
            cause = "its column is full" if legal[index].any() else "the game is over"
            faults.setdefault(index, f"the move cannot be played: {cause}")
        keeping = legal & (np.sign(scores.columns) == scores.outcome[:, None])
        best = legal & scores.best & self.exact
        self.totals.moves += int(graded.sum())
        self.totals.kept_results += int((graded & keeping[chosen]).sum())
        self.totals.best_moves += int((graded & best[chosen]).sum())

        plies = np.bitwise_count(discs).astype(np.int64)
        groups = {"all": graded} | {Outcome.of(sign).value: scores.outcome == sign for sign in (1, 0, -1)}
        groups |= {name: (plies >= own.start) & (plies < own.stop) for name, own in stages(self.geometry).items()}
        for rates, right in ((self.totals.keeping_rates, keeping), (self.totals.best_rates, best)):
            chance = right.sum(axis=1) / np.maximum(legal.sum(axis=1), 1)
            mattered = graded & (chance > 0) & (chance < 1)
            for name, members in groups.items():
                rows = mattered & members
                rates[name] = rates.get(name, Rate()).plus(rows.sum(), right[chosen][rows].sum(), chance[rows].sum())
        return {
            "move_is_best": pa.array(best[chosen], mask=~(graded & self.exact)),
            "move_keeps_result": pa.array(keeping[chosen], mask=~graded),
        }


@lru_cache(256)
def _readings(text: str, geometry: Geometry) -> tuple[int, ...]:
    """The column if the count starts at 0, and if it starts at 1."""
    columns = [_NO_MOVE if text.lower() in _MISSING else _NO_COLUMN] * 2
    for base in (0, 1):
        with suppress(InputError):
            columns[base] = read_column(text, zero_based=base == 0, board=geometry)
    return tuple(columns)
