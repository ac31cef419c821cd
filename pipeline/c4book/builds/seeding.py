"""Starts an exact build from the outcomes that a book or another build has proven."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from c4book.book import Book, NotInBookError, Values
from c4book.builds.identity import Identity
from c4book.builds.reader import Build
from c4book.builds.shards import Shard, positions
from c4book.builds.tasks import SeededShard
from c4solver import InputError


class SeedError(InputError):
    """A build cannot start from the one that it was given."""


def seed_for(identity: Identity, location: str | os.PathLike[str]) -> Book:
    """The book at `location`, or that of the finished build there. It must hold every position of the new build."""
    if not identity.exact:
        raise SeedError("only an exact build can start from another: add --exact")
    file = Path(location).expanduser()
    is_book = file.is_file() or (file.suffix == ".c4b" and not file.exists() and "://" not in str(location))
    book = Book(file) if is_book else Build(location).book()
    try:
        book.check_covers(identity.header)
    except NotInBookError as error:
        raise SeedError(f"cannot start from {location}: {error}") from None
    return book


def outcomes_of(shard: Shard, seed: Book) -> Values:
    return np.sign(seed.probe_many(positions(shard).keys))


class SeededShards(Sequence[SeededShard]):
    """Looks a shard's outcomes up only as it is handed out, so that they are never all in memory."""

    def __init__(self, shards: list[Shard], seed: Book) -> None:
        self._shards, self._seed = shards, seed

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, index: Any) -> Any:
        shard = self._shards[index]
        return SeededShard(shard, outcomes_of(shard, self._seed))
