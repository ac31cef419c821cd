"""The size and the rules that a record may state. They must be ours, or its scores would be another game's."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from c4solver.colours import BLANK
from c4solver.errors import InputError, NotationError, WrongSizeError, quoted
from c4solver.geometry import Geometry
from c4solver.notation.values import flattened, symbol, unprinted

ONLY_FOUR = "the game is always four in a row, without PopOut"
OTHER_GAME = re.compile(r"connect[ _-]?(?:[35-9]|three|five|six)\b|pop[ _-]?out|mis[eè]re|\b(?:[35-9]|five) in a row")
SIZE = re.compile(r"[(\[]?(\d\d?) ?(x|\N{MULTIPLICATION SIGN}|\*|by|,) ?(\d\d?)[)\]]?")

_KEYS = {
    "width": "columns cols width num_columns num_cols n_columns n_cols board_width",
    "height": "rows height num_rows n_rows board_height",
    "size": "size board_size dimensions",
    "line": "inarow x_in_row n_in_row n_in_a_row connect connect_n win_length",
    "popout": "popout",
    "variant": "variant game_type",
    "nested": "configuration config rules settings",
}
_KINDS = {key.replace("_", ""): kind for kind, keys in _KEYS.items() for key in keys.split()}
RULE_KEYS = frozenset(_KINDS)
_ALLOWED = {"line": ("4",), "popout": ("0", "false")}


def bare_name(key: object) -> str:
    """The same for to_move, toMove and "To move"."""
    return re.sub(r"[\s_-]", "", key.lower()) if isinstance(key, str) else ""


def check_rules(record: Mapping[Any, Any], geometry: Geometry) -> None:
    own = {"width": str(geometry.width), "height": str(geometry.height)}
    sides, sizes = dict(own), []
    for key, value in record.items():
        name = bare_name(key)
        if not (kind := "size" if name == "board" else _KINDS.get(name)):
            continue
        if kind == "size" and isinstance(value, list | tuple) and len(value) == 2:
            value = ",".join(flattened(value)[1])
        word = symbol(value) if isinstance(value, str | Real) else BLANK
        if isinstance(nested := unprinted(value) if kind == "nested" and word[0] == "{" else value, Mapping):
            check_rules(nested, geometry)
        elif word in (BLANK, "nan"):
            continue
        elif word not in _ALLOWED.get(kind, [word]) or OTHER_GAME.search(word):
            raise NotationError(f"{quoted(key)} is {quoted(word)}, but {ONLY_FOUR}")
        elif kind in sides:
            sides[kind] = word
        elif kind == "size" and (size := SIZE.fullmatch(word)):
            if size[2] != ",":
                sizes.append(f"{size[1]}x{size[3]}")
            elif {size[1], size[3]} != {*own.values()}:  # Either side of a pair may come first.
                sizes.append(f"{size[1]} by {size[3]}")
    for stated in ("x".join(sides.values()), *sizes):
        if stated != geometry.name:
            raise wrong_size(f"the record's size is {quoted(stated)}", stated, geometry)


def wrong_size(found: str, size: str, geometry: Geometry) -> WrongSizeError:
    message = f"{found}, but the board is {geometry}: {geometry.height} rows of {geometry.width} cells"
    try:
        return WrongSizeError(message, Geometry.of(size).name)
    except InputError:
        return WrongSizeError(message)
