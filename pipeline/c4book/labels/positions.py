"""Hands each row's position, with what the row says about it, to the readers of positions."""

import logging
import re
from dataclasses import replace
from typing import Any

import numpy as np

from c4book.datafiles.columns import cell_names, describe_columns
from c4book.datafiles.rows import ReadOptions, RowBatch, cells
from c4book.labels.counting import CountingEvidence, own_counts
from c4solver import Colour, IllegalMoveError, InputError, Notation, Remedy, ZeroBasedError, read_position
from c4solver.notation import CONTEXT_KEYS, MEANING_KEYS, POSITION_KEYS, PositionArrays, read_many
from c4solver.notation.rules import SIZE, bare_name

_ROUNDED = re.compile(r"[1-9]{15}0+")

log = logging.getLogger("c4book")


class RowPositions:
    """Reads the positions of one file, whose `first` batch says which columns there are."""

    def __init__(self, first: RowBatch, options: ReadOptions, to_move: Colour | None) -> None:
        names = [first.names[index].strip().lower() for index in first.shape.position]
        named_after_cells = names == cell_names(options.geometry) and options.notation is None
        self._options = replace(options, notation=Notation.COLUMNS) if named_after_cells else options
        self._to_move, self._counting, self._introduced, self._saw_empty = to_move, CountingEvidence(), False, False

    def read(self, rows: RowBatch, faults: dict[int, str]) -> PositionArrays:
        """Adds to `faults` the rows that have no position."""
        stated = own_counts(rows)
        written = self._written(rows, stated, faults)
        found = read_many(written, **self._keywords())
        for index, error in found.faults.items():
            faults.setdefault(index, _reason(error))
        sound = np.ones(len(written), np.bool_)
        sound[list(faults)] = False
        if not self._introduced and sound.any():
            first = int(sound.argmax())
            self._introduce(rows, first, written[first], stated.get(first, self._options.zero_based))
        self._check_counting(rows, found, stated)
        return found

    def _keywords(self) -> dict[str, Any]:
        options = self._options
        return {
            "zero_based": options.zero_based,
            "to_move": self._to_move,
            "notation": options.notation,
            "board": options.geometry,
        }

    def _written(self, rows: RowBatch, stated: dict[int, bool], faults: dict[int, str]) -> list[Any]:
        columns = [cells(rows.columns[index]) for index in rows.shape.position]
        written: list[Any] = list(columns[0]) if len(columns) == 1 else list(map(list, zip(*columns, strict=True)))
        if "" in written and not self._saw_empty and (index := written.index("")) not in faults:
            log.info("Empty positions, first in %s, are read as the empty board.", rows.where(index))
            self._saw_empty = True
        if set(map(type, written)) - {str, list}:
            for index, position in enumerate(written):
                if position is None:
                    faults.setdefault(index, "the position is missing")
                elif type(position) is int and not stated.get(index, self._options.zero_based):
                    written[index] = str(position)  # No leading 0 can have been lost.
        context = _context(rows)
        return self._as_records(rows, written, context) if context else written

    def _as_records(self, rows: RowBatch, written: list[Any], context: dict[str, list[Any]]) -> list[Any]:
        name = rows.names[rows.shape.position[0]].strip().lower()
        name = name if name in POSITION_KEYS and name not in context else "position"
        records = [{name: position} for position in written]
        for key, values in context.items():
            for record, value in zip(records, values, strict=True):
                record[key] = value
        if not MEANING_KEYS.isdisjoint(map(bare_name, context)) or "board" in context:
            return records
        # Moves settle the turn, and are read far faster on their own.
        size = self._options.geometry.cell_count
        return [
            position if isinstance(position, str) and position.isdigit() and len(position) < size else record
            for position, record in zip(written, records, strict=True)
        ]

    def _introduce(self, rows: RowBatch, index: int, written: Any, zero_based: bool) -> None:
        unsaid: dict[str, Any] = self._keywords() | {"to_move": None}
        alone = read_many([written], **unsaid)  # --to-move is only for the rows that leave the turn open.
        setup = read_position(written, **(self._keywords() if alone.faults or alone.turn_assumed[0] else unsaid))
        noun = "columns" if len(rows.shape.position) > 1 else "column"
        columns = f'{noun} "{describe_columns(rows.names, rows.shape.position)}"'
        context = "".join(f', with "{name}"' for name in _context(rows))
        notation = setup.notation.description if setup.notation else "positions"
        count = f", counted from {0 if zero_based else 1}" if setup.played is not None else ""
        log.info("Reading %s%s as %s%s.", printable(columns), context, notation, count)
        board = "\n".join(f"  {' '.join(row)}" for row in setup.position.rows(setup.first))
        log.info("In %s, %s is to move (Red is x):\n%s", rows.where(index), setup.to_move.title(), board)
        self._introduced = True

    def _check_counting(self, rows: RowBatch, found: PositionArrays, stated: dict[int, bool]) -> None:
        """Rows that state their own count are no evidence about the others."""
        geometry, passed_over = self._options.geometry, stated.keys() | rows.faults.keys()
        zeros = [
            index
            for index, error in found.faults.items()
            if isinstance(error, ZeroBasedError) and not _ROUNDED.fullmatch(error.moves) and index not in passed_over
        ]
        uses_last_column = (found.discs & geometry.column_cells(geometry.width)) != 0
        uses_last_column[list(stated)] = False
        self._counting.weigh(
            int(uses_last_column.sum()),
            len(zeros),
            f"the moves in {rows.where(min(zeros))} have a column 0" if zeros else "",
            "if all rows count from 0, add --zero-based, and --move-base 1 if a move column does not",
        )


def printable(message: str) -> str:
    """A message quotes the file, which may hold line breaks, control codes or bytes that are not text."""
    return "".join(letter if letter.isprintable() else "?" for letter in message)


def _context(rows: RowBatch) -> dict[str, list[Any]]:
    """The columns that bear on the position, such as Kaggle's mark."""
    context = {}
    for index, name in enumerate(name.strip().lower() for name in rows.names):
        column = rows.columns[index]
        states_size = name == "board" and any(SIZE.fullmatch(str(cell).strip().lower()) for cell in cells(column[:1]))
        if index not in rows.shape.position and (states_size or bare_name(name) in CONTEXT_KEYS):
            context[name] = cells(column)
    return context


def _reason(error: InputError) -> str:
    """--zero-based would apply to every row, so one row is no reason to advise it."""
    if isinstance(error, IllegalMoveError) and _ROUNDED.fullmatch(error.moves):
        return f'"{error.moves}" is a number of which a spreadsheet has kept 15 digits: store move strings as text'
    return error.message if isinstance(error, ZeroBasedError) else error.worded(Remedy.as_flag)
