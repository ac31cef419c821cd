"""Which reader takes what is given."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from c4solver.colours import Colour, meaning
from c4solver.errors import InputError, NotationError
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation import records
from c4solver.notation.drawings import read_drawing
from c4solver.notation.grids import Discs, read_cells, wrong_size
from c4solver.notation.moves import empty_setup, play_moves, play_words
from c4solver.notation.values import MAX_RECORD, MAX_TEXT, flattened, symbol, unprinted
from c4solver.position import Position
from c4solver.setups import Notation, Setup

Written: TypeAlias = Any
"""A `Position` or `Setup`; moves or cells as text, a list or an array; a record; or an OpenSpiel state."""

_PRINTED = ("{", "[", "(", "array(", "tensor(")
_LOOKS_DRAWN = re.compile(r"(?:[.xo_|*][\s,;]*){3}|[\u2500-\U0001ffff]|:\w+:|(?:[012b]\W*){14}|(?:0\W*){3}\n", re.I)
_UCI_CLASS = re.compile(r"(?<=[xob])\W{0,3}(?:win|loss|draw)\W{0,3}\Z", re.I)
_OTHER_GAME = re.compile(r"connect[ -]?(?:[35-9]|three|five|six)\b|pop[ -]?out|\b(?:[35-9]|five) in a row")
_TURN = re.compile(
    r"(\S+?)(?: \(.\))?(?:['\u2019]s| is)? (?:turn|to move|to play)\b(?!:)"
    r"|(?:turn|move|play|next|player) ?: *(?:player )?(\S+)"
)


class Hints(NamedTuple):
    """What the caller has said about the input."""

    geometry: Geometry
    zero_based: bool
    notation: Notation | None
    observed: bool = False  # The record says whose plane is first.

    @classmethod
    def of(cls, board: BoardChoice, zero_based: bool, notation: str | None) -> "Hints":
        return cls(Geometry.of(board), zero_based, None if notation is None else Notation.named(notation))


def read_position(
    given: Written,
    *,
    zero_based: bool = False,
    to_move: str | None = None,
    notation: str | None = None,
    board: BoardChoice = None,
) -> Setup:
    """Reads any notation. `to_move` is the colour whose turn it is; without it, Red began or has fewer discs."""
    colour = None if to_move is None else Colour.named(to_move)
    hints = Hints.of(own_geometry(given) if board is None else board, zero_based, notation)
    if isinstance(found := parse(given, hints), Setup):
        return found if colour is None else replace(found, to_move=colour, turn_assumed=False)
    return (found if colour is None else found._replace(to_move=colour)).checked(hints.geometry)


def own_geometry(given: Written) -> Geometry | None:
    """The board of a `Position` or `Setup`. Nothing else chooses its own."""
    position = given.position if isinstance(given, Setup) else given
    return position.geometry if isinstance(position, Position) else None


def parse(given: Written, hints: Hints) -> Setup | Discs:
    """Where moves lead, or else the discs of a grid, whose turn may still be open."""
    if isinstance(given, str):
        return _parse_text(given, hints)
    if isinstance(given, Position | Setup):
        setup = given if isinstance(given, Setup) else Setup.red_began(given)
        if (own := setup.position.geometry) is not hints.geometry:
            raise wrong_size(f"the position's size is {own}", own.name, hints.geometry)
        return setup
    try:
        record = records.as_record(given, hints.geometry)
        return _parse_array(given, hints) if record is None else _parse_record(record, hints)
    except RecursionError:
        raise NotationError("the record is nested too deeply") from None


def _parse_text(text: str, hints: Hints) -> Setup | Discs:
    bare = text.strip()
    printed = bare.startswith(_PRINTED) and len(text) <= MAX_RECORD
    if printed and isinstance(value := unprinted(bare), dict | list | tuple):
        return parse(value, hints)
    if len(text) > MAX_TEXT:
        raise NotationError(f"a position has at most {MAX_TEXT:,} characters, or {MAX_RECORD:,} as JSON")
    if record := records.own_record(bare):
        return _parse_record(record, hints)
    if hints.notation:
        return (_parse_moves if hints.notation is Notation.MOVES else _parse_drawing)(text, hints)
    # No text is both, as a grid has too many cells for the three columns that its symbols could name.
    # So its look only decides which reader goes first, and gives the error.
    likely, other = (_parse_drawing, _parse_moves) if _LOOKS_DRAWN.search(bare) else (_parse_moves, _parse_drawing)
    try:
        return likely(text, hints)
    except InputError:
        with suppress(InputError):
            return other(text, hints)
        raise


def _parse_moves(text: str, hints: Hints) -> Setup:
    return play_moves(empty_setup(hints.geometry), text, zero_based=hints.zero_based)


def _parse_drawing(text: str, hints: Hints) -> Discs:
    text, classed = _UCI_CLASS.subn("", text)
    rows, titles = read_drawing(text, hints.geometry)
    if _OTHER_GAME.search(titles):
        raise NotationError(f"the title names another game, but {records.ONLY_FOUR}")
    notation = hints.notation or (Notation.COLUMNS if classed and len(rows) == 1 else None)
    discs = read_cells((len(rows), len(rows[0])), [cell for row in rows for cell in row], hints.geometry, notation)
    for turn in _TURN.findall(titles):
        discs = discs.told(symbol("".join(turn).strip(".!()")), "the title's player")
    return discs


def _parse_array(given: Written, hints: Hints) -> Setup | Discs:
    shape, symbols = flattened(given)
    if not shape:
        raise NotationError(
            f"{symbols[0]} is a number, which can lose moves: give move strings as text"
            if given is not None
            else "the position is missing"
        )
    if (
        len(shape) == 1
        and hints.notation is not Notation.MOVES
        and shape[0] > 1
        and min(map(len, symbols)) > 3
        and not any(map(meaning, symbols))
    ):
        return _parse_text("\n".join(map(str, given)), hints)
    # Cells and moves share three symbols, and no game has more moves in three columns than they hold.
    few_cells = sum(map(bool, map(meaning, symbols))) <= 3 * hints.geometry.height
    if hints.notation is Notation.MOVES or (
        not hints.notation and few_cells and (len(shape) == 1 or shape[1:] == (2,))
    ):
        if len(shape) > 1:
            raise NotationError(f"moves are a flat list of columns, not pairs or rows: this has the shape {shape}")
        return play_words(empty_setup(hints.geometry), symbols, hints.zero_based, " ".join(symbols))
    observed = hints.observed and len(shape) == 3
    return read_cells(shape, symbols, hints.geometry, Notation.RED_PLANES if observed else hints.notation)


def _parse_record(record: Mapping[Any, Any], hints: Hints) -> Setup | Discs:
    fields = records.fields_of(record, hints.geometry)
    keys = [key for key in records.POSITION_KEYS if not isinstance(fields.get(key, 0), int)]
    if not keys:
        raise NotationError('a record needs a position, as text or a list, under "moves", "board" or "observation"')
    hints = hints._replace(zero_based=fields.get("zero_based", hints.zero_based) in (True, "true", "1"))
    hints = hints._replace(observed="action_mask" in fields or "observer" in fields)
    if "is_terminal" in fields and "current_player" in fields and keys == ["board"]:  # OpenSpiel's JSON
        hints = hints._replace(notation=hints.notation or Notation.BOTTOM_FIRST)
    found, *others = (parse(fields[key], hints) for key in keys)
    if any(_sides(other) != _sides(found) for other in others):
        raise NotationError(f"the record's {' and '.join(keys)} are different positions")
    if hints.observed and isinstance(found, Discs) and found.notation is Notation.RED_PLANES:
        found = records.as_observed(found, fields, hints.geometry)
    for key, turn in records.turns(fields):
        if isinstance(found, Discs):
            found = found.told(turn, f'"{key}"')
        elif turn in (Colour.RED, Colour.YELLOW):
            found = replace(found, to_move=Colour(turn))
    if isinstance(first := fields.get("first"), str) and first in (Colour.RED, Colour.YELLOW):
        if isinstance(found, Discs):
            found = found.told(first, '"first"') if found.level else found
        elif found.first != first:
            found = replace(found, to_move=found.to_move.other)
    if isinstance(then := fields.get("then"), str) and then:
        start = found if isinstance(found, Setup) else found.checked(hints.geometry)
        return play_moves(start, then, zero_based=hints.zero_based)
    return found


def _sides(found: Setup | Discs) -> set[int]:
    return {found.red, found.yellow} if isinstance(found, Discs) else {found.position.mover, found.position.opponent}
