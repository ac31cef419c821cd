"""Turns another program's book into readable rows, and compares it with ours. Nothing in it enters a book of ours."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c4book.arrow import move_strings, outcomes, scores
from c4book.book import ABSENT, Book, Values
from c4book.datafiles.kinds import FileKind, packed_output, refuse_false_ending
from c4book.datafiles.rows import ReadOptions
from c4book.exports.formats import READABLE, BookFormat, Records, choose
from c4book.exports.plain_csv import csv_writer
from c4book.exports.records import plies_of
from c4book.files import refuse_own_input
from c4book.progress import Progress, no_progress
from c4solver import InputError, bitboard
from c4solver.bitboard import Bitboards
from c4solver.geometry import STANDARD
from c4solver.kernel.orders import move_orders
from c4solver.scores import win_now

_BATCH = 1 << 16
_EXAMPLES = 10
_SCHEMA = pa.schema(
    [
        ("ply", pa.int8()),
        ("key", pa.int64()),
        ("moves", pa.string()),
        ("outcome", pa.string()),
        ("score", pa.int8()),
        ("our_outcome", pa.string()),
        ("our_score", pa.int8()),
        ("verdict", pa.string()),
    ]
)


@dataclass
class Comparison:
    """How many rows have each verdict, and the first rows that disagree.

    A row `agrees`, `differs`, or is `unchecked` because our book lacks it. It is `missing` if the file lacks it, which
    its program takes for a win, and our book says otherwise.
    """

    verdicts: Counter[str] = field(default_factory=Counter)
    examples: list[dict[str, str | int | None]] = field(default_factory=list)

    @property
    def disagreements(self) -> int:
        return self.verdicts["differs"] + self.verdicts["missing"]


def import_book(
    format: str,
    file: str | PathLike[str],
    out: str | PathLike[str],
    book: Book | str | PathLike[str] | None = None,
    *,
    column: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    force: bool = False,
    progress: Progress = no_progress,
) -> Comparison:
    """Writes the positions in `file` to the CSV file `out`, each beside its value in `book`.

    `column`, `header` and `skip_rows` say how a table is laid out, as for `label`.
    """
    book, comparison = book if isinstance(book, Book) else Book(book), Comparison()
    form = choose(format, READABLE, "import", book)
    options = ReadOptions(STANDARD, column, header, skip_rows)
    if form.kind is not FileKind.CSV and options != ReadOptions(STANDARD):
        raise InputError(f"a {format} file is no table: leave out --column, --header and --skip-rows")
    refuse_false_ending(Path(out), FileKind.CSV)
    refuse_own_input(out, file)
    refuse_own_input(out, book.name)
    with packed_output(out, force=force) as temporary, csv_writer(temporary, _SCHEMA) as writer:
        for batch in _compare(form, form.read(Path(file), options), book, progress):
            writer.write_batch(batch)
            counts = pc.value_counts(batch["verdict"]).to_pylist()
            comparison.verdicts.update({count["values"]: count["counts"] for count in counts})
            wrong = batch.filter(pc.is_in(batch["verdict"], pa.array(["differs", "missing"])))
            comparison.examples += wrong[: _EXAMPLES - len(comparison.examples)].to_pylist()
    return comparison


def _compare(form: BookFormat, records: Records, book: Book, progress: Progress) -> Iterator[pa.RecordBatch]:
    def differ(theirs: Values, ours: Values) -> np.ndarray:
        return np.asarray(theirs != ours if form.exact and book.exact else np.sign(theirs) != np.sign(ours))

    def rows(boards: Bitboards, theirs: Values, ours: Values, verdicts: pa.Array) -> pa.RecordBatch:
        plies = plies_of(boards)
        position = [
            plies.astype(np.int8),
            bitboard.key(STANDARD, *bitboard.decode(STANDARD, boards)),
            _moves(boards, plies),
        ]
        values = [outcomes(theirs), scores(theirs, form.exact), outcomes(ours), scores(ours, book.exact)]
        return pa.record_batch([*position, *values, verdicts], _SCHEMA)

    listed = np.zeros(book.index.size, np.bool_)
    progress("import", 0, len(records.boards))
    for start in range(0, len(records.boards), _BATCH):
        boards, theirs = records.boards[start : start + _BATCH], records.values[start : start + _BATCH]
        ours = book.lookup(boards)
        verdicts = pa.array(["agrees", "differs", "unchecked"]).take(np.where(ours == ABSENT, 2, differ(theirs, ours)))
        yield rows(boards, theirs, ours, verdicts)
        listed[book.index.slots(bitboard.key(STANDARD, *bitboard.decode(STANDARD, boards[ours != ABSENT])))] = True
        progress("import", start + len(boards), len(records.boards))

    if form.complete and form.ply and form.ply in book.plies:
        for keys, ours in book.batches(form.ply):
            implied = np.full_like(ours, win_now(STANDARD, form.ply))
            missing = ~listed[book.index.slots(keys)] & differ(implied, ours)
            if missing.any():
                yield rows(keys[missing], implied[missing], ours[missing], pa.repeat("missing", int(missing.sum())))


def _moves(boards: Bitboards, plies: Bitboards) -> pa.Array:
    """A move string for each board, or null if no game reaches it."""
    strings, places = [], np.full(len(boards), -1)
    for ply in np.unique(plies).tolist():
        chosen = np.flatnonzero(plies == ply)
        reached, orders = move_orders(STANDARD, *bitboard.decode(STANDARD, boards[chosen]), 0, ply)
        places[chosen[reached]] = places.max() + 1 + np.arange(reached.sum())
        strings.append(move_strings(STANDARD, "", orders[reached]))
    return pa.concat_arrays(strings).take(pa.array(places, mask=places < 0))
