"""Reasons in a player's words."""

from collections.abc import Iterator

from c4book.reasons.reason import Cell, Plan, cell_name
from c4solver import Colour

_MOST_CELLS_NAMED = 4


def forcing_words(winner: Colour, lead: list[int], finish: list[int]) -> str:
    """`lead` is best play, and `finish` the forcing line that follows it."""
    player, opponent = winner.title(), winner.other.title()
    if not lead and len(finish) == 1:
        return f"{player} makes four at once, in column {finish[0]}."
    if not lead and len(finish) == 2:
        return f"Wherever {opponent} plays, {player} makes four with the next disc."
    if len(finish) <= 2:
        return f"After {_line(lead)}, {opponent} cannot stop {player} from making four. {_BY_SEARCH}"
    forced = f"{player} wins by force, with {_columns(finish)}: any other move of {opponent}'s loses at once."
    return f"After {_line(lead)}, {forced} {_BY_SEARCH}" if lead else forced


def plan_words(plan: Plan, line: list[int]) -> str:
    player, opponent = plan.player.title(), plan.player.other.title()
    result = "wins" if plan.wins else "holds the draw"
    sentences = [f"{f'After {_line(line)}, ' if line else ''}{player} {result} by a plan.", *_parts(plan)]
    if len(line) > 1:
        sentences.append(_BY_SEARCH)
    if not plan.wins:
        sentences.append(f"That {opponent} does not lose either is shown by search.")
    return " ".join(sentences)


def search_words(out_of_time: bool) -> str:
    missing = "The time ran out before a plan was found." if out_of_time else "No plan takes over soon in best play."
    return f"This result rests on search alone. {missing}"


_BY_SEARCH = "Search shows that neither side can do better along the way."


def _parts(plan: Plan) -> Iterator[str]:
    player, opponent = plan.player.title(), plan.player.other.title()
    if plan.threats:
        yield from _threats(plan, player, opponent)
    elif plan.claimed:
        claimed = _cells(plan.claimed) if len(plan.claimed) <= _MOST_CELLS_NAMED else "every claimed cell"
        yield f"{player} answers each move on top of it and never plays beneath a claimed cell, and so gets {claimed}."
        if plan.winning:
            yield f"With {_cells(plan.winning)}, {player} has four."
    for pair in plan.pairs:
        yield f"If {opponent} takes {_cells(list(pair), 'or')}, {player} takes the other."
    for lower, upper in plan.stacks:
        yield f"If {opponent} takes {cell_name(lower)}, {player} takes {cell_name(upper)}."
    if plan.spare:
        yield f"{player} saves {cell_name(plan.spare)} as a spare move: {opponent} would lose by playing it."
    if plan.claimed or plan.pairs or plan.stacks:
        yield f"That leaves {opponent} no four{' in time' if plan.wins else ''}."
    else:
        yield f"{opponent} can make no four, as long as {player} blocks each three."


def _threats(plan: Plan, player: str, opponent: str) -> Iterator[str]:
    parities = {"odd" if row % 2 else "even" for _, row in plan.winning}
    if len(plan.winning) == 1:
        yield f"{player}'s threat at {_cells(plan.winning)} is on an {parities.pop()} row."
    else:
        yield f"{player}'s threats at {_cells(plan.winning)} are on {' and '.join(sorted(parities))} rows."
    beneath = _cells([(column, row - 1) for column, row in plan.winning], "or")
    yield (
        f"{player} answers each move on top of it and never plays beneath a claimed cell, "
        f"so {opponent} runs out of moves and must play {beneath}."
    )


def _cells(cells: list[Cell], joint: str = "and") -> str:
    *others, last = map(cell_name, cells)
    return f"{', '.join(others)} {joint} {last}" if others else last


def _columns(line: list[int]) -> str:
    return " ".join(map(str, line))


def _line(line: list[int]) -> str:
    return f"column {line[0]}" if len(line) == 1 else f"the line {_columns(line)}"
