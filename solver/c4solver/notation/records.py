"""A record: a position among other fields, some of which say how it is meant."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from c4solver.colours import BLANK, EMPTY, meaning
from c4solver.errors import NotationError, quoted
from c4solver.notation.environments import as_observed
from c4solver.notation.grids import Discs, Hints
from c4solver.notation.moves import play_moves, play_words
from c4solver.notation.rules import RULE_KEYS, SIZE, bare_name, check_rules
from c4solver.notation.values import flattened, symbol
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
_READING = ("zero_based", "notation", "then")
MEANING_KEYS = RULE_KEYS | set(map(bare_name, _READING))
"""The bare names of the fields that can change what even a plain move string means."""
CONTEXT_KEYS = MEANING_KEYS | set(map(bare_name, _CONTEXT))
"""The bare names of all fields that bear on a position."""

_NAMES = {bare_name(key): _SYNONYMS.get(key, key) for key in (*POSITION_KEYS, *_CONTEXT, *_READING)}
_UNSAID = (BLANK, "nan")  # as a table leaves a cell
_YES, _NO = ("1", "true", "t", "yes", "y", "on"), ("0", "false", "f", "no", "n", "off")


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
    zero_based, notation = stated_zero_based(fields.get("zero_based")), _stated(fields.get("notation"))
    hints = Hints.of(
        hints.geometry,
        hints.zero_based if zero_based is None else zero_based,
        hints.notation or notation or (Notation.BOTTOM_FIRST if is_open_spiel else None),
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
    if _stated(fields.get("then")):
        start = found if isinstance(found, Setup) else found.checked(hints.geometry)
        return _played_on(start, fields["then"], hints.zero_based)
    return found


def stated_zero_based(field: Any) -> bool | None:
    """What a "zero_based" field says; None if it is empty."""
    if (word := _stated(field)) is None:
        return None
    if word not in _YES + _NO:
        raise NotationError(f'"zero_based" is {quoted(word)}: write true or false')
    return word in _YES


def _stated(field: Any) -> str | None:
    """A field as text, in lower case; None if it is empty."""
    word = " ".join(flattened(field)[1])
    return word if word and word not in _UNSAID else None


def _played_on(start: Setup, then: Any, zero_based: bool) -> Setup:
    if isinstance(then, str):
        return play_moves(start, then, zero_based=zero_based)
    shape, moves = flattened(then)
    if len(shape) != 1:
        raise NotationError('"then" must have its moves as text, or as a flat list of columns')
    return play_words(start, moves, zero_based, " ".join(moves))


def _with_turn(discs: Discs, words: dict[str, str]) -> Discs:
    """A field for the turn that names neither side is a doubt, unless it could be a count of turns."""
    for key in (*_PLAYER_KEYS, *_TURN_KEYS):
        if (word := words.get(key)) is None or meaning(word) == EMPTY:
            continue
        discs = discs.told(word, f'"{key}"', may_wait=key in _PLAYER_KEYS)
        if key in _TURN_KEYS and not discs.colour_of(word) and (key == "to_move" or not word.isdigit()):
            discs = discs._replace(doubt=f'"{key}" is {quoted(word)}, which is neither of them')
    return discs.told(words["first"], '"first"') if "first" in words and discs.equal_counts else discs


def _coloured(game: Setup, words: dict[str, str]) -> Setup:
    """Moves settle the position, so the record can only say which colour is which."""
    swapped = words.get("to_move") == game.to_move.other or words.get("first") == game.first.other
    return replace(game, to_move=game.to_move.other) if swapped else game


def _sides(found: Setup | Discs) -> set[int]:
    return {found.red, found.yellow} if isinstance(found, Discs) else {found.position.mover, found.position.opponent}
