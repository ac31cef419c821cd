"""The marks that draw a plan on a board, in a terminal or a picture."""

from collections.abc import Iterator
from typing import NamedTuple

from c4book.analysis import Analysis
from c4book.reasons import Plan
from c4book.reasons.reason import Cell
from c4solver import Colour


class Mark(NamedTuple):
    symbol: str
    meaning: str


WINS, CLAIMED, KEEP_OUT = Mark("!", "makes four"), Mark("+", "claimed"), Mark("-", "keep out")
SPARE = Mark("s", "spare move")
_PAIRS, _STACK = (Mark("A", "a pair"), Mark("B", "a pair")), Mark("^", "answer on top")


def marks_of(plan: Plan) -> dict[Cell, Mark]:
    marks = dict.fromkeys(plan.claimed, CLAIMED) | dict.fromkeys(plan.winning, WINS)
    marks |= dict.fromkeys(plan.keep_out, KEEP_OUT)
    marks |= {cell: mark for pair, mark in zip(plan.pairs, _PAIRS, strict=False) for cell in pair}
    marks |= {lower: _STACK for lower, _ in plan.stacks}
    return marks | ({plan.spare: SPARE} if plan.spare else {})


def line_discs(analysis: Analysis, line: list[int]) -> Iterator[tuple[Cell, Colour]]:
    """Where the discs of a line from the analysed position land."""
    heights = [sum(symbol != "." for symbol in column) for column in zip(*analysis.board, strict=True)]
    for number, column in enumerate(line):
        heights[column - 1] += 1
        yield (column, heights[column - 1]), analysis.to_move.other if number % 2 else analysis.to_move


def key_to(marks: dict[Cell, Mark]) -> list[Mark]:
    """The marks that are used, in a fixed order."""
    return [mark for mark in (WINS, CLAIMED, KEEP_OUT, *_PAIRS, _STACK, SPARE) if mark in marks.values()]
