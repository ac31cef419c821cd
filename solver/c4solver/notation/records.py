"""A record: a position among other fields, some of which say how it is meant."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from c4solver.colours import EMPTY, meaning
from c4solver.errors import NotationError, quoted
from c4solver.notation.environments import as_observed
from c4solver.notation.grids import Discs, Hints
from c4solver.notation.moves import play_moves
from c4solver.notation.rules import RULE_KEYS, SIZE, bare_name, check_rules
from c4solver.notation.values import symbol
from c4solver.setups import Notation, Setup

POSITION_KEYS = ("moves", "position", "board", "grid", "pos", "sequence", "observation")
_PLAYER_KEYS = ("mark", "player")
_TURN_KEYS = ("turn", "next_player", "current_player", "to_move")
_SYNONYMS = {
    **dict.fromkeys(["current_turn", "active_player"], "current_player"),
    **dict.fromkeys(["to_play", "side_to_move", "player_to_move"], "to_move"),
    **dict.fromkeys(["first_player", "starting_player"], "first"),
}
_CONTEXT = (*_PLAYER_KEYS, *_TURN_KEYS, *_SYNONYMS, "first", "action_mask", "observer", "is_terminal")
CONTEXT_KEYS = RULE_KEYS | set(map(bare_name, _CONTEXT))
"""The bare names of the fields that bear on a position."""

_NAMES = {
    bare_name(key): _SYNONYMS.get(key, key) for key in (*POSITION_KEYS, *_CONTEXT, "zero_based", "notation", "then")
}


def read_record(record: Mapping[Any, Any], hints: Hints, parse: Callable[[Any, Hints], Setup | Discs]) -> Setup | Discs:
    """`parse` reads the fields that hold the position. If there are several, they must agree."""
    check_rules(record, hints.geometry)
    fields = {
        name: value for key, value in record.items() if (name := _NAMES.get(bare_name(key))) and value is not None
    }
    words = {key: symbol(value) for key, value in fields.items() if isinstance(value, str | int | Real)}
    if SIZE.fullmatch(words.get("board", "")):
        del fields["board"]
    if not (keys := [key for key in POSITION_KEYS if not isinstance(fields.get(key, 0), int | Real)]):
        raise NotationError('a record needs a position, as text or a list, under "moves", "board" or "observation"')
    is_open_spiel = "is_terminal" in fields and "current_player" in fields and keys == ["board"]
    hints = Hints.of(
        hints.geometry,
        words["zero_based"] in ("1", "true", "t", "yes", "y", "on") if "zero_based" in words else hints.zero_based,
        hints.notation or words.get("notation") or (Notation.BOTTOM_FIRST if is_open_spiel else None),
        observed="action_mask" in fields or "observer" in fields,
    )
    found, *others = [parse(fields[key], hints) for key in keys]
    if any(_sides(other) != _sides(found) for other in others):
        raise NotationError(f"the record's {' and '.join(keys)} are different positions")
    if isinstance(found, Setup):
        found = _coloured(found, words)
    elif hints.observed and found.notation is Notation.RED_PLANES:
        found = as_observed(found, fields, hints.geometry)
    else:
        found = _with_turn(found, words)
    if isinstance(then := fields.get("then"), str) and then:
        start = found if isinstance(found, Setup) else found.checked(hints.geometry)
        return play_moves(start, then, zero_based=hints.zero_based)
    return found


def _with_turn(discs: Discs, words: dict[str, str]) -> Discs:
    """A field for the turn that names neither side is a doubt, unless it could be a count of turns."""
    for key in (*_PLAYER_KEYS, *_TURN_KEYS):
        if (word := words.get(key)) is None or meaning(word) == EMPTY:
            continue
        discs = discs.told(word, f'"{key}"', may_wait=key in _PLAYER_KEYS)
        if key in _TURN_KEYS and not discs.colour_of(word) and (key == "to_move" or not word.isdigit()):
            discs = discs._replace(doubt=f'"{key}" is {quoted(word)}, which is neither of them')
    return discs.told(words["first"], '"first"') if "first" in words and discs.level else discs


def _coloured(game: Setup, words: dict[str, str]) -> Setup:
    """Moves settle the position, so the record can only say which colour is which."""
    swapped = words.get("to_move") == game.to_move.other or words.get("first") == game.first.other
    return replace(game, to_move=game.to_move.other) if swapped else game


def _sides(found: Setup | Discs) -> set[int]:
    return {found.red, found.yellow} if isinstance(found, Discs) else {found.position.mover, found.position.opponent}
