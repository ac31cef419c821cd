"""Follows best play until the result has a reason that a player can check."""

from collections.abc import Callable

from c4book.reasons.forcing import forcing_line
from c4book.reasons.plans import plan_after
from c4book.reasons.reason import Plan, Reason
from c4book.reasons.wording import forcing_words, plan_words, search_words
from c4solver import Bounds, Colour, Outcome, Setup
from c4solver.scores import win_now

LONGEST_LINE = 20

BestMove = Callable[[Setup, list[int]], int | None]
"""Gives a best column, one of those in the list if it can; None if the time runs out."""


def find_reason(start: Setup, value: Bounds, best_move: BestMove) -> Reason:
    """The reason for an unfinished position's value, whose outcome must be proven."""
    winner = {Outcome.WIN: start.to_move, Outcome.LOSS: start.to_move.other}.get(value.outcome or Outcome.DRAW)
    setup, line = start, list[int]()
    while not setup.position.finished:
        if winner and (finish := _forced_win(setup, winner, value)):
            return Reason("forcing", forcing_words(winner, line, finish), line + finish)
        if plan := _plan(setup, winner):
            return Reason("plan", plan_words(plan, line), line, plan)
        if len(line) == LONGEST_LINE:
            break
        planned = [column for column in setup.position.legal_columns if _plan(setup.play(column), winner)]
        if (column := best_move(setup, planned)) is None:
            return Reason("search", search_words(out_of_time=True), [])
        setup = setup.play(column)
        line.append(column)
    return Reason("search", search_words(out_of_time=False), [])


def _forced_win(setup: Setup, winner: Colour, value: Bounds) -> list[int] | None:
    """A forcing line is no reason for a score that it falls short of."""
    position = setup.position
    line = forcing_line(position, setup.to_move is winner)
    if line and (value.score is None or win_now(position.geometry, position.ply + len(line) - 1) == abs(value.score)):
        return line
    return None


def _plan(setup: Setup, winner: Colour | None) -> Plan | None:
    """A plan for the side that has just moved, which wins if anyone does. In a draw, either side's will do."""
    player = setup.to_move.other
    return plan_after(setup.position, player, winner is not None) if winner in (player, None) else None
