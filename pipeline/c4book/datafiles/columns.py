"""Which columns of a table hold the position: those that the user names, or else the only ones that can."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Sized
from itertools import groupby
from string import ascii_lowercase
from typing import Any

from c4book.datafiles.rows import DataFileError, ReadOptions, RowBatch, cells
from c4solver import Notation
from c4solver.colours import meaning
from c4solver.geometry import Geometry
from c4solver.notation import POSITION_KEYS
from c4solver.notation.values import symbol

_NUMBER = re.compile(r"\d{1,9}")
_OTHER_MOMENT = re.compile(r"before|after|next|prev|prior|start|initial|final|old|new")
# An index and a result may stand beside a board's cells and look like two more. A longer run is another board.
_LOOKALIKES = 2
_COMPARED_ROWS = 20
MAX_COLUMNS = 1000


def find_column(names: list[str], wanted: str) -> int | None:
    """The column with this name, or else with this name in another case."""
    for found, name in ((names, wanted), ([name.strip().lower() for name in names], wanted.strip().lower())):
        if found.count(name) > 1:
            raise DataFileError(f'two columns are named "{wanted}": rename one')
        if name in found:
            return found.index(name)
    return None


def chosen_columns(names: list[str], wanted: str) -> list[int]:
    """The columns that a name, a number from 1 or a range FIRST..LAST of either stands for; none if one is absent."""
    if not wanted.isdecimal() and (named := find_column(names, wanted)) is not None:
        return [named]
    ends = [int(end) - 1 if _NUMBER.fullmatch(end) else find_column(names, end) for end in wanted.split("..", 1)]
    found = [end for end in ends if end is not None and 0 <= end < len(names)]
    return list(range(found[0], found[-1] + 1)) if found == ends else []


def named_position(names: list[str], options: ReadOptions) -> list[int]:
    """The columns that hold the position, going by their names; none if the names do not tell."""
    if options.column is not None:
        return chosen_columns(names, options.column)
    found = [[index] for name in POSITION_KEYS if (index := find_column(names, name)) is not None]
    found = found or _named_cells(names, options)
    if len(found) > 1:
        raise _two_positions(names, *found[:2])
    return found[0] if found else []


def locate_position(names: list[str], columns: list[Any], options: ReadOptions) -> list[int]:
    """The same, or else going by what the columns hold, in a table whose header is beyond doubt."""
    found = named_position(names, options)
    if not found and options.column is None:
        first_rows = list(zip(*(cells(column[:_COMPARED_ROWS]) for column in columns), strict=True))
        found = [0] if len(names) == 1 else cell_columns(first_rows, options)
        found = found if len(found) < 2 or are_named_alike([names[index] for index in found]) else []
    if not found:
        raise no_such_column(names, options.column, options.geometry)
    return found


def cell_columns(rows: Sequence[Sequence[Any]], options: ReadOptions) -> list[int]:
    """The one run of columns, a cell each, in which most of these rows have a board; none if there is no such run."""
    size = options.geometry.cell_count
    like_cells = [2 * sum(map(_is_like_a_cell, column)) >= len(rows) for column in zip(*rows, strict=True)]
    runs = [list(run) for alike, run in groupby(range(len(like_cells)), like_cells.__getitem__) if alike]
    runs = [run for run in runs if len(run) >= size]
    if len(runs) != 1 or len(runs[0]) > size + _LOOKALIKES:
        return []
    windows = [runs[0][start : start + size] for start in range(len(runs[0]) - size + 1)]
    boards = [sum(bool(options.setup([row[index] for index in window])) for row in rows) for window in windows]
    return windows[boards.index(max(boards))] if boards.count(max(boards)) == 1 else []


def are_named_alike(names: list[str]) -> bool:
    """Whether these could all name cells. An index among numbered names would shift every cell."""
    ((_, most),) = Counter(map(_family, names)).most_common(1)
    return all(map(str.strip, names)) and not len(names) / 2 < most < len(names)


def cell_names(geometry: Geometry) -> list[str]:
    """As in the UCI data set: a1, a2 and so on, up each column."""
    return [f"{ascii_lowercase[column - 1]}{row}" for column in geometry.columns for row in geometry.rows]


def refuse_rivals(rows: RowBatch, options: ReadOptions) -> None:
    """Refuses a table whose first rows have other positions too, such as the board before the move and after it."""

    def setups(columns: list[int]) -> list[Any]:
        first = zip(*(cells(rows.columns[index][:_COMPARED_ROWS]) for index in columns), strict=True)
        return list(map(options.setup, first))

    chosen = setups(rows.shape.position)
    singles = [[index] for index in range(len(rows.names)) if index not in rows.shape.position]
    for rival in singles + _named_cells(rows.names, options):
        name = rows.names[rival[0]].lower()
        # Many an id or a count would pass for moves, so a column of moves must be named like a position too.
        suspect = _OTHER_MOMENT.search(name) and any(word in name for word in POSITION_KEYS)
        for own, other in zip(chosen, setups(rival), strict=True):
            if own and other and own.position != other.position and (suspect or other.played is None):
                raise _two_positions(rows.names, rows.shape.position, rival)


def refuse_too_wide(names: Sized) -> None:
    if len(names) > MAX_COLUMNS:
        raise DataFileError(f"it has more than the {MAX_COLUMNS:,} columns that are allowed")


def describe_columns(names: list[str], columns: list[int]) -> str:
    """As --column takes them."""
    return "..".join(dict.fromkeys(names[index].strip() or str(index + 1) for index in (columns[0], columns[-1])))


def no_such_column(names: list[str], wanted: str | None, geometry: Geometry) -> DataFileError:
    listed = ", ".join(names if len(names) <= 8 else [*names[:4], f"{len(names) - 7} more", *names[-3:]])
    if wanted is not None:
        return DataFileError(f'there is no column "{wanted}" among {listed!r:.200}')
    cells = f", or FIRST..LAST for the {geometry.cell_count} cells of a {geometry.name} --board"
    advice = f"add --column, with a name or a number{cells if len(names) > geometry.width else ''}"
    return DataFileError(f"cannot tell which column has the position among {listed!r:.200}: {advice}")


def _is_like_a_cell(value: object) -> bool:
    text = "" if value is None else str(value).strip()
    return bool(text and (meaning(symbol(text)) or (len(text) == 1 and not text.isdigit())))


def _family(name: str) -> str:
    """A name without its numbers, and without the # that numpy writes before a header."""
    return _NUMBER.sub("#", name.strip().lower().removeprefix("# "))


def _named_cells(names: list[str], options: ReadOptions) -> list[list[int]]:
    """Each set of columns that has a name for every cell: a1 to g6, or names that differ only in their numbers."""
    geometry, families = options.geometry, defaultdict[str, dict[tuple[int, ...], int]](dict)
    for index, name in enumerate(names if len(names) >= geometry.cell_count else []):
        families[_family(name)][tuple(map(int, _NUMBER.findall(name)))] = index
    found, lines = [], geometry.width if options.notation is Notation.COLUMNS else geometry.height
    for own in families.values():
        if len(own) == geometry.cell_count:
            # In r0c0 and in c0r0 alike, the number of the line along which the notation runs is sorted by first.
            backwards = len({numbers[-1] for numbers in own}) == lines != len({numbers[0] for numbers in own})
            found.append([own[numbers] for numbers in sorted(own, key=lambda n: n[::-1] if backwards else n)])
    if "a#" in families:
        lettered = [place for name in cell_names(geometry) if (place := find_column(names, name)) is not None]
        if len(lettered) == geometry.cell_count:
            found.append(lettered)
    return found


def _two_positions(names: list[str], one: list[int], other: list[int]) -> DataFileError:
    one_name, other_name = (describe_columns(names, columns) for columns in sorted([one, other]))
    return DataFileError(f'both "{one_name}" and "{other_name}" could be the position: choose one with --column')
