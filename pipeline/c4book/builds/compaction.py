"""Turns a build's Parquet files into its book."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from c4book.book import Values, encode_book
from c4book.builds.errors import UnfinishedBuildError
from c4book.builds.identity import Identity
from c4book.builds.manifest import Run
from c4book.builds.reader import BOOK, Build
from c4book.builds.writer import BuildWriter, writing
from c4book.progress import Progress, no_progress
from c4solver.bitboard import Bitboards


class OutcomeCounts(NamedTuple):
    """How a ply's positions end for the mover."""

    wins: int
    draws: int
    losses: int


class Built(NamedTuple):
    """A finished build: where its files are, its results by ply, and the runs that made it."""

    identity: Identity
    folder: str
    book: str
    book_bytes: int
    results: dict[int, OutcomeCounts]
    runs: list[Run]


def compact(folder: str | os.PathLike[str], progress: Progress = no_progress) -> Built:
    """Writes the book of a build anew, from its Parquet files."""
    build = Build(folder)
    with writing(build.folder, build.identity) as writer:
        if not writer.build.is_complete():
            raise UnfinishedBuildError(f"the build in {build.folder} is not finished: run `c4book build` again")
        return write_book(writer, progress)


def write_book(writer: BuildWriter, progress: Progress) -> Built:
    build = writer.build
    total = build.rows(build.shards())
    tallies = np.zeros((build.identity.depth + 1, len(OutcomeCounts._fields)), np.int64)

    def batches() -> Iterator[tuple[Bitboards, Values]]:
        for ply in build.identity.plies:
            for keys, values in build.values(build.shards(ply)):
                yield keys, values
                tallies[ply] += np.bincount(1 - np.sign(values), minlength=len(OutcomeCounts._fields))
                progress("compact", int(tallies.sum()), total)

    progress("compact", 0, total)
    book = encode_book(build.header, batches())
    writer.write(BOOK, book)
    writer.flush()
    results = {ply: OutcomeCounts(*tallies[ply].tolist()) for ply in build.identity.plies}
    return Built(build.identity, str(build.folder), build.folder.where(BOOK), len(book), results, build.manifest.runs)
