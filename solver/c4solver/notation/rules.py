"""The size and the rules that a record may state. They must be ours, or its scores would be another game's."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from c4solver.colours import BLANK
from c4solver.errors import NotationError, quoted
from c4solver.geometry import Geometry
from c4solver.notation.grids import ONLY_FOUR, OTHER_GAME, wrong_size
from c4solver.notation.values import flattened, symbol, unprinted

_KEYS = {
    "width": "columns cols width num_columns num_cols n_columns n_cols board_width",
    "height": "rows height num_rows n_rows board_height",
    "size": "size board_size",
    "line": "inarow in_a_row x_in_row n_in_row n_in_a_row connect connect_n win_length",
    "popout": "popout pop_out",
    "variant": "variant",
    "nested": "configuration config rules",
}
RULE_KEYS = tuple(" ".join(_KEYS.values()).split())
SIZE = re.compile(r"\d\d?x\d\d?")
_KINDS = {key.replace("_", ""): kind for kind, keys in _KEYS.items() for key in keys.split()} | {"board": "size"}
_ALLOWED = {"line": ("4",), "popout": ("0", "false")}


def bare_name(key: object) -> str:
    """The same for to_move, toMove and "To move"."""
    return re.sub(r"[\s_-]", "", key.lower()) if isinstance(key, str) else ""


def check_rules(record: Mapping[Any, Any], geometry: Geometry) -> None:
    sides, sizes = {"width": str(geometry.width), "height": str(geometry.height)}, []
    for key, value in record.items():
        kind = _KINDS.get(bare_name(key))
        word = symbol(value) if kind and isinstance(value, str | Real) else BLANK
        if kind == "nested" and isinstance(nested := unprinted(value) if word[0] == "{" else value, Mapping):
            check_rules(nested, geometry)
        elif kind == "size" and isinstance(value, list | tuple) and len(value) == 2:  # Either side may come first.
            sizes += [] if sorted(pair := flattened(value)[1]) == sorted(sides.values()) else [" by ".join(pair)]
        elif kind is None or word in (BLANK, "nan"):
            continue
        elif word not in _ALLOWED.get(kind, [word]) or OTHER_GAME.search(word):
            raise NotationError(f"{quoted(key)} is {quoted(word)}, but {ONLY_FOUR}")
        elif kind in sides:
            sides[kind] = word
        elif kind == "size" and SIZE.fullmatch(word):
            sizes.append(word)
    for size in ("x".join(sides.values()), *sizes):
        if size != geometry.name:
            raise wrong_size(f"the record's size is {quoted(size)}", size, geometry)
