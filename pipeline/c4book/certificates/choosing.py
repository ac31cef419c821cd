"""Chooses the move for one line of a strategy: the one whose replies promise the fewest further lines."""

from bisect import bisect
from collections.abc import Container
from math import isqrt
from typing import NamedTuple

from c4solver import C4Error, Position
from c4solver.charts import Charter, safe_children

_FEWEST_NODES, _GROWTH = 32, 3
_LONGEST_TRIAL = 1 << 40


class FalseClaimError(C4Error):
    """There is no strategy, as the claim is not true."""


class Reply(NamedTuple):
    """A move of the opponent's that the strategy has yet to answer."""

    nodes: int  # in the proof that it can be answered
    cell: int
    position: Position


class Choice(NamedTuple):
    position: Position  # after the move
    replies: list[Reply]  # the easiest first

    @property
    def burden(self) -> int:
        return sum(_burden(nodes) for nodes in {reply.position.key: reply.nodes for reply in self.replies}.values())


def open_replies(position: Position, listed: Container[int]) -> list[Reply]:
    """The moves that neither lose at once, nor fill the board, nor lead to a key that is `listed`."""
    replies = (Reply(1, cell, after) for cell, after in safe_children(position).items())
    return [reply for reply in replies if not reply.position.finished and reply.position.key not in listed]


def choose_move(charter: Charter, position: Position, nodes: int, listed: Container[int]) -> Choice:
    """The moves race under a growing limit, which starts from the position's own `nodes`. So none need be refuted."""
    geometry = position.geometry

    def promise(choice: Choice) -> tuple[int, int]:
        [(column, _)] = geometry.cells_of(choice.position.discs ^ position.discs)
        return len(choice.replies), abs(2 * column - 1 - geometry.width)

    choices = sorted(
        (Choice(after, open_replies(after, listed)) for after in safe_children(position).values()), key=promise
    )
    if planned := next((choice for choice in choices if not choice.replies or charter.plan(choice.position)), None):
        return planned
    limit = max(2 * nodes, _FEWEST_NODES)
    while choices and limit < _LONGEST_TRIAL:
        best, undecided = None, []
        for choice in choices:
            is_good, tried = _try(charter, choice, limit, best.burden - 1 if best else _GROWTH * _burden(limit))
            if is_good:
                best = tried
            elif is_good is None:
                undecided.append(choice)
        if best:
            return best
        choices, limit = undecided, limit * _GROWTH
    raise FalseClaimError(f"no move keeps the claim in the position with key {position.key}")


def _try(charter: Charter, choice: Choice, most_nodes: int, most_burden: int) -> tuple[bool | None, Choice]:
    """Whether every reply can be answered, or None if that is too much work. Gives the replies their nodes."""
    nodes: dict[int, int] = {}
    for key, position in {reply.position.key: reply.position for reply in choice.replies}.items():
        trial = charter.trial(position, max(min(_nodes_within(most_burden), most_nodes), 1))
        if not trial.is_good:
            return trial.is_good, choice
        nodes[key] = trial.nodes + 1
        most_burden -= _burden(nodes[key])
        if most_burden < 0:
            return None, choice
    replies = [reply._replace(nodes=nodes[reply.position.key]) for reply in choice.replies]
    return (True if most_burden >= 0 else None), choice._replace(replies=sorted(replies, key=lambda reply: reply[:2]))


# A proof's lines grow about as its nodes to the power 3/4. Whole numbers round alike on every machine.


def _burden(nodes: int) -> int:
    return isqrt(isqrt(nodes**3 << 16))


def _nodes_within(burden: int) -> int:
    return 1 + bisect(range(_LONGEST_TRIAL), burden, key=_burden)
