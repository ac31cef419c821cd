"""Finds strategies for claims, from their starts downwards."""

from collections.abc import Container, Iterator, Mapping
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

    claim: Claim
    moves: str
    position: Position
    nodes: int


def find_lines(claims: list[Claim], workers: Workers) -> Iterator[tuple[Claim, Line]]:
    """Yields the lines of a strategy for each claim. The workers must be threads, with a solver for the claims' board.

    The claims share their rounds, as the first lines of one are too few to keep all threads busy.
    """
    following = {claim: _first_positions(claim) for claim in claims}
    while any(following.values()):
        plies = [sorted(positions.values(), key=lambda own: own.moves) for positions in following.values()]
        following = {claim: {} for claim in claims}
        for first in range(_ROUNDS_A_PLY):
            batch = sorted((own for ply in plies for own in ply[first::_ROUNDS_A_PLY]), key=lambda own: -own.nodes)
            task = partial(_answer, {claim: frozenset(positions) for claim, positions in following.items()})
            left_over = {}
            for index, (line, left) in workers.map(task, batch, in_order=True):
                left_over[index] = left
                yield batch[index].claim, line
            for index in sorted(left_over):
                for own in left_over[index]:
                    following[own.claim].setdefault(own.position.key, own)


def _first_positions(claim: Claim) -> dict[int, _Unanswered]:
    """By key. Of two that mirror each other, the one further left."""
    start = claim.position
    if not claim.prover_moves_next:
        replies = reversed(open_replies(start, ()))
        return {reply.position.key: _after(claim, claim.start, start, reply) for reply in replies}
    if bitboard.winning_moves(claim.geometry, start.mover, start.discs):
        return {}
    return {start.key: _Unanswered(claim, claim.start, start, 1)}


def _answer(
    listed: Mapping[Claim, Container[int]], solver: Solver, unanswered: _Unanswered, stop: Stop
) -> tuple[Line, list[_Unanswered]]:
    """The position's line, and the positions two moves on that its chart leaves to lines of their own."""
    claim, moves, position, nodes = unanswered
    charter = Charter(solver, int(claim.wins), stop)
    after, replies = choose_move(charter, position, nodes, listed[claim])
    move, met, text = _symbol(position, after), 0, ""
    if easy := [reply.cell for reply in replies if reply.nodes <= _HARDEST_TO_CHART]:
        ranks, met = charter.chart(after, easy)
        text = chart_text(after, ranks.tolist()) if met else ""
    left = [_after(claim, moves + move, after, reply) for reply in replies if not reply.cell & met]
    return Line(moves, move, text), left


def _after(claim: Claim, moves: str, position: Position, reply: Reply) -> _Unanswered:
    return _Unanswered(claim, moves + _symbol(position, reply.position), reply.position, reply.nodes)


def _symbol(before: Position, after: Position) -> str:
    [(column, _)] = before.geometry.cells_of(after.discs ^ before.discs)
    return before.geometry.symbols[column - 1]
