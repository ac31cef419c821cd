"""The layout of John Tromp's UCI data set: 42 cells, column by column, and the outcome for the first player."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from c4book.exports.formats import ForeignFileError, Records, Selection, Written
from c4book.exports.records import read_file, unfinished
from c4book.labels.rows import UCI_NAMES
from c4solver import Outcome, bitboard
from c4solver.geometry import STANDARD

_LARGEST_FILE = 1 << 26
_BITS = np.array([STANDARD.cell(column, row) for column, row in STANDARD.cells_of(STANDARD.all_cells)])
_MARKS = {"x", "o", "b"}
_SIGNS = {Outcome.of(sign).value: sign for sign in (-1, 0, 1)}
_OUTCOME_NAMES = ("class", "outcome", "result")


def write(selection: Selection, path: Path) -> Written:
    count = 0
    with path.open("w", newline="") as file:
        for _, keys, values in selection.batches():
            first, discs = bitboard.decode(STANDARD, keys)
            quiet = (
                bitboard.winning_moves(STANDARD, first, discs) | bitboard.winning_moves(STANDARD, first ^ discs, discs)
            ) == 0
            marks = np.where(discs[quiet, None] & _BITS, np.where(first[quiet, None] & _BITS, "x", "o"), "b")
            for cells, value in zip(marks.tolist(), values[quiet].tolist(), strict=True):
                file.write(f"{','.join(cells)},{Outcome.of(value)}\n")
            count += len(marks)
    return Written(count)


def read(path: Path) -> Records:
    rows = list(_rows(path))
    if not rows:
        raise ForeignFileError(
            f"{path} has no row of {STANDARD.cell_count} cells (x, o or b) and an outcome (win, draw or loss)"
        )
    lines, grids, signs = zip(*rows, strict=True)
    marks = np.frombuffer("".join(grids).encode(), np.uint8).reshape(-1, STANDARD.cell_count)
    first, discs = (np.einsum("rc,c->r", held, _BITS) for held in (marks == ord("x"), marks != ord("b")))
    second_to_move = np.bitwise_count(discs) % 2 == 1
    boards = bitboard.encode(STANDARD, first ^ discs * second_to_move, discs)
    valid = unfinished(boards) & ((discs + STANDARD.bottom) & discs == 0)
    if not valid.all():
        raise ForeignFileError(
            f"{path}, line {lines[valid.argmin()]}: a disc floats, the sides have not taken turns, or the game is over"
        )
    return Records(boards, np.where(second_to_move, np.negative(signs), signs).astype(np.int8))


def _rows(path: Path) -> Iterator[tuple[int, str, int]]:
    """The line number, cells and outcome of each row. A title and a header may come first."""
    places, started = None, False
    for line, fields in _fields(path):
        if set(UCI_NAMES) <= set(fields):
            named = [place for place, name in enumerate(fields) if name in _OUTCOME_NAMES]
            others = [place for place, name in enumerate(fields) if name and name not in UCI_NAMES]
            if len(named or others) != 1:
                raise ForeignFileError(f'{path}, line {line}: name exactly one column "outcome"')
            places = [*map(fields.index, UCI_NAMES), *(named or others)]
        elif started or sum(field in _MARKS for field in fields) > 1:
            started = True
            *cells, outcome = [(fields[place : place + 1] or [""])[0] for place in places] if places else fields
            if len(cells) != STANDARD.cell_count:
                raise ForeignFileError(
                    f"{path}, line {line}: it has {len(fields)} fields, not {STANDARD.cell_count} cells and an outcome"
                )
            if not _MARKS.issuperset(cells):
                name, mark = next(pair for pair in zip(UCI_NAMES, cells, strict=True) if pair[1] not in _MARKS)
                raise ForeignFileError(f"{path}, line {line}: cell {name} is {mark[:20]!r}, not x, o or b")
            if outcome not in _SIGNS:
                raise ForeignFileError(f"{path}, line {line}: the outcome is {outcome[:20]!r}, not win, draw or loss")
            yield line, "".join(cells), _SIGNS[outcome]


def _fields(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The lines that are not blank, in lower case, without spaces around fields or empty fields at the end."""
    try:
        text = read_file(path, _LARGEST_FILE).decode("utf-8-sig").lower()
        delimiter = max(",;\t|", key=text.count)
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter if delimiter in text else " ", skipinitialspace=True
        )
        for row in reader:
            fields = [field.strip() for field in row]
            while fields and not fields[-1]:
                fields.pop()
            if fields:
                yield reader.line_num, fields
    except UnicodeDecodeError:
        raise ForeignFileError(f"{path} is not UTF-8 text: unpack it, or save it as UTF-8") from None
    except csv.Error as error:
        raise ForeignFileError(f"cannot read {path}: {error}") from None
