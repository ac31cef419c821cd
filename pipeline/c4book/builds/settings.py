"""A build's settings, from a TOML file and from flags."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from c4book.builds.identity import DEFAULT_DEPTH
from c4solver import InputError

_LARGEST_FILE = 1 << 20


class SettingsError(InputError):
    """A settings file cannot be used."""


class Settings(BaseModel):
    """The arguments of `build`."""

    model_config = ConfigDict(extra="forbid", strict=True)

    depth: int = DEFAULT_DEPTH
    exact: bool = False
    root: str = ""
    board: str | None = None
    out: str | None = None
    cpus: PositiveInt | None = None
    memory: str | PositiveInt | None = None
    address: str | None = None
    from_: str | None = Field(default=None, alias="from")


def load_settings(file: Path | None, **flags: Any) -> Settings:
    """The file's settings, overridden by each flag that is not None."""
    settings = Settings() if file is None else _read(file)
    return settings.model_copy(update={name: value for name, value in flags.items() if value is not None})


def _read(file: Path) -> Settings:
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise SettingsError(f"{file} is too large to be a settings file")
        return Settings.model_validate(tomllib.loads(data.decode("utf-8-sig")))
    except OSError as error:
        raise SettingsError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SettingsError(f"{file} is not UTF-8 text, as TOML must be") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{file} is not valid TOML: {error}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        name = fault["loc"][0]
        if fault["type"] == "extra_forbidden":
            known = ", ".join(Settings().model_dump(by_alias=True))
            raise SettingsError(f'{file}: "{name}" is not a setting: use {known}') from None
        raise SettingsError(f"{file}: {name} = {fault['input']!r}: {fault['msg'].lower()}") from None
