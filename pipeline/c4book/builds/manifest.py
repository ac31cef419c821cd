"""`manifest.json`: what a build proves, how it is cut into shards, and how it was made."""

import hashlib
import json
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field, PlainSerializer, PlainValidator

from c4book.builds.errors import DamagedBuildError, NotABuildError
from c4book.builds.identity import Identity

NAME = "manifest.json"
FORMAT = "c4book build"
FORMAT_VERSION = 1

_REMEDY = "Delete it and run the same `c4book build` again, which keeps what is proven"


class PlyShards(BaseModel):
    """One ply's counts (see `Census`) and its shards: their size in boards, and the rows of each."""

    ply: int
    positions: int
    to_search: int
    boards: int
    shard_size: int
    shard_rows: list[int]


class Run(BaseModel):
    """One run of `build`. It is saved as it goes, so that one that was killed is on record too."""

    version: str
    started: datetime
    finished: bool = False
    seconds: float = 0
    stage_seconds: dict[str, float] = Field(default_factory=dict)
    search_seconds: float = 0
    search_nodes: int = 0
    machines: int = 0
    threads: int = 0
    table_bytes: int = 0
    """The most machines and threads that worked at one time, and the largest table."""


def _identity_fields(identity: Identity) -> dict[str, Any]:
    size = {"width": identity.geometry.width, "height": identity.geometry.height}
    return {"depth": identity.depth, "exact": identity.exact, "root": identity.root, **size}


def _identity(given: Any) -> Identity:
    if isinstance(given, Identity):
        return given
    return Identity.of(given["depth"], given["exact"], given["root"], f"{given['width']}x{given['height']}")


class Manifest(BaseModel):
    identity: Annotated[Identity, PlainValidator(_identity), PlainSerializer(_identity_fields)]
    runs: list[Run] = Field(default_factory=list)
    plies: list[PlyShards] = Field(default_factory=list)
    """Empty until the positions have been enumerated."""

    def encode(self) -> bytes:
        content = {"format": FORMAT, "format_version": FORMAT_VERSION, **self.model_dump(mode="json")}
        return json.dumps({**content, "checksum": _checksum(content)}, indent=1).encode() + b"\n"

    @classmethod
    def decode(cls, data: bytes, where: str) -> "Manifest":
        if FORMAT.encode() not in data:
            raise NotABuildError(f"{where} is not the manifest of a c4book build")
        try:
            content = dict(json.loads(data))
        except (ValueError, TypeError):
            raise DamagedBuildError(f"{where} is damaged: it is not a JSON object. {_REMEDY}") from None
        if (version := content.get("format_version")) != FORMAT_VERSION:
            raise NotABuildError(f"{where} has format {version}, and this c4book reads format {FORMAT_VERSION}")
        if content.pop("checksum", None) != _checksum(content):
            raise DamagedBuildError(f"{where} is damaged: it does not match its checksum. {_REMEDY}")
        return cls.model_validate(content)


def _checksum(content: dict[str, object]) -> str:
    return "sha256:" + hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
