"""Reads CSV and plain text. The first lines settle a `TextLayout`, and every line is then read by it alone."""

import csv
import logging
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TypeAlias

from c4book.datafiles.columns import refuse_too_wide
from c4book.datafiles.kinds import FileKind
from c4book.datafiles.rows import DataFileError, ReadOptions, RowBatch, TableShape, in_batches
from c4book.datafiles.text_layout import TextLayout, find_layout, split_scores
from c4solver.plurals import counted

NumberedRow: TypeAlias = tuple[int, list[str], str | None]
"""The line on which a row begins, its cells (none if it is blank), and what is wrong with it."""

_SAMPLE_LINES = 100
_UNREAD_FORMATS = {"ARFF": re.compile(r"@(relation|attribute)\s", re.I), "LIBSVM": re.compile(r"\S+( \d+:[\d.]+){3}")}

log = logging.getLogger("c4book")


def read_delimited(lines: Iterator[str], kind: FileKind, options: ReadOptions) -> Iterator[RowBatch]:
    sample = list(islice(lines, _SAMPLE_LINES))
    for name, pattern in _UNREAD_FORMATS.items():
        if any(map(pattern.match, sample)):
            raise DataFileError(f"{name} files are not read: save the table as CSV, with a column for each cell")
    layout = find_layout(sample, kind is FileKind.UNSPECIFIED, options)
    if not layout.separator and not layout.header:
        drawn = options.setup(["".join(list(filter(str.strip, sample))[: options.geometry.height])])
        if drawn and drawn.played is None and len(sample) >= options.geometry.height:
            raise DataFileError("its boards take several lines: put each on one, with / between rows")
    first = options.skip_rows + layout.titles + 1
    if "".join(sample[: layout.titles]).strip():
        log.info("What stands above line %d is taken for a title, and left out.", first)
    lines = chain(sample[layout.titles :], lines)
    rows = _without_blanks((_table_rows if layout.separator else _whole_lines)(lines, first, layout))
    names = layout.names
    if layout.header:
        header = next(rows, (0, names, None))[1]
        names = header if layout.separator else names
    refuse_too_wide(names)
    shape = TableShape(kind, layout.position, "line", layout.header, None if layout.padded else layout.separator)
    for batch, total in in_batches(rows):
        columns = list(map(list, zip(*(cells for _, cells, _ in batch), strict=True))) or [[] for _ in names]
        faults = {index: fault for index, (_, _, fault) in enumerate(batch) if fault}
        yield RowBatch(shape, [number for number, _, _ in batch], names, columns, faults, total)


def _table_rows(lines: Iterator[str], first: int, layout: TextLayout) -> Iterator[NumberedRow]:
    reader = csv.reader(lines, delimiter=layout.separator, skipinitialspace=layout.padded, strict=True)
    width, following = len(layout.names), first
    try:
        for cells in reader:
            number, following, fault = following, first + reader.line_num, None
            # One empty cell in quotes is how a table of one column writes the empty board.
            if not "".join(cells).strip() and not (width == 1 and cells == [""]):
                cells = []
            elif len(cells) != width:
                if len(cells) < width or "".join(cells[width:]).strip():
                    fault = f"the row has {counted(len(cells), 'field')}, where {width} are expected"
                    cells[width - 1 :] = [layout.separator.join(cells[width - 1 :])]
                cells = (cells + [""] * width)[:width]
            yield number, cells, fault
    except csv.Error as error:
        raise DataFileError(f"line {following} is not valid CSV: {error}") from None


def _whole_lines(lines: Iterator[str], first: int, layout: TextLayout) -> Iterator[NumberedRow]:
    """One position to a line, and after it as many scores as the layout says."""
    unlike = f"the other lines have moves and then scores ({layout.scores}), and this one has not"
    for number, line in enumerate(lines, first):
        text, count = line.rstrip("\r\n"), 0
        cells = [text] if text.strip() else []
        if cells and layout.scores:
            cells, count = split_scores(text)
        yield number, cells, None if count == layout.scores or text.isalnum() else unlike


def _without_blanks(rows: Iterator[NumberedRow]) -> Iterator[NumberedRow]:
    first_blank = None
    for row in rows:
        if row[1]:
            yield row
        else:
            first_blank = first_blank or row[0]
    if first_blank:
        log.info('Blank lines, such as line %d, are no rows. The empty board is written "".', first_blank)
