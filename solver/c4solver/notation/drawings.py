"""A board drawn in text: its rows of symbols, told apart from the frame, the labels and the titles around them."""

import re
from functools import cache
from string import ascii_lowercase

from c4solver.colours import BLANK, EMPTY, meaning
from c4solver.errors import NotationError, quoted
from c4solver.geometry import MOST_KEY_BITS, WIDTHS, Geometry
from c4solver.notation.grids import Discs, read_cells
from c4solver.notation.titles import with_title
from c4solver.notation.values import symbol
from c4solver.setups import Notation

_MOST_LINES = 200
_UCI_CLASS = re.compile(r"(?<=[xob])\W{0,3}(?:win|loss|draw)\W{0,3}\Z")
_DECORATION = re.compile(
    r"[\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}]|\brow(?= ?\d)|<(?=:\w+:\d)|(?<=:)\d{3,}>"
)
_PACKED_ROWS = re.compile(r"(?![01]\.0{4})[^\s,;|:]{4,13}(?:[\s,;|]++[^\s,;|:]{4,13}){3,12}")
_RULE = re.compile(r"```\w*|(?=.*(?:[+=~‾─━═]|--:? ?\| ?:?--))[-+=~‾_:|\\/\s\u2500-\u257f]*")
_BLANK_CELL = re.compile(
    r"(?<=\|)\s+(?=\|)"  # between bars
    r"|(?<=[\[(]) (?=[\])])"  # in brackets
    r"""|(?<![^\s\[,])(['"]) ?\1(?![^\s\],])"""  # in quotes
    r"|(?<=[,;\t]) *(?=[,;\t])"  # between separators
)
_FIELD = re.compile(r""":\w+:|[^\s,;:|\[\]()'"]+""")
_BARS = str.maketrans("│┃║", "|||")
# What stands before the cells of a row, and between them. Its end mirrors its beginning.
_SPACINGS = (("|", ""), ("|", " "), ("| ", " "), ("", "|"), ("", " | "), (" ", " | "))
_EDGES = {*"-_*#^v↓▼⬇🔽", BLANK}
_NUMBERS = [str(number) for number in range(MOST_KEY_BITS)]
_KEYCAPS = [f":{word}:" for word in ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")]
_GLYPHS = (ascii_lowercase, "123456789012", "123456789🔟", "①②③④⑤⑥⑦⑧⑨⑩⑪⑫", "🇦🇧🇨🇩🇪🇫🇬🇭🇮🇯🇰🇱")
_LABELS = (_NUMBERS, _NUMBERS[1:], _KEYCAPS, _KEYCAPS[1:], *map(list, _GLYPHS))


def read_plain_drawing(text: str, geometry: Geometry, notation: Notation | None) -> Discs | None:
    """What `read_drawing` would give for cells and nothing else, much sooner; None for any other text."""
    if not _plain(geometry).fullmatch(text):
        return None
    shape = (geometry.height, geometry.width) if "/" in text or "\n" in text else (geometry.cell_count,)
    cells = text.replace(",", "").replace(" ", "").replace("/", "").replace("\n", "")
    return read_cells(shape, cells, geometry, notation)


def read_drawing(text: str, geometry: Geometry, notation: Notation | None) -> Discs:
    text, classed = _UCI_CLASS.subn("", _DECORATION.sub("", text.lower()).translate(_BARS).strip("\r\n"))
    lines, title = _without_titles(_lines(text), geometry)
    rows = _rows(lines, geometry)
    notation = notation or (Notation.COLUMNS if classed and len(rows) == 1 else None)
    discs = read_cells((len(rows), len(rows[0])), [cell for row in rows for cell in row], geometry, notation)
    return with_title(discs, title) if title else discs


@cache
def _plain(geometry: Geometry) -> re.Pattern[str]:
    cell, more = "[.xob012⚪🔴🟡]", geometry.width - 1
    rows = (rf"{cell}(?:{gap}{cell}){{{more}}}" for gap in ("", " ", ",", ", "))
    ends = ("[/\n]", "[/\n]", "\n", "\n")
    drawn = (rf"(?:{row}{end}){{{geometry.height - 1}}}{row}" for row, end in zip(rows, ends, strict=True))
    flat = (rf"{cell}(?:{gap}{cell}){{{geometry.cell_count - 1}}}" for gap in ("", " ", ",", ", "))
    return re.compile("|".join([*flat, *drawn]))


def _lines(text: str) -> list[str]:
    lines = text.splitlines()
    if len(lines) == 1:
        text = text.strip(" ")
        lines = re.split(r"[\s,;|]+" if _PACKED_ROWS.fullmatch(text) else r"/|\\n", text)
    if len(lines) > _MOST_LINES:
        raise NotationError(f"a grid and the text around it have at most {_MOST_LINES} lines")
    if re.search(r"[,;\t]{2}", text):  # A spreadsheet leaves empty cells blank, the outer ones too.
        return [f",{line}," if re.search("[,;\t]", line) else line for line in lines]
    return lines


def _without_titles(lines: list[str], geometry: Geometry) -> tuple[list[list[str]], str]:
    """The symbols in each line of the board, and the words around it. Words among the rows stay, to be refused."""
    drawn = [(line, cells) for line in lines if (cells := _spaced_cells(line, geometry.width) or _cells(line))]
    titles = {index for index, (_, cells) in enumerate(drawn) if _is_title(cells, geometry)}
    board = [index for index, (_, cells) in enumerate(drawn) if index not in titles and set(cells) != {BLANK}] or [0]
    kept = [cells for index, (_, cells) in enumerate(drawn) if index not in titles or board[0] < index < board[-1]]
    return kept, "\n".join(drawn[index][0] for index in sorted(titles))


def _spaced_cells(line: str, width: int) -> list[str] | None:
    """With bars only around a row or only inside it, empty cells may be spaces that only their place shows."""
    if "|" not in line:
        return None
    for wall, gap in _SPACINGS:
        row = line.strip() if "|" in wall else line
        cells = row[len(wall) :: len(gap) + 1][:width]
        if len(cells) == width and row == wall + gap.join(cells) + wall[::-1] and set(cells) <= set(" xory12"):
            return list(map(symbol, cells))
    return None


def _cells(line: str) -> list[str]:
    """A line's symbols. Up to three characters between gaps are one symbol, so that 12 is never 1 and 2."""
    cells = list[str]()
    for field in [] if _RULE.fullmatch(line.strip()) else _FIELD.findall(_BLANK_CELL.sub(f" {BLANK} ", line)):
        whole = field[0] == ":" or (len(field) < 4 and field.isascii()) or meaning(symbol(field))
        cells += [symbol(field)] if whole else field
    return cells


def _is_title(cells: list[str], geometry: Geometry) -> bool:
    """Words that could not be a row, even in symbols that we do not know, and that have no row among them."""
    letters = {letter for cell in cells if not meaning(cell) for letter in cell if letter.isalpha()}
    if len(letters) < 2 or _are_labels(cells):
        return False
    marks = [cell for cell in cells if cell != BLANK]
    if len(cells) == geometry.width and (len(set(marks)) <= 3 or EMPTY in map(meaning, marks)):
        return False
    nearly = geometry.width - 1
    runs = (set(marks[start : start + nearly]) for start in range(len(marks) - nearly + 1))
    return not any(len(run) <= 3 and all(map(meaning, run)) for run in runs)


def _are_labels(cells: list[str]) -> bool:
    """0 1 2 3 and so on, or the same from 1 or from a. No row has so many different symbols."""
    labels = [cell for cell in cells if cell != BLANK]
    return len(labels) >= WIDTHS[0] and any(labels == series[: len(labels)] for series in _LABELS)


def _rows(lines: list[list[str]], geometry: Geometry) -> list[list[str]]:
    """The board without its labels: rows of one length, or else all its cells in one row."""
    rows = _without_edges([cells for cells in lines if not _are_labels(cells)], geometry)
    for edge, rest in ((0, slice(1, None)), (-1, slice(-1))):
        if _are_labels(labels := [row[edge] for row in rows if row]) or _are_labels(labels[::-1]):
            rows = [row[rest] for row in rows]
    if not rows:
        raise NotationError("found neither moves nor a row of cells")
    wrapped = max(map(len, rows)) > 2 * geometry.width
    for number, row in enumerate(rows, 1):
        where = f"line {number} of the grid" if len(rows) > 1 else "the grid"
        if strange := [cell for cell in row if not meaning(cell)]:
            raise NotationError(f"{where} has {quoted(strange[0])}: write . for empty, x for red and o for yellow")
        if not wrapped and len(row) != geometry.width and len(set(map(len, rows))) > 1:
            raise NotationError(f"{where} has {len(row)} cells, not {geometry.width}")
    rows = [[cell for row in rows for cell in row]] if wrapped else rows
    for labels in filter(_are_labels, lines):
        if (count := len(labels) - labels.count(BLANK)) != len(rows[0]):
            raise NotationError(f"the grid has labels for {count} columns, but {len(rows[0])} cells in a row")
    return rows


def _without_edges(rows: list[list[str]], geometry: Geometry) -> list[list[str]]:
    """A line of dashes, arrows or blanks is no row, unless the board draws empty cells so and it is as long as one."""
    others = [row for row in rows if len(set(row)) > 1 or row[0] not in _EDGES]
    if not others:
        return rows
    used, longest = {cell for row in others for cell in row}, max(map(len, others))
    # Where the lower rows are full, none of them shows how an empty cell is drawn.
    if len(others) < geometry.height and all(set(row) == used for row in others) and len(used) == 2:
        used |= {row[0] for row in rows if len(row) == longest and meaning(row[0])}
    return [row for row in rows if row[0] in used and len(row) <= longest + 1]
