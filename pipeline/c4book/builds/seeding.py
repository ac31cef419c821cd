"""Starts an exact build from the outcomes that another build has proven."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from c4book.book import Book
from c4book.builds.identity import Identity
from c4book.builds.reader import Build
from c4book.builds.shards import Shard, positions
from c4book.builds.tasks import Seeded
from c4solver import InputError


class SeedError(InputError):
    """A build cannot start from the one that it was given."""


def seed_for(identity: Identity, location: str | os.PathLike[str]) -> Book:
    """The book of the finished build at `location`, which must hold every position of the new one."""
    if not identity.exact:
        raise SeedError("only an exact build can start from another: add --exact")
    book = Build(location).book()
    if book.depth < identity.depth:
        raise SeedError(f"cannot start from {location}: it has depth {book.depth}, not {identity.depth}")
    if identity.position not in book:
        raise SeedError(f"cannot start from {location}: it holds only the positions that follow {book.root}")
    return book


class SeededShards(Sequence[Seeded]):
    """Looks a shard's outcomes up only as it is handed out, so that they are never all in memory."""

    def __init__(self, shards: list[Shard], seed: Book) -> None:
        self._shards, self._seed = shards, seed

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, index: Any) -> Any:
        shard = self._shards[index]
        return Seeded(shard, np.sign(self._seed.probe_many(positions(shard).keys)))
