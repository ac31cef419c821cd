"""Streams a data file through the book and the search, a batch at a time."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from c4book import arrow
from c4book.analysis.arrays import ArrayScorer, ScoreArrays
from c4book.analysis.books import BookChoice, open_book
from c4book.cluster import on_machines
from c4book.datafiles.reading import read_rows
from c4book.datafiles.rows import DataFileError, ReadOptions, RowBatch
from c4book.files import atomic_output, refuse_own_input
from c4book.labels.grading import Grader, MoveColumn
from c4book.labels.positions import RowPositions, printable
from c4book.labels.totals import Labelled
from c4book.labels.writers import LabelledBatch, batch_writer
from c4book.progress import Progress, no_progress
from c4solver import Colour, InputError, Notation
from c4solver.backing_up import ABSENT
from c4solver.geometry import BoardChoice
from c4solver.notation import PositionArrays

MAX_REPORTED = 100

log = logging.getLogger("c4book")


def label(
    source: str | PathLike[str],
    output: str | PathLike[str],
    *,
    column: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    notation: str | None = None,
    board: BoardChoice = None,
    zero_based: bool = False,
    to_move: str | None = None,
    move_column: str | None = None,
    move_base: int | None = None,
    prefix: str = "c4_",
    exact: bool = True,
    book: BookChoice = True,
    force: bool = False,
    cpus: int | None = None,
    memory: int | str | None = None,
    address: str | None = None,
    progress: Progress = no_progress,
) -> Labelled:
    """Copies `source` to `output` with each row's scores added. Bad rows are logged, marked and counted, not raised."""
    if move_base not in (None, 0, 1) or (move_base is not None and move_column is None):
        raise InputError("--move-base is 0 or 1, and goes with --move-column")
    opened, geometry = open_book(book, board)
    options = ReadOptions(
        geometry, column, header, skip_rows, Notation.named(notation) if notation else None, zero_based
    )
    refuse_own_input(output, source)
    if opened:
        refuse_own_input(output, opened.name)
    batches = read_rows(Path(source), options)
    first = next(batches)
    write = batch_writer(Path(output), first.shape.kind)
    with atomic_output(output, force=force) as temporary, on_machines(address, cpus, memory, geometry) as workers:
        moves = None if move_column is None else MoveColumn(first, move_column, move_base, options)
        positions = RowPositions(first, options, None if to_move is None else Colour.named(to_move))
        scorer = ArrayScorer(geometry, opened, workers)
        labeller = _Labeller(positions, moves, prefix, exact, scorer, progress, Labelled(geometry=geometry))
        write(temporary, labeller.label_all(chain([first], batches)))
    return labeller.totals


@dataclass
class _Labeller:
    positions: RowPositions
    moves: MoveColumn | None
    prefix: str
    exact: bool
    scorer: ArrayScorer
    progress: Progress
    totals: Labelled

    def label_all(self, batches: Iterator[RowBatch]) -> Iterator[LabelledBatch]:
        for rows in batches:
            self._refuse_taken_names(rows)
            yield LabelledBatch(rows, self._label(rows))
            self.totals.rows += len(rows.numbers)
            self.progress("label", self.totals.rows, rows.total)

    def _refuse_taken_names(self, rows: RowBatch) -> None:
        columns = (f"column_{column}" for column in self.totals.geometry.columns)
        for added in ("outcome", "score", *columns, "best", "move_is_best", "move_keeps_result", "error"):
            if f"{self.prefix}{added}" in rows.names:
                raise DataFileError(f'the input has a column "{self.prefix}{added}" already: choose another --prefix')

    def _label(self, rows: RowBatch) -> dict[str, Any]:
        faults = dict(rows.faults)
        found = self.positions.read(rows, faults)
        sound = np.ones(len(rows.numbers), np.bool_)
        sound[list(faults)] = False
        self.totals.turns_assumed += int(found.turn_assumed[sound].sum())
        played = self.moves.read(rows, faults) if self.moves else None
        scores = self._score(found, sound, rows.total)
        added = score_columns(scores, self.exact)
        if played is not None:
            added |= Grader(self.totals.geometry, self.exact, self.totals).grade(played, scores, found.discs, faults)
        added["error"] = self._report(rows, faults)
        return {f"{self.prefix}{name}": array for name, array in added.items()}

    def _score(self, found: PositionArrays, sound: np.ndarray, total: int | None) -> ScoreArrays:
        """With ABSENT throughout the rows that are not `sound`."""
        count, geometry = len(sound), self.totals.geometry

        def show(share: float) -> None:
            self.progress("label", self.totals.rows + min(int(share * count), max(count - 1, 0)), total)

        show(0)
        proven = self.scorer.score(found.mover[sound], found.discs[sound], exact=self.exact, progress=show)
        scores = ScoreArrays(np.full(count, ABSENT, np.int8), np.full((count, geometry.width), ABSENT, np.int8))
        scores.score[sound], scores.columns[sound] = proven.score, proven.columns
        return scores

    def _report(self, rows: RowBatch, faults: dict[int, str]) -> pa.Array:
        """Logs and counts the faults, and gives them as a column."""
        if 0 in faults and not self.totals.rows and not rows.shape.header:
            faults[0] += " (if this line is a header, add --header; if a title, --skip-rows)"
        errors: list[str | None] = [None] * len(rows.numbers)
        for index in sorted(faults):
            errors[index] = printable(faults[index])
            self.totals.bad_rows += 1
            if self.totals.bad_rows <= MAX_REPORTED:
                log.warning("%s", fault := f"{rows.where(index)}: {errors[index]}")
                self.totals.first_fault = self.totals.first_fault or fault
        return pa.array(errors, pa.string())


def score_columns(scores: ScoreArrays, exact: bool) -> dict[str, Any]:
    """Where scores are not exact, outcomes stand in for the columns' and the position has none."""
    bad = scores.score == ABSENT
    best = scores.best & ~bad[:, None]
    ends = np.concatenate([[0], best.sum(axis=1).cumsum()]).astype(np.int32)
    as_column = arrow.scores if exact else arrow.outcomes
    return {
        "outcome": arrow.outcomes(scores.score),
        "score": arrow.scores(scores.score, exact),
        **{f"column_{index + 1}": as_column(own) for index, own in enumerate(scores.columns.T)},
        "best": pa.ListArray.from_arrays(ends, (np.nonzero(best)[1] + 1).astype(np.int8), mask=pa.array(bad)),
    }
