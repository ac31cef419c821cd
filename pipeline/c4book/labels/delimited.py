"""Reads CSV and plain text: finds the separator, the header and the position, whatever stands above them."""

import csv
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from c4book.labels.rows import BATCH_ROWS, Batch, DataFileError, find_position, no_such_column, read_lines
from c4solver import InputError
from c4solver.geometry import STANDARD
from c4solver.notation.grids import Discs
from c4solver.notation.reading import Hints, parse

_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 100
_GAP = re.compile(r"[\s,;]+")
_SCORED = re.compile(r"\s*\w{3,}([\s,;]+[-+]?\d{1,4}){1,7}\s*")
_GROUPED = re.compile(r"(?=.*\d\d)\s*[-+]?\d+([\s,;]+[-+]?\d+)+\s*")
_SCORED_EMPTY_BOARD = re.compile(r" -?\d( -?\d)*\s*")

log = logging.getLogger("c4book")


class Layout(NamedTuple):
    delimiter: str
    names: list[str]
    position: list[int]
    title_lines: int
    header: bool


def read_delimited(path: Path, column: str | None, plain_text: bool) -> Iterator[Batch]:
    lines = read_lines(path)
    sample = list(islice(lines, _SAMPLE_LINES))
    split = [
        (number, delimiter, fields)
        for number, line in enumerate(sample)
        for delimiter, fields in _splits(line)
        if any(field.strip() for field in fields)
    ]
    layout = _by_name(split, column) or _by_content(split, column)
    if layout is None and (column is not None or not (plain_text or all(len(row[2]) == 1 for row in split))):
        raise no_such_column(max((fields for _, _, fields in split), key=len, default=[]), column)
    titles = layout.title_lines if layout else _title_lines(sample)
    if any(line.strip(f"{_DELIMITERS} \r\n") for line in sample[:titles]):
        log.info("Left out what stands above line %d, which is no row of data.", titles + 1)
    rest = chain(sample[titles:], lines)
    if layout:
        return _batches(_fields(rest, layout), layout.names, layout.position, layout.delimiter)
    scored = 2 * sum(bool(_SCORED.fullmatch(line)) for line in sample) > sum(bool(line.strip()) for line in sample)
    return _batches(_whole_lines(rest, titles, scored), ["position", "note"][: 1 + scored], [0], None)


Split = tuple[int, str, list[str]]
Row = tuple[int, list[str], str | None]


def _splits(line: str) -> list[tuple[str, list[str]]]:
    """The line's fields under each separator, the likeliest first."""
    found = [(mark, next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])) for mark in _DELIMITERS]
    return sorted(found, key=lambda split: -len(split[1]))


def _by_name(split: list[Split], column: str | None) -> Layout | None:
    """The header is the first line that names the position, unless that is a title above a wider one."""
    found = None
    for number, delimiter, names in split:
        if (found is None or len(found.names) == 1 < len(names)) and (position := find_position(names, column)):
            found = Layout(delimiter, names, position, number, header=True)
    return None if column and column.isdigit() else found


def _by_content(split: list[Split], column: str | None) -> Layout | None:
    """The position is in the column with the given number, or else in the first 42."""
    if column is not None and not (column.isdigit() and int(column)):
        return None
    position = list(range(STANDARD.cell_count)) if column is None else [int(column) - 1]
    wide = [(number, delimiter, fields) for number, delimiter, fields in split if len(fields) > position[-1]]
    for number, delimiter, fields in wide:
        written = ",".join(fields[index] for index in position)
        if _is_grid(written) if column is None else _is_data(written):
            for above, mark, names in reversed(wide):
                if above < number and (mark, len(names)) == (delimiter, len(fields)) and _is_header(names, position):
                    return Layout(delimiter, names, position, above, header=True)
            start = min(row[0] for row in wide if row[1] == delimiter and (column is None or row[0] == number))
            return Layout(delimiter, [f"field_{index + 1}" for index in range(len(fields))], position, start, False)
    return None


def _is_header(names: list[str], position: list[int]) -> bool:
    return len(position) == 1 or len({names[index] for index in position}) == len(position)


def _is_grid(text: str) -> bool:
    with suppress(InputError):
        return isinstance(parse(text, Hints.of(None, False, None)), Discs)
    return False


def _is_data(text: str) -> bool:
    """Whether this is a position, even a faulty one, rather than words."""
    with suppress(InputError):
        return bool(text.strip() and parse(text, Hints.of(None, False, None)))
    return bool(re.match(r"""[\s"'\[]*[\d.]""", text)) and not re.search(r"[^\W\d]{3}", text)


def _title_lines(sample: list[str]) -> int:
    return next((number for number, line in enumerate(sample) if _is_data(line)), 0)


def _fields(lines: Iterator[str], layout: Layout) -> Iterator[Row]:
    reader, width = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True), len(layout.names)
    ended = 0
    try:
        for fields in reader:
            number, ended, fault = layout.title_lines + ended + 1, reader.line_num, None
            if (layout.header and number == layout.title_lines + 1) or not "".join(fields).strip():
                continue
            if len(fields) != width:
                if len(fields) <= max(layout.position) or "".join(fields[width:]).strip():
                    fault = f"the row has {len(fields)} fields, where {width} are expected"
                    fields[width - 1 :] = [layout.delimiter.join(fields[width - 1 :])]
                fields = (fields + [""] * width)[:width]
            yield number, fields, fault
    except csv.Error as error:
        raise DataFileError(f"line {layout.title_lines + ended + 1} is not valid CSV: {error}") from None


def _whole_lines(lines: Iterator[str], titles: int, scored: bool) -> Iterator[Row]:
    """One position to a line. If the file is `scored`, numbers follow the moves, as in Pascal Pons's test sets."""
    for number, line in enumerate(lines, titles + 1):
        if not (text := line.strip()).strip(_DELIMITERS):
            continue
        if scored:
            fields = ["", text] if _SCORED_EMPTY_BOARD.fullmatch(line) else [*_GAP.split(text, maxsplit=1), ""]
            yield number, fields[:2], None
        elif not text.isdigit() and _GROUPED.fullmatch(text) and not _is_grid(text):
            yield number, [text], f'cannot tell which part of "{text:.60}" is the moves: write them without gaps'
        else:
            yield number, [text], None


def _batches(rows: Iterator[Row], names: list[str], position: list[int], delimiter: str | None) -> Iterator[Batch]:
    """At least one batch, so that even a file without rows has its header."""
    while True:
        batch = list(islice(rows, BATCH_ROWS))
        columns = list(map(list, zip(*(fields for _, fields, _ in batch), strict=True))) or [[] for _ in names]
        faults = {index: fault for index, (_, _, fault) in enumerate(batch) if fault}
        yield Batch([number for number, _, _ in batch], names, columns, position, faults, delimiter=delimiter)
        if len(batch) < BATCH_ROWS:
            return
