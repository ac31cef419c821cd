"""Finds how a CSV or text file is laid out. Nothing that could be a row is ever taken for a title or a header."""

import csv
import re
from collections import Counter
from itertools import dropwhile
from typing import NamedTuple

from c4book.datafiles.columns import are_named_alike, cell_columns, chosen_columns, named_position, no_such_column
from c4book.datafiles.rows import DataFileError, ReadOptions

_SEPARATORS = ",;\t|"
_BY_NUMBER = re.compile(r"\d+(\.\.\d+)?")
_WORD = re.compile(r"\s*(?!(nan|none|null)\b)[^\W\d]{3}[^\d/]*", re.IGNORECASE)
_GAP = re.compile(r"[\s,;]+")
_LONE_SYMBOL = re.compile(r"\b\w\b")
# Pascal Pons's solver writes nothing before the gap for the empty board, and -1000 for a full column.
_SCORED = re.compile(r"(?:\s*(\w+)[\s,;]+| )(([-+]?[0-5]?\d|-1000)(?:[\s,;]+[-+]?\d+)*)\s*")


class TextLayout(NamedTuple):
    names: list[str]
    position: list[int]
    titles: int  # how many lines stand above the header, or above the first row
    header: bool
    separator: str = ""  # none if each line is one position
    padded: bool = False  # whether a space belongs to each separator
    scores: int = 0  # how many numbers follow the moves on such a line


class _SampleRow(NamedTuple):
    line: int
    cells: list[str]


def find_layout(sample: list[str], plain_text: bool, options: ReadOptions) -> TextLayout:
    """In `plain_text`, a line that is no row of a table is a position, whatever separators it has."""
    splits = {separator: _split(sample, separator) for separator in f"{_SEPARATORS} "}
    layout = _under_named_header(splits, options) or _by_content(splits, options)
    if layout and len(layout.names) > 1:
        # Quotes after a space count as quotes only if the space is read as a part of the separator.
        line, gap = sample[layout.titles], f"{layout.separator} "
        padded = line.count(layout.separator) == line.count(gap) and f'{gap}"' in "".join(sample)
        return layout._replace(padded=padded or layout.separator == " ")
    if layout is None:
        rows = max((splits[separator] for separator in _SEPARATORS), key=_usual_width)
        if options.column not in (None, "1") or (_usual_width(rows) > 1 and not plain_text):
            widest = max((row.cells for row in rows), key=len, default=[])
            raise no_such_column(widest, options.column, options.geometry)
        layout = TextLayout(["position"], [0], 0, bool(options.header))
    first_row = layout.titles + 1 if layout.header else layout.titles
    if scores := _count_scores(sample[first_row:], options):
        return layout._replace(names=[*layout.names, "note"], separator="", scores=scores)
    return layout._replace(separator="" if plain_text else ",")


def split_scores(line: str) -> tuple[list[str], int]:
    """A line as moves and scores, and how many scores those are; 0 if it is not of that form."""
    found = _SCORED.fullmatch(line)
    return ([found[1] or "", found[2]], len(_GAP.split(found[2]))) if found else ([line, ""], 0)


def _split(sample: list[str], separator: str) -> list[_SampleRow]:
    reader, rows, line = csv.reader(sample, delimiter=separator, skipinitialspace=True), [], 0
    for cells in reader:
        if cells == [""] or "".join(cells).strip():
            rows.append(_SampleRow(line, cells))
        line = reader.line_num
    return rows


def _usual_width(rows: list[_SampleRow]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _under_named_header(splits: dict[str, list[_SampleRow]], options: ReadOptions) -> TextLayout | None:
    """A title may name the position too, so the header is the line with a position beneath it, or else the widest."""
    if options.header is False or _BY_NUMBER.fullmatch(options.column or ""):
        return None

    def holds_position(row: _SampleRow, layout: TextLayout) -> bool:
        return len(row.cells) == len(layout.names) and bool(options.setup([row.cells[i] for i in layout.position]))

    found = list[tuple[bool, int, TextLayout]]()
    for separator, rows in splits.items():
        for index, row in enumerate(rows):
            position = named_position(row.cells, options)
            if len(position) > 1 or (position and separator != " "):  # Between spaces, "My moves" would be a header.
                layout = TextLayout(row.cells, position, row.line, True, separator)
                heads_a_position = index + 1 < len(rows) and holds_position(rows[index + 1], layout)
                found.append((heads_a_position, len(row.cells), layout))
                if heads_a_position:
                    break
    if not found:
        return None
    layout = max(found, key=lambda header: header[:2])[2]
    for row in splits[layout.separator]:
        if row.line < layout.titles and holds_position(row, layout) and row.cells[layout.position[0]].strip():
            line, header = (options.skip_rows + number + 1 for number in (row.line, layout.titles))
            advice = f"add --skip-rows {header - 1} to begin at the header"
            raise DataFileError(f"line {line} could be a row, but line {header} is a header: {advice}")
    return layout


def _by_content(splits: dict[str, list[_SampleRow]], options: ReadOptions) -> TextLayout | None:
    """The position is in the columns with the given numbers, or else in the one run of columns that hold cells."""
    separator = max(_SEPARATORS, key=lambda separator: _usual_width(splits[separator]))
    if _usual_width(splits[separator]) <= 1 and options.column != "1":
        separator = " "
    rows, width = splits[separator], _usual_width(splits[separator])
    names, full = [f"field_{number + 1}" for number in range(width)], [row for row in rows if len(row.cells) == width]
    if options.column is None:
        position = cell_columns([row.cells for row in (full[1:] if options.header else full)], options)
    else:
        position = chosen_columns(names, options.column)
    if not position or (options.header and position[-1] >= len(rows[0].cells)):
        return None
    if options.header:
        return TextLayout(rows[0].cells, position, rows[0].line, True, separator)
    if len(position) > 1:  # No slip turns a row of cells into a few words.
        rows = list(dropwhile(lambda row: _is_title(row.cells, len(position)), rows)) or rows
        full = [row for row in full if row.line >= rows[0].line] or full
    if options.header is False or not _is_header([row.cells for row in full[:2]], position, options):
        return TextLayout(names, position, rows[0].line, False, separator)
    fitting = options.column is not None or are_named_alike([full[0].cells[index] for index in position])
    return TextLayout(full[0].cells, position, full[0].line, True, separator) if fitting else None


def _is_title(cells: list[str], size: int) -> bool:
    return sum(map(bool, cells)) < size / 2 and len(_LONE_SYMBOL.findall(" ".join(cells))) <= 3


def _is_header(rows: list[list[str]], position: list[int], options: ReadOptions) -> bool:
    """Whether the first row has names where the position belongs, and could not be a mistyped row like the next."""
    names = [rows[0][index] for index in position]
    if len(names) > 1:
        return len(set(names)) == len(names)
    letters_below = any(row[position[0]].strip().isalpha() for row in rows[1:])
    wordy = _WORD.fullmatch(names[0]) and not any(map(str.isdigit, "".join(rows[0])))
    return bool(wordy) and not letters_below and not options.setup(names)


def _count_scores(lines: list[str], options: ReadOptions) -> int:
    """How many scores follow the moves, if at least half of the lines that show it either way have as many."""
    votes = []
    for line in filter(str.strip, lines):
        (moves, scores), count = split_scores(line)
        if moves and options.setup([line]):
            votes.append(0)
        elif len(moves) > 1 or "-" in scores:  # "3 0" could be moves that count from 0.
            votes.append(count)
    usual = max(range(1, options.geometry.width + 1), key=votes.count)
    return usual if 2 * votes.count(usual) >= max(len(votes), 1) else 0
