"""Streams a data file through the book and the search, a batch at a time."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from c4book import arrow
from c4book.analysis.analyst import BookChoice, open_book
from c4book.analysis.batch import ScoreArrays, score_many
from c4book.book import ABSENT, Book
from c4book.cluster import Workers, on_machines
from c4book.files import atomic_output, refuse_own_input
from c4book.labels.readers import count_rows, read_batches
from c4book.labels.rows import BATCH_ROWS, UCI_NAMES, Batch, DataFileError, Format, cells, find_column, no_such_column
from c4book.labels.writers import Labels, write_batches
from c4book.progress import Progress, no_progress
from c4solver import Colour, InputError, Remedy, ZeroBasedError
from c4solver.geometry import STANDARD
from c4solver.notation import read_column, read_many, read_position

MAX_REPORTED = 100

_ADDED = ["outcome", "score", *(f"column_{column}" for column in STANDARD.columns), "best", "error"]
_ADDED += ["move_is_best", "move_keeps_result"]
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".zip", ".bz2", ".xz", ".zst", ".npy", ".npz", ".db", ".sqlite", ".feather")

log = logging.getLogger("c4book")


@dataclass
class Labelled:
    """Counts of the rows and of the bad ones, and of the moves that were graded, were best and kept the result."""

    rows: int = 0
    bad_rows: int = 0
    moves: int = 0
    best_moves: int = 0
    kept_results: int = 0


def label(
    source: str | PathLike[str],
    output: str | PathLike[str],
    *,
    column: str | None = None,
    move_column: str | None = None,
    prefix: str = "c4_",
    exact: bool = True,
    zero_based: bool = False,
    to_move: str = Colour.RED,
    book: BookChoice = True,
    force: bool = False,
    cpus: int | None = None,
    memory: int | str | None = None,
    address: str | None = None,
    progress: Progress = no_progress,
) -> Labelled:
    """Copies `source` to `output` with each row's scores added. Bad rows are logged, marked and counted, not raised."""
    source, output, colour, opened = Path(source), Path(output), Colour.named(to_move), open_book(book)[0]
    kind, gzipped = Format.of(output, Format.of(source, Format.TEXT)), output.suffix.lower() == ".gz"
    if gzipped and kind is Format.PARQUET:
        raise DataFileError(f"Parquet is compressed already: leave .gz off {output}")
    if output.suffix.lower() in _NOT_WRITTEN:
        raise DataFileError(f"cannot write {output.suffix} files: end {output} in .csv, .tsv, .jsonl or .parquet")
    refuse_own_input(output, source)
    batches = read_batches(source, column)
    first = next(batches)
    with atomic_output(output, force=force) as temporary, on_machines(address, cpus, memory) as workers:
        labeller = _Labeller(source, move_column, prefix, exact, zero_based, colour, opened, workers, progress)
        write_batches(temporary, kind, gzipped, labeller.label_all(chain([first], batches)))
    return labeller.totals


@dataclass
class _Labeller:
    source: Path
    move_column: str | None
    prefix: str
    exact: bool
    zero_based: bool
    to_move: Colour
    book: Book | None
    workers: Workers
    progress: Progress
    saw_empty: bool = False

    def __post_init__(self) -> None:
        self.totals, self.expected = Labelled(), count_rows(self.source)
        self.unit = "line" if self.expected is None else "row"

    def label_all(self, batches: Iterator[Batch]) -> Iterator[Labels]:
        for rows in batches:
            if self.expected is None and len(rows.numbers) < BATCH_ROWS:
                self.expected = self.totals.rows + len(rows.numbers)
            yield Labels(rows, self._label(rows))
            self.totals.rows += len(rows.numbers)
            self.progress("label", self.totals.rows, self.expected)

    def _label(self, rows: Batch) -> dict[str, Any]:
        count, faults = len(rows.numbers), dict(rows.faults)
        mover, discs, errors, _ = read_many(
            self._positions(rows, faults), zero_based=self.zero_based, to_move=self.to_move
        )
        for index, error in errors.items():
            self._blame(rows, faults, index, error)
        moves = self._moves(rows, faults.copy())
        for name in rows.names:
            if name in {f"{self.prefix}{added}" for added in _ADDED}:
                raise DataFileError(f'{self.source} has a column "{name}" already: choose another --prefix')

        def show(share: float) -> None:
            self.progress("label", self.totals.rows + min(int(share * count), max(count - 1, 0)), self.expected)

        show(0)
        good = np.ones(count, np.bool_)
        good[list(faults)] = False
        found = score_many(STANDARD, mover[good], discs[good], True, self.exact, self.book, self.workers, show)
        scores = ScoreArrays(np.full(count, ABSENT, np.int8), np.full((count, STANDARD.width), ABSENT, np.int8))
        scores.score[good], scores.columns[good] = found.score, found.columns
        added = _score_columns(scores, self.exact)
        if moves is not None:
            added |= self._grade(scores, moves, faults)
        added["error"] = pa.array([_clean(faults.get(index)) for index in range(count)], pa.string())
        self._report(rows, faults)
        return {f"{self.prefix}{name}": array for name, array in added.items()}

    def _positions(self, rows: Batch, faults: dict[int, str]) -> list[Any]:
        columns = [cells(rows.columns[index]) for index in rows.position]
        if len(columns) == 1:
            written = list(columns[0])
        else:
            written = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
        if "" in written and not self.saw_empty and (index := written.index("")) not in faults:
            log.info("Empty positions, first in %s %d, are read as the empty board.", self.unit, rows.numbers[index])
            self.saw_empty = True
        uci = rows.names[rows.position[-1]].strip().lower() == UCI_NAMES[-1] and len(columns) > 1
        for index, position in enumerate(written):
            try:
                if position is None:
                    raise InputError("the position is missing")
                if uci:
                    written[index] = read_position(position, notation="columns").position
                elif type(position) is int and not self.zero_based:
                    written[index] = str(position)
            except InputError as error:
                faults.setdefault(index, str(error))
            if index in faults:
                written[index] = ""
        return written

    def _moves(self, rows: Batch, faults: dict[int, str]) -> list[int | str] | None:
        """Each row's column: 0 where it has none, and a message where it has something else."""
        if self.move_column is None:
            return None
        if (place := find_column(rows.names, self.move_column)) is None:
            raise no_such_column(rows.names, self.move_column)
        moves = list[int | str]()
        for index, move in enumerate(cells(rows.columns[place])):
            try:
                moves.append(0 if index in faults or move is None else _read_move(str(move), self.zero_based))
            except InputError as error:
                self._blame(rows, faults, index, error)
                moves.append(f'the move "{move!s:.20}" is not a column')
        return moves

    def _grade(self, scores: ScoreArrays, moves: list[int | str], faults: dict[int, str]) -> dict[str, Any]:
        faults.update({index: move for index, move in enumerate(moves) if isinstance(move, str)})
        played = np.array([0 if isinstance(move, str) else move for move in moves], np.int64)
        reached = scores.columns[np.arange(len(played)), played - 1]
        for index in np.flatnonzero((played > 0) & (reached == ABSENT)).tolist():
            over = (scores.columns[index] == ABSENT).all()
            faults[index] = f"the move cannot be played: {'the game is over' if over else 'its column is full'}"
        graded = (played > 0) & (reached != ABSENT)
        best, keeps = graded & (reached == scores.score), graded & (np.sign(reached) == scores.outcome)
        self.totals.moves += int(graded.sum())
        self.totals.best_moves += int(best.sum()) * self.exact
        self.totals.kept_results += int(keeps.sum())
        is_best = pa.array(best, mask=~(graded & self.exact))
        return {"move_is_best": is_best, "move_keeps_result": pa.array(keeps, mask=~graded)}

    def _blame(self, rows: Batch, faults: dict[int, str], index: int, error: InputError) -> None:
        if isinstance(error, ZeroBasedError):
            where = f"{self.unit} {rows.numbers[index]} of {self.source}"
            cause = error.worded(Remedy.as_flag)
            raise DataFileError(f"{where}: {cause}. Nothing was written, since other rows might be misread")
        faults.setdefault(index, str(error))

    def _report(self, rows: Batch, faults: dict[int, str]) -> None:
        for index in sorted(faults)[: max(MAX_REPORTED - self.totals.bad_rows, 0)]:
            log.warning("%s %d: %s", self.unit, rows.numbers[index], _clean(faults[index]))
        self.totals.bad_rows += len(faults)


def _score_columns(scores: ScoreArrays, exact: bool) -> dict[str, Any]:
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


@lru_cache(64)
def _read_move(move: str, zero_based: bool) -> int:
    return 0 if move.strip() in ("", "nan") else read_column(move, zero_based=zero_based)


def _clean(message: str | None) -> str | None:
    """A message quotes the row, which may hold line breaks, control codes or bytes that are not text."""
    return message and "".join(letter if letter.isprintable() else "?" for letter in message)
