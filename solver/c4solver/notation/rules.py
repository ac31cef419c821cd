"""The size and the rules that a record may state. They must be ours, or its scores would be another game's."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

from c4solver.colours import BLANK
from c4solver.errors import NotationError, quoted
from c4solver.geometry import Geometry
from c4solver.notation.grids import ONLY_FOUR, wrong_size
from c4solver.notation.values import symbol, unprinted

_WIDTH_KEYS, _HEIGHT_KEYS, _NESTED_KEYS = ("columns", "cols", "width"), ("rows", "height"), ("configuration", "config")
_ALLOWED = {
    **dict.fromkeys(("inarow", "in_a_row", "x_in_row", "connect", "win_length"), ("4",)),
    **dict.fromkeys(("popout", "pop_out"), ("0", "false")),
}
RULE_KEYS = (*_WIDTH_KEYS, *_HEIGHT_KEYS, "size", *_ALLOWED, *_NESTED_KEYS)


def check_rules(record: Mapping[Any, Any], geometry: Geometry) -> None:
    stated = {}
    for key, value in record.items():
        if (name := key.strip().lower() if isinstance(key, str) else "") not in RULE_KEYS:
            continue
        if name in _NESTED_KEYS:
            nested = unprinted(value) if isinstance(value, str) else value
            check_rules(nested if isinstance(nested, Mapping) else {}, geometry)
        elif isinstance(value, str | Real) and (word := symbol(value)) not in (BLANK, "nan"):
            if word not in _ALLOWED.get(name, [word]):
                raise NotationError(f'"{name}" is {quoted(word)}, but {ONLY_FOUR}')
            stated["width" if name in _WIDTH_KEYS else "height" if name in _HEIGHT_KEYS else name] = word
    for size in (
        f"{stated.get('width', geometry.width)}x{stated.get('height', geometry.height)}",
        stated.get("size", ""),
    ):
        if "x" in size and size != geometry.name:
            raise wrong_size(f"the record's size is {quoted(size)}", size, geometry)
