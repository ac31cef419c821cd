"""What c4book itself shows, so that people can paste it back: the page's address, and the answer of `solve`."""

import re
from typing import Any
from urllib.parse import parse_qsl

from c4solver.colours import Colour
from c4solver.errors import NotationError, quoted

_ADDRESS = re.compile(r"(?:https?://[^\s?]++|[\w.:/]*+(?=\?\w+=))\?([^\s#]*+)\S*")
_SCORES = re.compile(r"(?:(?:[+-]\d++|0|[+-]?\?|[<>]=0|n/a) *+)++\r?\n(?=[\sxo]*+\.[\s.xo]*+1 +2 +3)")
_VERDICT = re.compile(r"\n *(?:(Red|Yellow) (?:\([xo]\) to move(?: after (\w+))?|(has won))\.|The board is full:)")


def own_record(text: str) -> dict[str, Any] | None:
    """Either of them as a record; None if the text is neither."""
    if address := _ADDRESS.fullmatch(text):
        asked = dict(parse_qsl(address[1], keep_blank_values=True))
        if not asked.keys() & {"pos", "board", "first", "mode"}:
            raise NotationError(f'the address {quoted(text)} has no "pos"')
        return {"pos": "", "zero_based": False, **asked}
    start = scores.end() if (scores := _SCORES.match(text)) else 0
    if not (verdict := _VERDICT.search(text)) or not re.search(r"1 +2 +3", text[: verdict.start()]):
        return {"board": text[start:]} if start else None
    turn = Colour.named(verdict[1]).other if verdict[3] else verdict[1]
    return {"board": text[start : verdict.start()], "moves": verdict[2], "to_move": turn, "zero_based": False}
