"""The layout of John Tromp's UCI data set: 42 cells, column by column, and the outcome for the first player."""

from pathlib import Path

import numpy as np

from c4book.datafiles.columns import cell_names, find_column
from c4book.datafiles.reading import read_rows
from c4book.datafiles.rows import DataFileError, ReadOptions, RowBatch, cells
from c4book.exports.formats import Excerpt, Exported, ForeignFileError, Records
from c4book.exports.records import unfinished
from c4solver import Outcome, bitboard
from c4solver.geometry import STANDARD

_CELLS = STANDARD.cells_of(STANDARD.all_cells)
_BITS = np.array([STANDARD.cell(column, row) for column, row in _CELLS])
_FIRST, _SECOND, _BLANK = range(3)
_MARKS = {"x": _FIRST, "o": _SECOND, "b": _BLANK}
_SIGNS = {Outcome.of(sign).value: sign for sign in (-1, 0, 1)}
_OUTCOME_NAMES = ("class", "outcome", "result")


def write(excerpt: Excerpt, path: Path) -> Exported:
    count = 0
    with path.open("w", newline="") as file:
        for _, keys, values in excerpt.batches():
            first, discs = bitboard.decode(STANDARD, keys)
            threats = [bitboard.winning_moves(STANDARD, stones, discs) for stones in (first, first ^ discs)]
            quiet = (threats[0] | threats[1]) == 0
            marks = np.where(discs[quiet, None] & _BITS, np.where(first[quiet, None] & _BITS, "x", "o"), "b")
            for row, value in zip(marks.tolist(), values[quiet].tolist(), strict=True):
                file.write(f"{','.join(row)},{Outcome.of(value)}\n")
            count += len(marks)
    return Exported(count)


def read(path: Path, options: ReadOptions) -> Records:
    try:
        parts = [_records(path, rows) for rows in read_rows(path, options)]
    except DataFileError as error:
        raise ForeignFileError(str(error)) from None
    return Records(*map(np.concatenate, zip(*parts, strict=True)))


def _records(path: Path, rows: RowBatch) -> Records:
    if rows.total == 0 or len(rows.shape.position) != len(_CELLS):
        raise ForeignFileError(
            f"{path} has no row of {len(_CELLS)} cells (x, o or b) and an outcome (win, draw or loss)"
        )
    if rows.faults:
        index = min(rows.faults)
        raise ForeignFileError(f"{path}, {rows.where(index)}: {rows.faults[index]}")

    def decoded(place: int, meanings: dict[str, int], what: str) -> np.ndarray:
        column = list(map(str, cells(rows.columns[place])))
        known = {text: meanings.get(text.strip().lower()) for text in dict.fromkeys(column)}
        if (text := next((text for text, meaning in known.items() if meaning is None), None)) is not None:
            where = rows.where(column.index(text))
            raise ForeignFileError(f"{path}, {where}: {what} is {text[:20]!r}, not one of {', '.join(meanings)}")
        return np.array([known[text] for text in column], np.int8)

    first, discs = np.zeros((2, len(rows.numbers)), np.int64)
    for place, name, bit in zip(rows.shape.position, cell_names(STANDARD), _BITS, strict=True):
        marks = decoded(place, _MARKS, f"cell {name}")
        first, discs = first | bit * (marks == _FIRST), discs | bit * (marks != _BLANK)
    signs = decoded(_outcome_column(path, rows), _SIGNS, "the outcome")
    second_to_move = np.bitwise_count(discs) % 2 == 1
    boards = bitboard.encode(STANDARD, first ^ discs * second_to_move, discs)
    valid = unfinished(boards) & ((discs + STANDARD.bottom) & discs == 0)
    if not valid.all():
        where = rows.where(int(valid.argmin()))
        raise ForeignFileError(f"{path}, {where}: a disc floats, the sides have not taken turns, or the game is over")
    return Records(boards, np.where(second_to_move, -signs, signs))


def _outcome_column(path: Path, rows: RowBatch) -> int:
    """The one that is named so, or else the only other that has a name. Without a header, the one after the cells."""
    named = [place for name in _OUTCOME_NAMES if (place := find_column(rows.names, name)) is not None]
    others = [place for place, name in enumerate(rows.names) if name.strip() and place not in rows.shape.position]
    if not rows.shape.header:
        others = [place for place in others if place == rows.shape.position[-1] + 1]
    if len(named or others) != 1:
        raise ForeignFileError(f'{path} needs one outcome in each row: after the cells, or in a column named "outcome"')
    return (named or others)[0]
