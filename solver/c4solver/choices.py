"""Settings that people choose by name."""

from enum import StrEnum
from typing import TypeVar

from c4solver.errors import InputError, quoted

Choice = TypeVar("Choice", bound=StrEnum)


def choice_named(choices: type[Choice], name: object, noun: str, error: type[InputError]) -> Choice:
    """The member with this name, in any case and with _ for -. Otherwise raises `error`, which lists them all."""
    try:
        return choices(str(name).strip().lower().replace("_", "-"))
    except ValueError:
        raise error(f"{quoted(str(name))} is not a {noun}: choose from {', '.join(choices)}") from None
