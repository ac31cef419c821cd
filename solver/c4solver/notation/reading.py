"""Which reader takes what is given."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

from c4solver.colours import BLANK, Colour, meaning
from c4solver.errors import InputError, NotationError
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation.drawings import read_drawing, read_plain_drawing
from c4solver.notation.environments import as_record
from c4solver.notation.grids import Discs, Hints, read_cells
from c4solver.notation.moves import empty_setup, play_moves, play_words, read_plain_game
from c4solver.notation.own_output import own_record
from c4solver.notation.records import read_record
from c4solver.notation.rules import wrong_size
from c4solver.notation.values import MAX_RECORD, MAX_TEXT, flattened, unprinted
from c4solver.position import Position
from c4solver.setups import Notation, Setup

Written: TypeAlias = Any
"""A `Position` or `Setup`; moves or cells as text, a list or an array; a record; or an OpenSpiel state."""

_PRINTED = ("{", "[", "(", "array(", "Array(", "np.array(", "tensor(")
_LOOKS_DRAWN = re.compile(
    r"[\u2500-\u2bff\U0001f300-\U0001faff]|:\w+:"  # frames, emoji and shortcodes
    r"|(?:[.xo_|*][\s,;]*){3}|(?:[012b]\W*){14}|(?:0\W*){3}\n|(?:\b[a-z] ){4}\w\n",  # runs of cells
    re.IGNORECASE,
)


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
        return _parse_text(given.removeprefix("\N{BYTE ORDER MARK}"), hints)
    if own := own_geometry(given):
        if own is not hints.geometry:
            raise wrong_size(f"the position's size is {own}", own.name, hints.geometry)
        return given if isinstance(given, Setup) else Setup.red_began(given)
    try:
        record = as_record(given, hints.geometry)
        return _parse_array(given, hints) if record is None else read_record(record, hints, parse)
    except RecursionError:
        raise NotationError("the record is nested too deeply") from None


def _parse_text(text: str, hints: Hints) -> Setup | Discs:
    geometry, notation, bare = hints.geometry, hints.notation, text.strip()
    if hints.allows_moves and (game := read_plain_game(bare, geometry, hints.zero_based)):
        return game
    if hints.allows_grids and (discs := read_plain_drawing(bare, geometry, notation)):
        return discs
    if (
        bare.startswith(_PRINTED)
        and len(text) <= MAX_RECORD
        and isinstance(value := unprinted(bare), dict | list | tuple)
    ):
        return parse(value, hints)
    if len(text) > MAX_TEXT:
        raise NotationError(f"a position has at most {MAX_TEXT:,} characters, or {MAX_RECORD:,} as JSON")
    if record := own_record(bare):
        return read_record(record, hints, parse)

    def read(as_moves: bool) -> Setup | Discs:
        if as_moves:
            return play_moves(empty_setup(geometry), text, zero_based=hints.zero_based)
        return read_drawing(text, geometry, notation)

    if notation:
        return read(hints.allows_moves)
    # No text is both, as a grid has too many cells for the three columns that its symbols could name.
    # So its look only decides which reader goes first, and gives the error.
    likely_moves = not _LOOKS_DRAWN.search(bare)
    try:
        return read(likely_moves)
    except InputError:
        with suppress(InputError):
            return read(not likely_moves)
        raise


def _parse_array(given: Written, hints: Hints) -> Setup | Discs:
    (shape, symbols), geometry = flattened(given), hints.geometry
    if given is None:
        raise NotationError("the position is missing")
    if not shape:
        raise NotationError(f"{symbols[0]} is a number, which can lose moves: give move strings as text")
    if len(shape) == 1 and len(symbols) > 1 and len(symbols[0]) > 3 and not meaning(symbols[0]):
        return _parse_text("\n".join(symbols), hints)  # These are the lines of a drawing.
    if hints.allows_moves and (not hints.allows_grids or _could_be_moves(shape, symbols, geometry)):
        if len(shape) > 1:
            raise NotationError(f"moves are a flat list of columns, not pairs or rows: this has the shape {shape}")
        while len(symbols) > 1 and symbols[-1] in (BLANK, "nan"):  # A table's columns outlast its shorter games.
            symbols.pop()
        return play_words(empty_setup(geometry), symbols, hints.zero_based, " ".join(symbols))
    observed = hints.observed and len(shape) == 3
    return read_cells(shape, symbols, geometry, Notation.RED_PLANES if observed else hints.notation)


def _could_be_moves(shape: tuple[int, ...], symbols: list[str], geometry: Geometry) -> bool:
    """No game has more moves in the three columns that cells' symbols could name than those columns hold."""
    kinds = set(symbols)
    like_cells = set(filter(meaning, kinds))
    if like_cells != kinds and symbols.index(symbols[-1]) + symbols.count(symbols[-1]) == len(symbols):
        like_cells.discard(symbols[-1])  # It only stands at the end, and so pads moves to one length.
    is_list = len(symbols) in shape or shape[1:] == (2,)
    return is_list and sum(map(symbols.count, like_cells)) <= 3 * geometry.height
