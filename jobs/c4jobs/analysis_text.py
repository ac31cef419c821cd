"""Analyses and reviews as text for a terminal."""

import os
from collections.abc import Iterator

import typer

from c4book.analysis import Analysis, Column, Grade, Review
from c4book.analysis.estimate import is_forced
from c4book.analysis.words import list_columns
from c4jobs.reason_text import reason_paragraphs
from c4solver import Colour
from c4solver.geometry import Geometry

_SYMBOLS = {Colour.RED: "x", Colour.YELLOW: "o"}
_INK = {"x": "red", "o": "yellow"}
_PITCH = 4
_FULL = "n/a"  # no wider than a score


def analysis_so_far(analysis: Analysis) -> str:
    return f"Proven so far: {_labels(analysis)}"


def review_so_far(review: Review) -> str:
    return f"Graded {sum(bool(move.grade) for move in review.grades)} of {len(review.grades)} moves"


def analysis_text(analysis: Analysis) -> str:
    if analysis.finished:
        cells = ", ".join(f"column {column} row {row}" for column, row in analysis.winning_cells)
        verdict = [analysis.words, *([f"The winning discs, in brackets, are at {cells}."] if cells else [])]
        return _paragraphs(_board(analysis), verdict, analysis.notes)
    mover = analysis.to_move.title()
    heading = [
        f"{mover} ({_SYMBOLS[analysis.to_move]}) to move{f' after {analysis.moves}' if analysis.moves else ''}.",
        f"Scores are {mover}'s: above 0 wins, 0 draws, below 0 loses; the further from 0, the sooner.",
    ]
    return _paragraphs(
        [_labels(analysis), *_board(analysis)],
        heading,
        _ranking(analysis),
        [analysis.words, *_advice(analysis)],
        [warning.text for warning in analysis.warnings] + list(_threats(analysis)),
        analysis.notes,
        *reason_paragraphs(analysis),
    )


def review_text(review: Review) -> str:
    rows = [f"  Move  Player  Column  Score  {'Grade':<19}  Why"]
    for move in review.grades:
        why = move.words if move.grade is not Grade.BEST else ""
        cells = f"{move.number:>4}  {move.colour.title():<6}  {move.column:>6}  {move.after.label:>5}"
        rows.append(f"{'*' if move.turning_point else ' '} {cells}  {move.grade or 'not proven':<19}  {why}".rstrip())
    turns = [
        f"* The result turned at move {move.number}, where {move.colour.title()} went "
        f"from a {move.before.outcome or 'draw or better'} to a {move.after.outcome}."
        for move in review.grades
        if move.turning_point
    ]
    closing = ["Scores are those of the player who moved, after the move."]
    if not review.complete:
        closing.append("The time ran out before every grade and better move was proven.")
    elif not turns:
        closing.append("No move changed the result.")
    if review.finished:
        closing.append(f"{review.winner.title()} has won." if review.winner else "The game is drawn.")
    return _paragraphs(rows, turns, closing) if review.grades else "There are no moves to review."


def _paragraphs(*paragraphs: list[str]) -> str:
    return "\n\n".join("\n".join(line.rstrip() for line in lines) for lines in paragraphs if lines)


def _labels(analysis: Analysis) -> str:
    return "".join(f"{column.label if column else _FULL:>{_PITCH - 1}} " for column in analysis.columns)


def _board(analysis: Analysis) -> list[str]:
    def drawn(symbol: str, column: int, row: int) -> str:
        disc = typer.style(symbol, _INK[symbol], bold=True) if symbol in _INK and not os.getenv("NO_COLOR") else symbol
        return f" [{disc}]" if (column, row) in analysis.winning_cells else f"  {disc} "

    geometry = Geometry.of(analysis.size)
    rows = [
        "".join(drawn(symbol, column, geometry.height - depth) for column, symbol in enumerate(symbols, 1))
        for depth, symbols in enumerate(analysis.board)
    ]
    letters = ["".join(f"  {letter} " for letter in geometry.symbols)] if geometry.symbols.isalpha() else []
    return [*rows, "".join(f"{column:>{_PITCH - 1}} " for column in geometry.columns), *letters]


def _ranking(analysis: Analysis) -> list[str]:
    columns = {column.column: column for column in analysis.columns if column}
    return [f"  Column  Score  {analysis.to_move.title()}..."] + [
        f"  {number:>6}  {columns[number].label:>5}  {columns[number].words}{_guess(columns[number])}"
        for number in analysis.ranking
    ]


def _guess(column: Column) -> str:
    if column.estimate is None:
        return ""
    if is_forced(column.estimate):
        return f" (estimate: a forced {'win' if column.estimate > 0 else 'loss'})"
    return f" (estimate {column.estimate:+})"


def _advice(analysis: Analysis) -> Iterator[str]:
    if analysis.best:
        yield f"Best: {list_columns(analysis.best, 'or')}."
    if len(analysis.line) > 1:
        yield f"Best line: {' '.join(map(str, analysis.line))}"
    if analysis.estimate_depth:
        yield (
            f"The time ran out. Unproven columns are ranked by an estimate that looks {analysis.estimate_depth} "
            "discs ahead: a guess, not a proof."
        )


def _threats(analysis: Analysis) -> Iterator[str]:
    for colour, threats in analysis.threats.items():
        if threats.cells:
            cells = ", ".join(f"column {column} row {row}" for column, row in threats.cells)
            yield f"{colour.title()}'s threats: {threats.odd} on odd rows, {threats.even} on even rows ({cells})."
