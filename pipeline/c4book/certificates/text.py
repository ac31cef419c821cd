"""How a strategy is written down. `check.py` reads it, and docs/certificates.md describes it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from c4book.certificates.claims import Claim
from c4solver import Position

TITLE = "# A strategy for Connect Four."
_EXPLANATION = f"""\
{TITLE} check.py plays it against every reply.
#
# Make four whenever you can. Otherwise look for the position's line, which has the moves so far ("-" for none), the
# move to make and perhaps a chart. It serves the same position after any other order of moves, and its mirror image.
# Where there is no line, follow the last line's chart, which ranks the empty cells from 0 to 9: column by column, each
# from the bottom up. Block a four. Keep from beneath the opponent's threats. Make a double threat if you can. Else take
# the highest rank; of equals, the leftmost.
"""


class Line(NamedTuple):
    moves: str
    move: str
    chart: str


def chart_text(position: Position, ranks: Sequence[int]) -> str:
    """`ranks` has one for each bit of a bitboard."""
    geometry = position.geometry
    columns = ([geometry.cell(column, row) for row in geometry.rows] for column in geometry.columns)
    return "/".join(
        "".join(str(ranks[cell.bit_length() - 1]) for cell in cells if not cell & position.discs) for cells in columns
    )


def strategy_text(claim: Claim, lines: Iterable[Line]) -> str:
    head = f"board {claim.geometry}\nfirst {claim.first.title()}\nstart {claim.start or '-'}\nclaim {claim.promise}\n"
    shortest_first = sorted(lines, key=lambda line: (len(line.moves), line.moves))
    body = "".join(f"{moves or '-'} {move} {chart}".rstrip() + "\n" for moves, move, chart in shortest_first)
    return f"{_EXPLANATION}\n{head}\n{body}"
