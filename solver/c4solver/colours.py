"""The two colours, and the symbols by which people draw them."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

from c4solver.errors import NotationError, quoted

EMPTY, BLANK = "empty", "\N{OPEN BOX}"
"""What an empty cell's symbol means, and the symbol that stands in for a cell with nothing in it."""

_SYMBOLS = {
    EMPTY: f". 0 _ - · • * 🔘 {BLANK} -0 none null nan blank :empty: :blank:",
    "red": "x r 1 +1 ❌ ❤ :x: :heart: player_0",
    "yellow": "o y 2 -1 \N{MINUS SIGN}1 ⭕ :o: player_1",
    "black": "b",
    "white": "w ◯",
    "green": "g",
}
_MEANINGS = {symbol: meaning for meaning, symbols in _SYMBOLS.items() for symbol in (meaning, *symbols.split())}
# Unicode's names and chat's shortcodes: "large blue circle", ":white_large_square:".
_SHAPE = re.compile(
    r":?(?:(?:large|medium)[ _])?(red|yellow|blue|green|orange|purple|brown|black|white)"
    r"(?:(?:[ _](?:large|medium|small))?[ _](?:circle|square|heart))?:?"
)


class Colour(StrEnum):
    RED = "red"
    YELLOW = "yellow"

    @classmethod
    def named(cls, name: object) -> "Colour":
        """The colour with this name or symbol: red, x or 1; yellow, o or 2."""
        if (colour := meaning(str(name).strip().lower())) in (cls.RED, cls.YELLOW):
            return cls(colour)
        raise NotationError(f"{quoted(str(name))} is not a colour: write red (or x, 1) or yellow (or o, 2)")

    @property
    def other(self) -> "Colour":
        return Colour.YELLOW if self is Colour.RED else Colour.RED


@lru_cache(256)
def meaning(symbol: str) -> str | None:
    """What a symbol in lower case stands for: EMPTY, a colour such as "red" or "blue", or None if it is unknown."""
    shape = _SHAPE.fullmatch(unicodedata.name(symbol, "").lower() if len(symbol) == 1 else symbol)
    return _MEANINGS.get(symbol) or (shape[1] if shape else None)
