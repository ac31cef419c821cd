"""Reading positions however they are written. Each reader accounts for all of its input, or refuses it."""

from c4solver.notation.environments import episode_steps
from c4solver.notation.many import PositionArrays, read_many
from c4solver.notation.moves import play_moves, read_column
from c4solver.notation.reading import Written, own_geometry, read_position
from c4solver.notation.records import CONTEXT_KEYS, MEANING_KEYS, POSITION_KEYS
from c4solver.notation.values import MAX_RECORD, MAX_TEXT

__all__ = [
    "CONTEXT_KEYS",
    "MAX_RECORD",
    "MAX_TEXT",
    "MEANING_KEYS",
    "POSITION_KEYS",
    "PositionArrays",
    "Written",
    "episode_steps",
    "own_geometry",
    "play_moves",
    "read_column",
    "read_many",
    "read_position",
]
