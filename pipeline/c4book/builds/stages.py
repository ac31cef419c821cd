"""The stages that make a build's Parquet files: enumerate, prove, back up."""

import dataclasses
import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from c4book.book import Book, encode_book
from c4book.builds import parquet, tasks
from c4book.builds.identity import Identity
from c4book.builds.manifest import PlyShards
from c4book.builds.reader import file_name
from c4book.builds.seeding import SeededShards
from c4book.builds.shards import Census, Listing, Shard, shards_of
from c4book.builds.tasks import Proved
from c4book.builds.writer import BuildWriter
from c4book.cluster import Workers
from c4book.progress import Progress


def enumerate_plies(identity: Identity, workers: Workers, progress: Progress) -> list[PlyShards]:
    """Cuts each ply into shards, and counts the positions in each."""
    by_ply = {ply: shards_of(identity, ply) for ply in identity.plies}
    shards = [shard for ply in by_ply.values() for shard in ply]
    all_boards = sum(len(shard.board_numbers) for shard in shards)
    found: dict[Shard, Census] = {}
    boards = positions = 0
    progress("enumerate", 0, None)
    for index, census in workers.map(tasks.count, shards):
        found[shards[index]] = census
        boards, positions = boards + len(shards[index].board_numbers), positions + census.positions
        progress("enumerate", positions, math.ceil(positions * all_boards / boards) or None)
    return [
        PlyShards(
            ply=ply,
            positions=sum(found[shard].positions for shard in own),
            to_search=sum(found[shard].to_search for shard in own),
            boards=sum(found[shard].boards for shard in own),
            shard_size=own[0].size,
            shard_rows=[found[shard].positions for shard in own],
        )
        for ply, own in by_ply.items()
    ]


def prove(
    writer: BuildWriter, shards: list[Shard], seed: Book | None, workers: Workers, progress: Progress
) -> Iterator[Proved]:
    """Searches these shards of the deepest ply, and yields each as it is handed to the writer."""
    build = writer.build
    total = build.manifest.plies[-1].positions
    done = total - build.rows(shards)
    progress("prove", done, total)
    proofs = workers.map(tasks.prove_seeded, SeededShards(shards, seed)) if seed else workers.map(tasks.prove, shards)
    for index, proved in proofs:
        writer.write(file_name(shards[index]), proved.file)
        done += build.rows([shards[index]])
        progress("prove", done, total)
        yield proved
    writer.flush()


def back_up(writer: BuildWriter, shards: list[Shard], workers: Workers, progress: Progress) -> None:
    """Gives the positions of these shards the value of their best move, deepest ply first and without search."""
    build = writer.build
    total = sum(plan.positions for plan in build.manifest.plies[:-1])
    done = total - build.rows(shards)
    progress("back up", done, total)
    for ply in sorted({shard.ply for shard in shards}, reverse=True):
        # A book of just the next ply holds its values at a byte each, where its rows would not fit.
        header = dataclasses.replace(build.header, depth=ply + 1)
        children = Book.from_bytes(encode_book(header, build.values(build.shards(ply + 1))))
        own = [shard for shard in shards if shard.ply == ply]
        for index, listing in workers.map(tasks.list_positions, own):
            writer.write(file_name(own[index]), partial(_backed_up, own[index], listing, children))
            done += len(listing.keys)
            progress("back up", done, total)
        writer.flush()


def _backed_up(shard: Shard, listing: Listing, children: Book) -> bytes:
    values = children.columns_many(listing.keys).max(axis=1)
    return parquet.encode(shard, parquet.table_of(shard, listing, values, np.zeros(len(values), np.int64)))
