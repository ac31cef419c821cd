"""Moves: a run such as 4453 or dde, words such as `4, 12` or `d1 d2`, or a numbered record such as `1. d1 d2 1-0`."""

import re
from contextlib import suppress
from functools import cache
from string import ascii_lowercase, digits

from c4solver.errors import (
    FullColumnError,
    IllegalMoveError,
    MoveAfterEndError,
    NotationError,
    Remedy,
    ZeroBasedError,
    quoted,
)
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation.values import flattened
from c4solver.position import Position
from c4solver.setups import Notation, Setup

# Spreadsheets keep digits as text in ="4453", and after a lone apostrophe.
_ENCLOSED = re.compile(r"""\[(.*)\]|\((.*)\)|`(.*)`|“(.*)”|=?"(.*)"|'(.*?)'?""", re.DOTALL)
_ROUNDED = re.compile(r"\d+([.,]\d+)?e\+\d+|\d+\.\d+(e\d+)?|(\d+\.0[\s,]*)++")
_RESULT = re.compile(r"\s(1-0|0-1|1/2-1/2|½-½|\*)\Z")
_NUMBER = re.compile(r"(?<![^\s,;])(\d+)[.):]")
_GAP = re.compile(r"\s*(?:[,;→>]|->)\s*|\s+(?:-\s+)?|(?<=\w)-(?=\w)")
_SPACED = re.compile(r"\w(?:(?:, ?| )\w)++")
_CELL = re.compile(r"([a-z])([0-9]{1,2})[!?#+]{0,2}")
_FROM_ZERO = Remedy("zero_based", True, "if columns count from 0")


@cache
def empty_setup(geometry: Geometry) -> Setup:
    return Setup.red_began(Position.empty(geometry), "", Notation.MOVES)


@cache
def respelling(geometry: Geometry, zero_based: bool) -> dict[int, str]:
    """For `str.translate`: from the characters of a run to the board's own symbols, or to "?" for no column."""
    table = dict.fromkeys(map(ord, digits), "?")
    for name, column in (_numbered(geometry, zero_based) | _lettered(geometry)).items():
        if name.isalpha() or geometry.symbols.isdigit():
            table[ord(name)] = table[ord(name.upper())] = geometry.symbols[column - 1]
    return table


def read_plain_game(text: str, geometry: Geometry, zero_based: bool) -> Setup | None:
    """What `play_moves` would give for a legal game of one character a move, much sooner; else None."""
    if not text.isalnum() and _SPACED.fullmatch(text):
        text = text.replace(",", "").replace(" ", "")
    if len(text) >= geometry.cell_count or (text and not text.isdigit() and not text.isalpha()):
        return None
    played = text.translate(respelling(geometry, zero_based))
    try:
        return Setup.red_began(Position.from_moves(played, geometry), played, Notation.MOVES)
    except IllegalMoveError:
        return None


def play_moves(setup: Setup, text: str, *, zero_based: bool = False) -> Setup:
    """Where the moves in a text lead from a setup."""
    written = text.strip()
    if enclosed := _ENCLOSED.fullmatch(written):
        written = "".join(enclosed.groups("")).strip()
    if _ROUNDED.fullmatch(written.lower()):
        raise NotationError(f"{quoted(written)} is a number that has lost its moves: store move strings as text")
    moves, *result = _RESULT.split(written.lower())
    end = play_words(setup, _words(moves.strip(), setup.position.geometry), zero_based, written)
    if result and end.position.finished:
        truths = ("1-0" if end.position.ply % 2 else "0-1",) if end.position.won else ("1/2-1/2", "½-½")
        if result[0] not in truths:
            raise NotationError(f"the record ends in {result[0]}, but its moves end in {truths[0]}")
    return end


def play_words(setup: Setup, words: list[str], zero_based: bool, written: str) -> Setup:
    """Plays one move for each word. Errors quote the moves as they were `written`."""
    geometry = setup.position.geometry
    letters = _lettered(geometry)
    columns = letters if words and words[0][:1] in letters else _numbered(geometry, zero_based)
    if setup is empty_setup(geometry):  # Most games are plain and legal, which one look at the end shows.
        with suppress(KeyError, IllegalMoveError):
            played = "".join([geometry.symbols[columns[word] - 1] for word in words])
            return Setup.red_began(Position.from_moves(played, geometry), played, Notation.MOVES)
    end = setup
    for number, word in enumerate(words, 1):
        name, row = cell.groups() if (cell := _CELL.fullmatch(word)) else (word, None)
        if name not in columns:
            raise _no_column(setup, words, number, columns, written)
        if end.position.won:
            raise MoveAfterEndError(written, number, f"the game ended with move {end.position.ply}")
        landing = end.position.discs_in(columns[name]) + 1
        if landing > geometry.height:
            raise FullColumnError(written, number, f"column {name} is full", columns[name])
        if row and int(row) != landing:
            raise IllegalMoveError(written, number, f"a disc in column {name} lands on {name}{landing}, not on {word}")
        end = end.play(columns[name])
    return end


def read_column(given: object, *, zero_based: bool = False, board: BoardChoice = None) -> int:
    """The column, counted from 1, that one number or letter names."""
    geometry, (shape, words) = Geometry.of(board), flattened(given)
    if shape or _CELL.fullmatch(words[0]):
        raise NotationError(f"{quoted(' '.join(words))} is not one column")
    return geometry.cells_of(play_words(empty_setup(geometry), words, zero_based, words[0]).position.discs)[0][0]


def _words(text: str, geometry: Geometry) -> list[str]:
    before, *numbered = _NUMBER.split(text)
    if numbered and not before:
        turns = [_GAP.split(turn.strip().rstrip(",;")) for turn in numbered[1::2]]
        start = 1 if numbered[0].strip("0") else 0
        for count, (number, turn) in enumerate(zip(numbered[::2], turns, strict=True), start):
            if number != str(count).zfill(len(number)):
                raise NotationError(f"the record has the number {quoted(number)} where {count} is due")
            if len(turn) > min(len(turns[0]), 2) or (len(turn) < len(turns[0]) and turn is not turns[-1]):
                raise NotationError(f"number {count} has {len(turn)} moves: all must have one, or all two")
        return [word for turn in turns for word in turn]
    words = _GAP.split(text[:-1] if text.endswith((",", ";")) else text)
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and (len(words) > len(lines) or max(map(len, words)) > 2) and not _CELL.fullmatch(words[0]):
        raise NotationError(f"found {len(lines)} lines that are not a grid: give one position, with its moves on one")
    if len(words) > 1 or (geometry.symbols.isalpha() and text.isdigit()):  # Past nine columns, 12 is one move.
        return words
    return list(words[0]) if _CELL.sub("", words[0]) else ["".join(cell) for cell in _CELL.findall(words[0])]


@cache
def _numbered(geometry: Geometry, zero_based: bool) -> dict[str, int]:
    """From each column's number as it is written to the column."""
    return {str(number): column for number, column in enumerate(geometry.columns, 0 if zero_based else 1)}


@cache
def _lettered(geometry: Geometry) -> dict[str, int]:
    return {ascii_lowercase[column - 1]: column for column in geometry.columns}


def _no_column(setup: Setup, words: list[str], number: int, columns: dict[str, int], written: str) -> Exception:
    word, (first, *_, last) = words[number - 1], columns
    shown = word if len(word) <= 20 else f"{word[:20]}..."
    reason = f"{quoted(shown)} is not a column from {first} to {last}"
    if word == "0" and first == "1":
        with suppress(IllegalMoveError):
            play_words(setup, words, True, written)
            return ZeroBasedError(written, number, reason, remedy=_FROM_ZERO)
    if not any(word in columns or word.isalnum() for word in words):
        return NotationError(f"{quoted(written)} is not moves (4453, dde, 1. d1 d2), a grid or a record")
    if word.isdigit() and len(word) > 1:
        if len(words) > 1:
            reason += " (each number is one move, and no score may follow)"
        elif len(columns) > 9:
            reason += " (past nine columns, write letters or leave gaps)"
    return IllegalMoveError(written, number, reason)
