"""An analysis as a picture, for a handout or a paper: the scores, the board, and the reason with its plan.

Lengths are in cells. Every mark has a symbol, so the picture also serves in black and white.
"""

import textwrap
from collections.abc import Iterator
from html import escape
from string import ascii_lowercase

from c4book.analysis import Analysis
from c4book.reasons import Reason
from c4book.reasons.reason import Cell
from c4jobs.plan_marks import CLAIMED, WINS, key_to, line_discs, marks_of
from c4solver import Colour, Outcome
from c4solver.drawing import FILLS, board_shapes

_PIXELS = 64
_LEFT, _TOP, _LEAST_WIDTH = 0.6, 0.8, 7
_TEXT_SIZE, _LINE_PITCH, _CHARACTERS_A_CELL = 0.24, 0.34, 7.5
_INK, _GREY = "#111827", "#6b7280"
_SCORE_INK = {Outcome.WIN: "#15703a", Outcome.LOSS: "#b42318"}
_DISCS = {Colour.RED: FILLS["x"], Colour.YELLOW: FILLS["o"]}


def analysis_svg(analysis: Analysis) -> str:
    columns, rows = len(analysis.board[0]), len(analysis.board)
    width, caption_top = max(columns, _LEAST_WIDTH), rows + 1.5
    caption = [line for words in _caption(analysis) for line in textwrap.wrap(words, int(width * _CHARACTERS_A_CELL))]
    box = -_LEFT, -_TOP, round(width + 2 * _LEFT, 2), round(_TOP + caption_top + len(caption) * _LINE_PITCH, 2)
    shapes = [
        f"<title>{escape(analysis.words)}</title>",
        '<rect x="{}" y="{}" width="{}" height="{}" fill="#ffffff"/>'.format(*box),
        board_shapes(analysis.board),
        *_scores(analysis),
        *(_text(-0.25, rows - row + 0.6, str(row), 0.28, _GREY) for row in range(1, rows + 1)),
        *(_text(x + 0.5, rows + 0.95, ascii_lowercase[x], 0.28, _GREY) for x in range(columns)),
        *(_mark(cell, rows, "\N{BLACK STAR}", _INK) for cell in analysis.winning_cells),
        *(_reason(analysis, analysis.reason) if analysis.reason else []),
        *(_text(0, caption_top + n * _LINE_PITCH, line, _TEXT_SIZE, _INK, "start") for n, line in enumerate(caption)),
    ]
    size = f'width="{box[2] * _PIXELS:.0f}" height="{box[3] * _PIXELS:.0f}" viewBox="{" ".join(map(str, box))}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">', *shapes, "</svg>\n"])


def _caption(analysis: Analysis) -> Iterator[str]:
    turn = (
        ""
        if analysis.finished
        else f"{analysis.to_move.title()} to move; the scores are {analysis.to_move.title()}'s. "
    )
    yield turn + analysis.words
    if reason := analysis.reason:
        yield reason.words
        key = [f"{mark.symbol} {mark.meaning}" for mark in key_to(marks_of(reason.plan))] if reason.plan else []
        key += ["numbered discs come next, in that order"] if reason.line else []
        if key:
            yield "Key: " + ", ".join(entry.replace(" ", "\N{NO-BREAK SPACE}", 1) for entry in key) + "."


def _scores(analysis: Analysis) -> Iterator[str]:
    for column in filter(None, analysis.columns):
        if column.column in analysis.best:
            box = f'x="{column.column - 0.92:.2f}" y="-0.64" width="0.84" height="0.52" rx="0.12"'
            yield f'<rect {box} fill="none" stroke="{_INK}" stroke-width="0.03"/>'
        yield _text(
            column.column - 0.5, -0.26, column.label, 0.34, _SCORE_INK.get(column.outcome or Outcome.DRAW, _INK)
        )


def _reason(analysis: Analysis, reason: Reason) -> Iterator[str]:
    rows = len(analysis.board)
    for number, (cell, colour) in enumerate(line_discs(analysis, reason.line), 1):
        yield _circle(cell, rows, 0.4, f'fill="{_DISCS[colour]}" fill-opacity="0.55"')
        yield _mark(cell, rows, str(number), _INK)
    if plan := reason.plan:
        for cell, mark in marks_of(plan).items():
            if mark in (WINS, CLAIMED):
                stroke = f'stroke="{_DISCS[plan.player]}" stroke-width="{0.14 if mark is WINS else 0.05}"'
                yield _circle(cell, rows, 0.29, f'fill="none" {stroke}')
            yield _mark(cell, rows, mark.symbol, _INK)


def _circle(cell: Cell, rows: int, radius: float, style: str) -> str:
    return f'<circle cx="{cell[0] - 0.5}" cy="{rows - cell[1] + 0.5}" r="{radius}" {style}/>'


def _mark(cell: Cell, rows: int, symbol: str, ink: str) -> str:
    return _text(cell[0] - 0.5, rows - cell[1] + 0.62, symbol, 0.36, ink)


def _text(x: float, y: float, words: str, size: float, ink: str, anchor: str = "middle") -> str:
    # Some viewers set very small type badly, so the text is large and scaled down.
    place = f'transform="translate({x:.2f} {y:.2f}) scale({size / 20:.4f})" font-size="20"'
    return f'<text {place} fill="{ink}" text-anchor="{anchor}">{escape(words)}</text>'
