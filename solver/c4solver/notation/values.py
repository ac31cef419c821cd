"""The lists, arrays and dicts that programs hold or print, checked for size before anything is made of them."""

import ast
import json
import math
import re
import sys
from numbers import Real
from typing import Any

import numpy as np

from c4solver.colours import BLANK
from c4solver.errors import NotationError

MAX_TEXT, MAX_PRINTED, MAX_RECORD = 10_000, 25_000, 250_000
"""The most characters in a position, and in a printed dict and in JSON, which may hold a whole game's boards."""

_MOST_VALUES, _MOST_AXES, _LONGEST_SYMBOL = 1000, 4, 400
_SEQUENCES, _SCALARS = (list, tuple, range, np.ndarray), (str, int, Real, np.bool_, type(None))
_USUAL = {value: str(value) for value in (*range(-1, 13), *"0123456789abcdefgxo.")}
_CALLS = re.compile(r"\b(?:np\.\w+|[aA]rray|tensor)(?=\()|,\s*+(?:dtype|device)=[\w.:'<]+")
_ITEM = re.compile(r"('[^']*'|[\w.+-]+|\])(\s++(?=['\w.+\[-]))?")
_WHOLE_FLOAT = re.compile(r"(-?\d+)(?:\.0*)?(?:e[+-]?0+)?")


def unprinted(text: str) -> Any:
    """The list or dict of which this is the JSON, or Python's or numpy's print; None if it is none of those."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        fault, source = error, _CALLS.sub("", text) if len(text) <= MAX_PRINTED else ""
    if "," not in source:  # numpy's print has only spaces between items.
        source = _ITEM.sub(lambda item: f"{item[1]}," if item[2] else item[1], source)
    try:
        return ast.literal_eval(source)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        if text.startswith("{"):
            printed = f"a printed dict of up to {MAX_PRINTED:,} characters"
            raise NotationError(f"the record is not valid JSON ({fault}), nor {printed}") from None
        return None


def flattened(given: Any) -> tuple[tuple[int, ...], list[str]]:
    """The shape of an array or of nested lists, and the symbol of each value."""
    if hasattr(given, "__array__") and (given := np.asarray(given)).size <= _MOST_VALUES:
        given = given.tolist()
    shape, values = list[int](), [given]
    while not all(issubclass(kind, _SCALARS) for kind in set(map(type, values))):
        for row in values:
            if not isinstance(row, _SEQUENCES + _SCALARS) or (isinstance(row, np.ndarray) and not row.ndim):
                raise NotationError(f"a {type(row).__name__} is no position, move or cell")
            if not isinstance(row, _SEQUENCES) or len(row) != len(values[0]):
                raise NotationError("the rows differ in length")
        shape.append(len(values[0]))
        if math.prod(shape) > _MOST_VALUES or len(shape) > _MOST_AXES:
            raise NotationError(f"an array whose shape begins {tuple(shape)} is too large to be one position")
        values = [value for row in values for value in row]
    return tuple(shape), [_USUAL.get(value) or symbol(value) for value in values]


def symbol(value: Any) -> str:
    """A cell or a move as text in lower case, and so the same for 1, 1.0 and "1."."""
    if not isinstance(value, str | None):
        value = "inf" if abs(value) > sys.float_info.max else repr(float(value))
    text = (value or "").replace("\N{VARIATION SELECTOR-16}", "").strip().lower() or BLANK
    if len(text) > _LONGEST_SYMBOL:
        return f"{text[:_LONGEST_SYMBOL]}\N{HORIZONTAL ELLIPSIS}"
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(text)) else text
