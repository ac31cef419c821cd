"""Reads JSON: a value on each line, or one document. A Kaggle episode gives a row for each step."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from c4book.datafiles.columns import locate_position, refuse_too_wide
from c4book.datafiles.kinds import FileKind
from c4book.datafiles.rows import DataFileError, ReadOptions, RowBatch, TableShape, bounded_lines, in_batches
from c4solver.notation import episode_steps

MAX_DOCUMENT = 1 << 26

STARTS_WITH_OBJECT = re.compile(r'[\s\[]*\{\s*"')
_STARTS_DOCUMENT = re.compile(r"\s*([\[{] *[\r\n]|\[\s*\{)")


class _Value(NamedTuple):
    number: int
    value: Any
    fault: str | None = None
    is_step: bool = False


def read_json(head: list[str], file: IO[str], by_line: bool, options: ReadOptions) -> Iterator[RowBatch]:
    """`head` has the lines that were read already. With `by_line`, the file's name says that it has a value a line."""
    filled = [line for line in head if line.strip()]
    whole_first_line = len(filled) > 1 and not _parse(0, filled[0]).fault
    if not filled or whole_first_line or (by_line and not _STARTS_DOCUMENT.match("".join(filled[:2]))):
        numbered = enumerate(bounded_lines(head, file), options.skip_rows + 1)
        return _batches((_parse(number, line) for number, line in numbered if line.strip()), "line", options)
    return _batches(_items("".join(head) + file.read(MAX_DOCUMENT), options), "item", options)


def _parse(number: int, line: str) -> _Value:
    try:
        return _Value(number, json.loads(line))
    except (ValueError, RecursionError) as error:
        return _Value(number, line.strip(), f"not JSON ({getattr(error, 'msg', error)}): {line.strip():.200}")


def _items(text: str, options: ReadOptions) -> Iterator[_Value]:
    """The items of an array, unless the array as a whole is one position or one episode."""
    if len(text) > MAX_DOCUMENT:
        raise DataFileError(f"a JSON document may have {MAX_DOCUMENT:,} characters: write one object on each line")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DataFileError(f"it is neither one JSON document nor one JSON value on each line: {error}") from None
    columns = document.values() if isinstance(document, dict) else ()
    if columns and all(isinstance(cells, dict) and "".join(cells).isdigit() for cells in columns):  # As pandas writes.
        document = [{name: document[name].get(row) for name in document} for row in next(iter(columns))]
    if not isinstance(document, list) or (document and not isinstance(document[0], str) and options.setup([document])):
        document = [document]
    return (_Value(number, item) for number, item in enumerate(document, 1))


def _with_steps(values: Iterator[_Value], options: ReadOptions) -> Iterator[_Value]:
    for value in values:
        steps = episode_steps(value.value, options.geometry)
        if steps is None:
            yield value
        else:
            yield from (_Value(value.number, {"episode": value.number, **step}, is_step=True) for step in steps)


def _batches(values: Iterator[_Value], unit: str, options: ReadOptions) -> Iterator[RowBatch]:
    shape, names, bare_name = None, dict[str, Any](), None
    for batch, total in in_batches(_with_steps(values, options)):
        if shape is None:
            if 2 * sum(bool(row.fault) for row in batch) > len(batch):
                raise DataFileError("most of its lines are not JSON: give one JSON object on each line")
            if 2 * sum(isinstance(row.value, dict) for row in batch) < max(len(batch), 1):
                names[bare_name := options.column or "position"] = None
        records, faults = list[dict[str, Any]](), {}
        for index, (_, value, fault, _) in enumerate(batch):
            if fault or not (bare_name or isinstance(value, dict)):
                line = value if fault else json.dumps(value)
                faults[index] = fault or f"not a JSON object, as the others are: {line:.200}"
                records.append({"unread_line": line})
            else:
                records.append({bare_name: value} if bare_name else value)
                names |= records[-1]
        refuse_too_wide(names)
        columns = [[record.get(name) for record in records] for name in names]
        if shape is None:
            position = locate_position(list(names), columns, options)
            shape = TableShape(FileKind.JSON, position, unit, episodes=any(row.is_step for row in batch))
        yield RowBatch(shape, [row.number for row in batch], list(names), columns, faults, total, records)
