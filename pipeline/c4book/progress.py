"""How long jobs tell their caller how far they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, how much of it is done, and how much there is if that is known.

The first call of a stage says where it starts from, which is above zero when work is resumed.
"""


def no_progress(stage: str, done: int, total: int | None) -> None:
    """The callback for those who want none."""
