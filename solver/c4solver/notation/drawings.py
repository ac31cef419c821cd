"""A board drawn in text: its rows of symbols, told apart from the frame, the labels and the titles around them."""

import re
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase

from c4solver.colours import BLANK, EMPTY, meaning
from c4solver.errors import NotationError, quoted
from c4solver.geometry import WIDTHS, Geometry
from c4solver.notation.values import symbol

Row = tuple[str, ...]

_RULE = re.compile(r"```\w*|(?=.*([+=~─━═]|[-_]{2}\W*\|\W*[-_]{2}))[-+=~_:|\\/\s\u2500-\u257f]*")
_BLANK_CELL = re.compile(
    r"""(?<=[|│┃║])\s+(?=[|│┃║])|(?<=[\[(]) (?=[\])])|(?<![^\s\[,])(['"]) ?\1(?![^\s\],])|(?<=[,;\t]) *(?=[,;\t])"""
)
_FIELD = re.compile(r""":\w+:|[^\s,;:|│┃║\[\]()'"]+""")
_DECORATION = re.compile(r"[\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}]|^\W*row(?= ?\d)", re.MULTILINE)
_PACKED_ROWS = re.compile(r"[^\s,;|:]{4,13}(?:[\s,;|]+[^\s,;|:]{4,13}){3,12}")
_NUMBERS = [str(number) for number in range(WIDTHS[-1] ** 2)]
_SHORTCODES = [f":{word}:" for word in ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")]


def read_drawing(text: str, geometry: Geometry) -> tuple[list[Row], str]:
    """The rows of cells, and the titles above and below them."""
    text = _DECORATION.sub("", text.lower()).strip(" \r\n")
    lines = text.splitlines()
    if len(lines) == 1:
        packed = _PACKED_ROWS.fullmatch(text) and not meaning(symbol(_FIELD.findall(f"{text} .")[0]))
        lines = re.split(r"[\s,;|]+" if packed else r"/|\\n", text)
    if re.search(r"[,;\t]{2}", text):  # A spreadsheet leaves empty cells blank, the outer ones too.
        lines = [f",{line}," if re.search("[,;\t]", line) else line for line in lines]
    drawn = [(line, row) for line in lines if (row := _cells(line))]
    inside = [index for index, (_, row) in enumerate(drawn) if not _is_title(row, geometry) and set(row) != {BLANK}]
    titles = "\n".join(line for line, row in drawn if _is_title(row, geometry))
    rows = [
        row
        for index, (_, row) in enumerate(drawn)
        if not _is_title(row, geometry) or inside[:1] < [index] < inside[-1:]
    ]
    labels = [row for row in rows if _counts(row)]
    rows = _without_row_labels(_without_rules([row for row in rows if row not in labels]))
    for number, row in enumerate(rows, 1):
        where = f"line {number} of the grid" if len(rows) > 1 else "the grid"
        if strange := [cell for cell in row if not meaning(cell)]:
            raise NotationError(f"{where} has {quoted(strange[0])}: write . for empty, x for red and o for yellow")
    if not rows or max(map(len, rows)) > 2 * geometry.width:  # All cells in one line, which may have been wrapped.
        return [sum(rows, ())], titles
    for number, row in enumerate(rows, 1):
        if len(row) != geometry.width and len(set(map(len, rows))) > 1:
            raise NotationError(f"line {number} of the grid has {len(row)} cells, not {geometry.width}")
    if labels and (count := len(set(labels[0]) - {BLANK})) != len(rows[0]):
        raise NotationError(f"the grid has labels for {count} columns, but {len(rows[0])} cells in a row")
    return rows, titles


@lru_cache(1024)
def _cells(line: str) -> Row:
    """A line's symbols. Up to three characters between gaps are one symbol, so that 12 is never 1 and 2."""
    if _RULE.fullmatch(line.strip()):
        return ()
    cells = list[str]()
    for field in _FIELD.findall(_BLANK_CELL.sub(f" {BLANK} ", line)):
        whole = field[0] == ":" or meaning(symbol(field)) or (len(field) < 4 and field.isascii())
        cells += [symbol(field)] if whole and not re.fullmatch(r"[012]\.0{3}", field) else field
    return tuple(cells)


def _is_title(row: Row, geometry: Geometry) -> bool:
    """Words that could not be a row, even with symbols that we do not know, and that have none among them."""
    letters = {letter for cell in row if not meaning(cell) for letter in cell if letter.isalpha()}
    if len(letters) < 2 or _counts(row):
        return False
    cells = [cell for cell in row if cell != BLANK]
    runs = (len(list(run)) for known, run in groupby(cells, lambda cell: bool(meaning(cell))) if known)
    fits = len(row) == geometry.width and (len(set(cells)) <= 3 or EMPTY in map(meaning, cells))
    return not fits and max(runs, default=0) < geometry.width - 1


def _counts(symbols: Row) -> bool:
    """Whether these are labels: 0 1 2 3 and so on, or from 1 or a. No row of cells has so many symbols."""
    labels = [cell for cell in symbols if cell != BLANK]
    series = (_NUMBERS, _NUMBERS[1:], _SHORTCODES, _SHORTCODES[1:], list(ascii_lowercase))
    return len(labels) >= WIDTHS[0] and any(labels == names[: len(labels)] for names in series)


def _without_rules(rows: list[Row]) -> list[Row]:
    """A line of dashes or blanks is a row if the board draws empty cells so, and the line is not too long for one."""
    fillers = [{"-"}, {"_"}, {BLANK}]
    others = [row for row in rows if set(row) not in fillers]
    used, longest = {cell for row in others for cell in row}, max(map(len, others), default=0)
    return [
        row for row in rows if not others or set(row) not in fillers or (row[0] in used and len(row) <= longest + 1)
    ]


def _without_row_labels(rows: list[Row]) -> list[Row]:
    for edge, rest in ((0, slice(1, None)), (-1, slice(-1))):
        if _counts(labels := tuple(row[edge] for row in rows if row)) or _counts(labels[::-1]):
            rows = [row[rest] for row in rows]
    return rows
