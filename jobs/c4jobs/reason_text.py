"""The reason for a result as text for a terminal, with its plan drawn on the board."""

import textwrap
from collections.abc import Iterator
from itertools import zip_longest
from string import ascii_lowercase

from c4book.analysis import Analysis
from c4book.reasons import Plan
from c4jobs.plan_marks import key_to, line_discs, marks_of
from c4solver import Colour

_WIDTH = 100
_NEXT_DISCS = {Colour.RED: "X", Colour.YELLOW: "O"}


def reason_paragraphs(analysis: Analysis) -> Iterator[list[str]]:
    if reason := analysis.reason:
        yield textwrap.wrap(f"Why: {reason.words}", _WIDTH)
        if reason.plan:
            yield _diagram(analysis, reason.line, reason.plan)


def _diagram(analysis: Analysis, line: list[int], plan: Plan) -> list[str]:
    """The board after the line, with the key beside it."""
    marks, height = marks_of(plan), len(analysis.board)
    drawn = {cell: _NEXT_DISCS[colour] for cell, colour in line_discs(analysis, line)}
    played = " ".join(sorted(set(drawn.values()), reverse=True))
    key = [f"{played}  played {'next' if len(line) == 1 else 'in the line'}"] if line else []
    key += [f"{mark.symbol:<{len(played)}}  {mark.meaning}" for mark in key_to(marks)]
    drawn |= {cell: mark.symbol for cell, mark in marks.items()}
    rows = [
        f"{height - depth:>3} " + "".join(f" {drawn.get((x, height - depth), own)}" for x, own in enumerate(symbols, 1))
        for depth, symbols in enumerate(analysis.board)
    ]
    rows.append("     " + " ".join(ascii_lowercase[: len(analysis.board[0])]))
    return [f"{row:<{len(rows[0])}}     {entry}" for row, entry in zip_longest(rows, key, fillvalue="")]
