"""What can be seen on the board without a search: wins in one, forced blocks and double threats."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from c4book.analysis.words import list_columns
from c4solver import Bounds, Position, Setup, bitboard
from c4solver.backing_up import final_score
from c4solver.geometry import Geometry
from c4solver.scores import win_now


@dataclass(frozen=True, slots=True)
class Alert:
    """Something that the mover must know, in a sentence, with the columns that it is about."""

    kind: Literal["win", "threat", "block", "double_threat", "gives_win", "makes_double_threat", "lost"]
    columns: list[int]
    text: str


@dataclass(frozen=True, slots=True)
class Threats:
    """The empty cells, as (column, row), that would give one colour four, and how many lie on odd and even rows."""

    cells: list[tuple[int, int]]
    odd: int
    even: int

    @classmethod
    def of(cls, geometry: Geometry, stones: int, discs: int) -> "Threats":
        cells = bitboard.threats(geometry, stones, discs)
        odd, even = cells & geometry.odd_rows, cells & geometry.even_rows
        return cls(geometry.cells_of(cells), odd.bit_count(), even.bit_count())


def plain_bounds(position: Position) -> Bounds:
    """The score if the game is over or will be within two moves, and otherwise what follows from its lasting longer."""
    geometry, ply = position.geometry, position.ply
    if (final := final_score(position)) is not None:
        score = final
    elif bitboard.winning_moves(geometry, position.mover, position.discs):
        score = win_now(geometry, ply)
    elif not _safe_moves(position):
        score = -win_now(geometry, ply + 1)
    else:
        return Bounds.widest(geometry, ply) & Bounds(-max(win_now(geometry, ply + 3), 0), win_now(geometry, ply + 2))
    return Bounds(score, score)


def alerts(setup: Setup) -> Iterator[Alert]:
    """The tactics of an unfinished position, most urgent first."""
    position, mover, opponent = setup.position, setup.to_move.title(), setup.to_move.other.title()
    geometry = position.geometry
    moves = bitboard.playable(geometry, position.discs)
    danger = bitboard.threats(geometry, position.opponent, position.discs)
    wins = _columns(geometry, bitboard.winning_moves(geometry, position.mover, position.discs))
    blocks = _columns(geometry, danger & moves)
    under = [column for column in _columns(geometry, (danger >> 1) & moves) if column not in wins]
    if wins:
        yield Alert("win", wins, f"{mover} wins at once in {list_columns(wins, 'or')}.")
        if blocks:
            yield Alert("threat", blocks, f"Otherwise {opponent} can win at once in {list_columns(blocks, 'or')}.")
    elif len(blocks) > 1:
        text = f"{opponent} has a double threat, in {list_columns(blocks)}: {mover} can block only one."
        yield Alert("double_threat", blocks, text)
    elif blocks and blocks[0] in under:
        text = f"{opponent} has a double threat in column {blocks[0]}: blocking it lets {opponent} win directly above."
        yield Alert("double_threat", blocks, text)
    elif blocks:
        yield Alert("block", blocks, f"{mover} must block column {blocks[0]}, where {opponent} would win at once.")
    for column in under:
        if column not in blocks:
            yield Alert("gives_win", [column], f"Do not play column {column}: it lets {opponent} win directly above.")
    if wins:
        return
    for column in _columns(geometry, _safe_moves(position)):
        after = position.play(column)
        if bitboard.winning_moves(geometry, after.opponent, after.discs) and not _safe_moves(after):
            text = f"Column {column} gives {mover} a double threat, which {opponent} cannot stop."
            yield Alert("makes_double_threat", [column], text)


def _safe_moves(position: Position) -> int:
    return bitboard.choices(position.geometry, position.opponent, position.discs)


def _columns(geometry: Geometry, cells: int) -> list[int]:
    return [column for column, _ in geometry.cells_of(cells)]
