"""`manifest.json`: what a build proves, how it is cut into shards, and how it was made."""

import importlib.metadata
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field, PlainSerializer, PlainValidator

from c4book.builds.checksummed import Checksummed
from c4book.builds.identity import Identity

NAME = "manifest.json"


class PlyShards(BaseModel):
    """One ply's counts (see `Census`) and its shards: their size in boards, and the rows of each."""

    ply: int
    positions: int
    to_search: int
    boards: int
    shard_size: int
    shard_rows: list[int]


class Run(BaseModel):
    """One run of `build` or `prove`. It is saved as it goes, so that one that was killed is on record too."""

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

    @classmethod
    def starting_now(cls) -> "Run":
        return cls(version=importlib.metadata.version("c4book"), started=datetime.now(UTC))

    def note_workers(self, table_bytes: Collection[int], threads: int) -> None:
        """Takes the size of each machine's table."""
        self.machines, self.threads = max(self.machines, len(table_bytes)), max(self.threads, threads)
        self.table_bytes = max([self.table_bytes, *table_bytes])


def _identity_fields(identity: Identity) -> dict[str, Any]:
    size = {"width": identity.geometry.width, "height": identity.geometry.height}
    return {"depth": identity.depth, "exact": identity.exact, "root": identity.root, **size}


def _identity(given: Any) -> Identity:
    if isinstance(given, Identity):
        return given
    return Identity.of(given["depth"], given["exact"], given["root"], f"{given['width']}x{given['height']}")


class Manifest(Checksummed):
    FILE, FORMAT, FORMAT_VERSION, COMMAND = NAME, "c4book build", 1, "c4book build"

    identity: Annotated[Identity, PlainValidator(_identity), PlainSerializer(_identity_fields)]
    runs: list[Run] = Field(default_factory=list)
    plies: list[PlyShards] = Field(default_factory=list)
    """Empty until the positions have been enumerated."""
