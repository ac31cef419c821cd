"""What Kaggle's, OpenSpiel's and PettingZoo's environments hand out, where it is more than a record of a board."""

from collections.abc import Mapping
from typing import Any

from c4solver import bitboard
from c4solver.colours import Colour
from c4solver.errors import NotationError
from c4solver.geometry import BoardChoice, Geometry
from c4solver.notation.grids import Discs
from c4solver.notation.rules import check_rules
from c4solver.notation.values import flattened, unprinted
from c4solver.setups import Notation


def episode_steps(episode: Any, board: BoardChoice = None) -> list[dict[str, Any]] | None:
    """Each step of a Kaggle episode: its `board`, and the `action` played from it. None if this is no episode."""
    steps = episode.get("steps") if isinstance(episode, dict) else episode
    if not (isinstance(steps, list) and steps and isinstance(steps[0], list) and steps[0]):
        return None
    if not isinstance(steps[0][0], dict):
        return None
    check_rules(episode if isinstance(episode, dict) else {}, geometry := Geometry.of(board))
    try:
        rows = [{"step": number, "board": step[0]["observation"]["board"]} for number, step in enumerate(steps)]
    except (LookupError, TypeError):
        raise NotationError("a step of the episode has no board in its first agent's observation") from None
    # Both agents have an action in every step, and the last may be illegal. The boards say what was played.
    boards = [flattened(row["board"])[1] for row in rows]
    for row, before, after in zip(rows, boards, boards[1:] + boards[-1:], strict=True):
        changed = [index for index, (old, new) in enumerate(zip(before, after, strict=False)) if old != new]
        row["action"] = changed[0] % geometry.width if len(changed) == 1 else None
    return rows


def as_record(given: Any, geometry: Geometry) -> Mapping[Any, Any] | None:
    """A mapping, a Kaggle episode or an OpenSpiel state as a record of one position; None for anything else."""
    if steps := episode_steps(given, geometry):
        actions = [step["action"] for step in steps if step["action"] is not None]
        return {"moves": actions, "zero_based": True, "board": steps[-1]["board"]}
    if not hasattr(given, "get_game"):
        return given if isinstance(given, Mapping) else None
    game, drawn = given.get_game(), str(given)
    if (name := game.get_type().short_name) != "connect_four":
        raise NotationError(f"the OpenSpiel state is one of {name}, not of connect_four")
    # A state that was set up from a board lacks the first moves.
    history = given.history() if len(given.history()) == drawn.count("x") + drawn.count("o") else None
    return {**game.get_parameters(), "moves": history, "zero_based": True, "board": drawn, "mark": 1}


def as_observed(planes: Discs, fields: dict[str, Any], geometry: Geometry) -> Discs:
    """PettingZoo's planes, which hold the observer's discs and then the other's. Red always begins there."""
    own, other = planes.red, planes.yellow
    if "observer" in fields:
        is_red = Colour.named(" ".join(flattened(fields["observer"])[1])) is Colour.RED
    elif not planes.equal_counts:
        is_red = own.bit_count() > other.bit_count()
    elif bitboard.fours(geometry, own) or bitboard.fours(geometry, other):  # Yellow has won, whatever the mask says.
        is_red = not bitboard.fours(geometry, own)
    else:
        mask = fields["action_mask"]
        shape, allowed = flattened(unprinted(mask) if isinstance(mask, str) else mask)
        if shape != (geometry.width,) or not {*allowed} <= {"0", "1"}:
            raise NotationError(f"an action_mask has a 0 or a 1 for each of the {geometry.width} columns")
        is_red = "1" in allowed
    red, yellow = (own, other) if is_red else (other, own)
    return Discs(red, yellow, Notation.PLANES, Colour.RED if planes.equal_counts else None)
