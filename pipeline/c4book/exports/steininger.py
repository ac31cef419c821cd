"""The `book-7x6.csv` of Steininger's c4: a hash, a best move and an exact score in each row."""

from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from c4book.exports.formats import Selection, Written
from c4solver import bitboard
from c4solver.bitboard import Bitboards, Bits
from c4solver.geometry import STANDARD

_SCHEMA = pa.schema([("hash", pa.int64()), ("move", pa.int8()), ("score", pa.int8())])


def write(selection: Selection, path: Path) -> Written:
    count = 0
    with pyarrow.csv.CSVWriter(path, _SCHEMA, write_options=pyarrow.csv.WriteOptions(quoting_header="none")) as writer:
        for _, batches in groupby(selection.batches(), key=lambda batch: batch[0]):
            rows = []
            for _, keys, scores in batches:
                hashes, mirrored = hashes_of(keys)
                moves = selection.book.columns_many(keys).argmax(axis=1)
                rows.append(
                    pa.record_batch([hashes, np.where(mirrored, STANDARD.width - 1 - moves, moves), scores], _SCHEMA)
                )
            table = pa.Table.from_batches(rows).combine_chunks()
            _, distinct = np.unique(table["hash"], return_index=True)
            writer.write_table(table.take(distinct))
            count += len(distinct)
    return Written(count)


def hashes_of(boards: Bitboards) -> tuple[Bitboards, NDArray[np.bool_]]:
    """Each board's hash, in which dead discs of both colours count as the mover's, and whether it is the mirror's."""
    own = boards | dead_discs(*bitboard.decode(STANDARD, boards))
    mirrored = bitboard.mirror(STANDARD, own)
    return np.minimum(own, mirrored), mirrored < own


def dead_discs(mover: Bitboards, discs: Bitboards) -> Bitboards:
    """The discs that, by c4's own test, can be part of no four in any direction."""
    opponent, empty, dead = mover ^ discs, STANDARD.all_cells ^ discs, discs
    for line in STANDARD.directions:
        too_short = STANDARD.all_cells ^ bitboard.line_cells(bitboard.line_starts(STANDARD.all_cells, line), line)
        blocked = open_ended = np.zeros_like(discs)
        for step in (line, -line):
            at_the_end = STANDARD.all_cells & ~_ahead(STANDARD.all_cells, -step)
            mixed = _ahead(mover & _ahead(opponent, 2 * step) | opponent & _ahead(mover, 2 * step), step)
            blocked = blocked | (at_the_end & mixed)
            pairs = mover & _ahead(mover, step) | opponent & _ahead(opponent, step)
            open_ended = open_ended | _ahead(
                empty | discs & _ahead(empty, step) | pairs & _ahead(empty, 2 * step), step
            )
        dead = dead & (too_short | blocked | ~open_ended)
    return dead


def _ahead(cells: Bits, step: int) -> Bits:
    """The cells from which this step leads to one of `cells`."""
    return (cells >> step if step > 0 else cells << -step) & STANDARD.all_cells
