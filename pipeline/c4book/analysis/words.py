"""Scores as people say them."""

from c4solver import Bounds, Colour, Outcome, Position
from c4solver.scores import winning_disc


def score_label(bounds: Bounds) -> str:
    """A few characters for what is proven: +3, 0 or -4 if exact, else +?, -?, >=0, <=0 or ?."""
    if bounds.score is not None:
        return f"{bounds.score:+}" if bounds.score else "0"
    if bounds.outcome:
        return "+?" if bounds.outcome is Outcome.WIN else "-?"
    return ">=0" if bounds.low == 0 else "<=0" if bounds.high == 0 else "?"


def in_words(bounds: Bounds, position: Position, mover: Colour) -> str:
    """What becomes of the mover, who has these bounds in this position, such as "draws"."""
    score, outcome = bounds.score, bounds.outcome
    if outcome is None:
        return "draws or wins" if bounds.low == 0 else "draws or loses" if bounds.high == 0 else "is not proven"
    if outcome is Outcome.DRAW:
        return "draws"
    if score is None:
        return "wins" if outcome is Outcome.WIN else "loses"
    ply = position.ply
    disc = winning_disc(position.geometry, score, ply)
    if score > 0:
        moves = disc - ply // 2
        return f"wins with its {_ordinal(disc)} disc, {'at once' if moves == 1 else f'in {moves} more moves'}"
    moves = disc - (ply + 1) // 2
    when = "on the next move" if moves == 1 else f"in {moves} more moves"
    return f"loses to {mover.other.title()}'s {_ordinal(disc)} disc, {when}"


def list_columns(columns: list[int], joint: str = "and") -> str:
    """Such as "column 4", "columns 3 and 5" or "column 1, 2 or 6"."""
    *others, last = map(str, columns)
    if not others:
        return f"column {last}"
    noun = "columns" if joint == "and" else "column"
    return f"{noun} {', '.join(others)} {joint} {last}"


def _ordinal(disc: int) -> str:
    ending = "th" if 11 <= disc <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(disc % 10, "th")
    return f"{disc}{ending}"
