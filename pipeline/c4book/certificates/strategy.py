"""Finds a strategy for a claim, from its start downwards."""

from collections.abc import Container, Iterator
from functools import partial
from typing import NamedTuple

from c4book.certificates.choosing import Reply, choose_move, open_replies
from c4book.certificates.claims import Claim
from c4book.certificates.text import Line, chart_text
from c4book.cluster import Workers
from c4solver import Position, Solver, Stop, bitboard
from c4solver.charts import Charter

# A move is cheap if it leads to positions that have a line already. Lines learn of each other only between rounds,
# whose make-up is fixed, so the strategy is the same on any number of threads.
_ROUNDS_A_PLY = 8
_HARDEST_TO_CHART = 20_000  # nodes; a chart for a position whose proof takes more is hardly ever found


class _Unanswered(NamedTuple):
    """A position that needs a line."""

    moves: str
    position: Position
    nodes: int


def find_lines(claim: Claim, workers: Workers) -> Iterator[Line]:
    """Yields the lines of a strategy, in rounds. The workers must be threads whose solver is for the claim's board."""
    start = claim.position
    if not claim.prover_moves_next:
        waiting = [_after(claim.start, start, reply) for reply in open_replies(start, ())]
    elif bitboard.winning_moves(claim.geometry, start.mover, start.discs):
        waiting = []
    else:
        waiting = [_Unanswered(claim.start, start, 1)]
    waiting = list({own.position.key: own for own in reversed(waiting)}.values())
    while waiting:
        following: dict[int, _Unanswered] = {}
        waiting.sort(key=lambda own: own.moves)
        for first in range(_ROUNDS_A_PLY):
            batch = sorted(waiting[first::_ROUNDS_A_PLY], key=lambda own: -own.nodes)
            task = partial(_answer, int(claim.wins), frozenset(following))
            answers = {}
            for index, (line, left) in workers.map(task, batch, in_order=True):
                answers[index] = left
                yield line
            for index in sorted(answers):
                for own in answers[index]:
                    following.setdefault(own.position.key, own)
        waiting = list(following.values())


def _answer(
    least_score: int, listed: Container[int], solver: Solver, unanswered: _Unanswered, stop: Stop
) -> tuple[Line, list[_Unanswered]]:
    """The position's line, and the positions two moves on that its chart leaves to lines of their own."""
    charter, (moves, position, nodes) = Charter(solver, least_score, stop), unanswered
    after, replies = choose_move(charter, position, nodes, listed)
    move, met, text = _symbol(position, after), 0, ""
    if easy := [reply.cell for reply in replies if reply.nodes <= _HARDEST_TO_CHART]:
        ranks, met = charter.chart(after, easy)
        text = chart_text(after, ranks.tolist()) if met else ""
    return Line(moves, move, text), [_after(moves + move, after, reply) for reply in replies if not reply.cell & met]


def _after(moves: str, position: Position, reply: Reply) -> _Unanswered:
    return _Unanswered(moves + _symbol(position, reply.position), reply.position, reply.nodes)


def _symbol(before: Position, after: Position) -> str:
    [(column, _)] = before.geometry.cells_of(after.discs ^ before.discs)
    return before.geometry.symbols[column - 1]
