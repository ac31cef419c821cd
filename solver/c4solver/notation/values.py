"""The lists, arrays and dicts that programs hold or print, checked for size before anything is made of them."""

import ast
import json
import math
import re
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from c4solver.colours import BLANK
from c4solver.errors import NotationError

MAX_TEXT, MAX_RECORD = 10_000, 250_000
"""The most characters in a position, and in JSON or a printed dict, which may hold a whole game's boards."""

_MOST_VALUES, _MOST_AXES = 1000, 4
_SEQUENCES, _SCALARS = (list, tuple, range, np.ndarray), (str, Real, np.bool_, type(None))
_CALLS = re.compile(r"\b(?:np\.\w+|array|tensor)(?=\()|,\s*dtype=[\w.'<]+")
_ITEM = re.compile(r"('[^']*'|[\w.+-]+|\])(\s+(?=['\w.+\[-]))?")
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0*(?:e\+00)?")


def unprinted(text: str) -> Any:
    """The list or dict of which this is the JSON, or Python's or numpy's print; None if it is none of those."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        fault, source = error, _CALLS.sub("", text)
    if "," not in source:  # numpy's print has only spaces between items.
        source = _ITEM.sub(lambda item: item[1] + "," * bool(item[2]), source)
    try:
        return ast.literal_eval(source)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        if text.startswith("{"):
            raise NotationError(f"the position is not valid JSON, nor a printed dict: {fault}") from None
        return None


def flattened(given: Any) -> tuple[tuple[int, ...], list[str]]:
    """The shape of an array or of nested lists, and the symbol of each value."""
    shape, values = list[int](), [np.asarray(given).tolist() if _is_small_array(given) else given]
    while any(issubclass(kind, _SEQUENCES) for kind in set(map(type, values))):
        lengths = {
            len(row) if isinstance(row, _SEQUENCES) and getattr(row, "shape", None) != () else None for row in values
        }
        if len(lengths) > 1 or (length := lengths.pop()) is None:
            raise NotationError("the rows differ in length")
        shape.append(length)
        if math.prod(shape) > _MOST_VALUES or len(shape) > _MOST_AXES:
            raise NotationError(f"an array of shape {tuple(shape)} or more is too large to be one position")
        values = [value for row in values for value in row]
    for kind in set(map(type, values)):
        if not issubclass(kind, _SCALARS):
            raise NotationError(f"a {kind.__name__} is no position, move or cell")
    return tuple(shape), list(map(symbol, values))


@lru_cache(256)
def symbol(value: Any) -> str:
    """A cell or a move as text in lower case, and so the same for 1, 1.0 and "1."."""
    if not isinstance(value, str | None):
        value = "a huge number" if abs(value) > 1e99 else repr(float(value))
    text = (value or "").replace("\N{VARIATION SELECTOR-16}", "").strip().lower() or BLANK
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(text)) else text


def _is_small_array(given: Any) -> bool:
    return hasattr(given, "__array__") and np.asarray(given).size <= _MOST_VALUES
