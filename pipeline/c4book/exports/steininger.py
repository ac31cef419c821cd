"""The book of Steininger's c4, such as `book-7x6.csv`: a hash, a best move and an exact score in each row."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from c4book.exports.formats import Excerpt, Exported
from c4book.exports.plain_csv import csv_writer
from c4solver import bitboard
from c4solver.bitboard import Bitboards, Bits
from c4solver.geometry import Geometry

_SCHEMA = pa.schema([("hash", pa.uint64()), ("move", pa.int8()), ("score", pa.int8())])


def write(excerpt: Excerpt, path: Path) -> Exported:
    """c4 loads the rows into its hash table, where a later one evicts an earlier, so the shallowest come last."""
    book, count = excerpt.book, 0
    deepest_first = replace(excerpt, plies=excerpt.plies[::-1])
    with csv_writer(path, _SCHEMA) as writer:
        for _, batches in groupby(deepest_first.batches(), key=lambda batch: batch[0]):
            rows = []
            for _, keys, scores in batches:
                hashes, mirrored = hashes_of(book.geometry, keys)
                moves = book.columns_many(keys).argmax(axis=1)
                moves = np.where(mirrored, book.geometry.width - 1 - moves, moves)
                rows.append(pa.record_batch([hashes.astype(np.uint64), moves, scores], _SCHEMA))
            table = pa.Table.from_batches(rows).combine_chunks()
            _, distinct = np.unique(table["hash"], return_index=True)
            writer.write_table(table.take(distinct))
            count += len(distinct)
    return Exported(count)


def hashes_of(geometry: Geometry, boards: Bitboards) -> tuple[Bitboards, NDArray[np.bool_]]:
    """Each board's hash, in which dead discs of both colours count as the mover's, and whether it is the mirror's."""
    own = boards | dead_discs(geometry, *bitboard.decode(geometry, boards))
    mirrored = bitboard.mirror(geometry, own)
    return np.minimum(own, mirrored), mirrored < own


def dead_discs(geometry: Geometry, mover: Bitboards, discs: Bitboards) -> Bitboards:
    """The discs that, by c4's own test, can be part of no four in any direction."""
    board = geometry.all_cells

    def ahead(cells: Bits, step: int) -> Bits:
        """The cells from which this step leads to one of `cells`."""
        return (cells >> step if step > 0 else cells << -step) & board

    opponent, empty, dead = mover ^ discs, board ^ discs, discs
    for line in geometry.directions:
        too_short = board ^ bitboard.line_cells(bitboard.line_starts(board, line), line)
        blocked = open_ended = np.zeros_like(discs)
        for step in (line, -line):
            at_the_end = board & ~ahead(board, -step)
            mixed = ahead(mover & ahead(opponent, 2 * step) | opponent & ahead(mover, 2 * step), step)
            blocked = blocked | (at_the_end & mixed)
            pairs = mover & ahead(mover, step) | opponent & ahead(opponent, step)
            open_ended = open_ended | ahead(empty | discs & ahead(empty, step) | pairs & ahead(empty, 2 * step), step)
        dead = dead & (too_short | blocked | ~open_ended)
    return dead
