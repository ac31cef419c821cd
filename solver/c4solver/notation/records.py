"""Records, which hold a position among other fields, and the other things that are read as one."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any
from urllib.parse import parse_qsl

from c4solver import bitboard
from c4solver.colours import EMPTY, Colour, meaning
from c4solver.errors import NotationError, quoted
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation.grids import Discs, wrong_size
from c4solver.notation.values import MAX_TEXT, flattened, symbol, unprinted
from c4solver.setups import Notation

POSITION_KEYS = ("moves", "position", "board", "grid", "pos", "sequence", "observation")
TURN_KEYS = ("mark", "player", "turn", "next_player", "current_player", "to_move")
_WIDTH_KEYS, _HEIGHT_KEYS = ("columns", "cols", "width"), ("rows", "height")
_LINE_KEYS, _POP_KEYS = ("inarow", "in_a_row", "x_in_row", "connect", "win_length"), ("popout", "pop_out")
_RULE_KEYS = (*_WIDTH_KEYS, *_HEIGHT_KEYS, *_LINE_KEYS, *_POP_KEYS, "size", "configuration", "config")
CONTEXT_KEYS = (*TURN_KEYS, *_RULE_KEYS, "action_mask", "observer", "is_terminal")

ONLY_FOUR = "the game is always four in a row, without PopOut"

_ADDRESS = re.compile(r"(?:https?://[^\s?]+|[\w.:/]*(?=\?\w+=))\?(\S*)")
_SCORES = re.compile(r"(?:(?:[+-]\d+|0|[+-]?\?|[<>]=0|full) *)+\r?\n(?=[\sxo]*\.[\s.xo]*\n\s*1 +2 +3)")
_VERDICT = re.compile(r"^(?:(Red|Yellow) (?:\([xo]\) to move(?: after (\w+))?|(has won))\.|The board is full:)", re.M)


def fields_of(record: Mapping[Any, Any], geometry: Geometry) -> dict[str, Any]:
    """A record's fields by their names in lower case, unless they state a size or a rule that is not ours."""
    fields = {str(key).strip().lower(): value for key, value in record.items() if value is not None}
    rules = {key: symbol(fields[key]) for key in _RULE_KEYS if isinstance(fields.get(key), str | Real)}
    rules = {key: value for key, value in rules.items() if meaning(value) != EMPTY or value == "0"}
    for key in ("configuration", "config"):
        if isinstance(fields.get(key), Mapping):
            fields_of(fields[key], geometry)
    for key, value in rules.items():
        if (key in _LINE_KEYS and value != "4") or (key in _POP_KEYS and value not in ("0", "false")):
            raise NotationError(f'"{key}" is {quoted(value)}, but {ONLY_FOUR}')
    widths = [rules[key] for key in _WIDTH_KEYS if key in rules] or [str(geometry.width)]
    heights = [rules[key] for key in _HEIGHT_KEYS if key in rules] or [str(geometry.height)]
    for size in [f"{width}x{height}" for width in widths for height in heights] + [rules.get("size", "")]:
        if "x" in size and size != geometry.name:
            raise wrong_size(f"the record's size is {quoted(size)}", size, geometry)
    return fields


def episode_steps(record: Any, board: BoardChoice = None) -> list[dict[str, Any]] | None:
    """Each step of a Kaggle episode: its `board`, and the `action` played from it. None if this is no episode."""
    geometry = Geometry.of(board)
    steps = (
        fields_of(record, geometry)["steps"]
        if isinstance(record, Mapping) and isinstance(record.get("steps"), list)
        else record
    )
    if not (
        isinstance(steps, list)
        and steps
        and isinstance(steps[0], list)
        and any(isinstance(agent, Mapping) for agent in steps[0])
    ):
        return None
    try:
        boards = [step[0]["observation"]["board"] for step in steps]
    except (LookupError, TypeError):
        raise NotationError("a step of the episode has no board in its first agent's observation") from None
    rows = [{"step": number, "board": cells, "action": None} for number, cells in enumerate(boards)]
    for row, after in zip(rows, boards[1:], strict=False):  # Both agents have an action, so the boards must tell.
        changed = [
            index
            for index, cells in enumerate(zip(flattened(row["board"])[1], flattened(after)[1], strict=False))
            if cells[0] != cells[1]
        ]
        row["action"] = changed[0] % geometry.width if len(changed) == 1 else None
    return rows


def as_record(given: Any, geometry: Geometry) -> Mapping[Any, Any] | None:
    """A mapping, a Kaggle episode or an OpenSpiel state as a record of one position; None for anything else."""
    if steps := episode_steps(given, geometry):
        moves = [step["action"] for step in steps if step["action"] is not None]
        return {"moves": moves, "zero_based": True, "board": steps[-1]["board"]}
    if not hasattr(given, "get_game"):
        return given if isinstance(given, Mapping) else None
    game, drawn = given.get_game(), str(given)
    if game.get_type().short_name != "connect_four":
        raise NotationError(f"the OpenSpiel state is one of {game.get_type().short_name}, not of connect_four")
    whole = len(given.history()) == drawn.count("x") + drawn.count("o")  # A state may have been set up from a board.
    history = given.history() if whole else None
    return {**game.get_parameters(), "moves": history, "zero_based": True, "board": drawn, "mark": 1}


def turns(fields: dict[str, Any]) -> list[tuple[str, str]]:
    """The fields that speak of the turn, and what each says."""
    return [(key, symbol(fields[key])) for key in TURN_KEYS if isinstance(fields.get(key), str | Real)]


def as_observed(planes: Discs, fields: dict[str, Any], geometry: Geometry) -> Discs:
    """PettingZoo's planes, which hold the observer's discs and then the other's. Red always begins there."""
    own, other = planes.red, planes.yellow
    if "observer" in fields:
        is_red = Colour.named(" ".join(flattened(fields["observer"])[1])) is Colour.RED
    elif not planes.level:
        is_red = own.bit_count() > other.bit_count()
    elif bitboard.fours(geometry, own) or bitboard.fours(geometry, other):  # Then the mask says nothing.
        is_red = not bitboard.fours(geometry, own)
    else:
        mask = fields["action_mask"]
        shape, allowed = flattened(unprinted(mask[:MAX_TEXT]) if isinstance(mask, str) else mask)
        if shape != (geometry.width,) or not {*allowed} <= {"0", "1"}:
            raise NotationError(f"an action_mask has a 0 or a 1 for each of the {geometry.width} columns")
        is_red = "1" in allowed
    red, yellow = (own, other) if is_red else (other, own)
    return Discs(red, yellow, Notation.PLANES, Colour.RED if planes.level else None)


def own_record(text: str) -> dict[str, Any] | None:
    """What an address of the page says, or the text that `solve` prints; None if this is neither."""
    if address := _ADDRESS.fullmatch(text):
        parameters = dict(parse_qsl(address[1].partition("#")[0], keep_blank_values=True))
        if not parameters.keys() & {"pos", "board", "to_move", "mode"}:
            raise NotationError(f'the address {quoted(text)} has no "pos"')
        size, then = parameters.pop("board", None), parameters.pop("then", "")
        return {"pos": "", "zero_based": False, **parameters, "size": size, "then": then}
    start = scores.end() if (scores := _SCORES.match(text)) else 0
    if not (verdict := _VERDICT.search(text)) or not re.search(r"1 +2 +3", text[: verdict.start()]):
        return {"board": text[start:]} if start else None
    turn = Colour.named(verdict[1]).other if verdict[3] else verdict[1]
    return {"board": text[start : verdict.start()], "moves": verdict[2], "to_move": turn, "zero_based": False}
