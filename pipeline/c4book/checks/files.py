"""Checks a build's files: that all are there and sound, and that the Parquet rows say what the book says."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c4book.arrow import keys_of, outcomes, replay
from c4book.book import ABSENT, Book
from c4book.builds.errors import UnfinishedBuildError
from c4book.builds.reader import BOOK, Build, file_name
from c4book.builds.shards import Shard
from c4book.checks.report import CheckReport, Faults
from c4book.progress import Progress
from c4solver import IllegalMoveError, bitboard
from c4solver.bitboard import Bitboards


def check_files(build: Build, report: CheckReport, progress: Progress) -> Book | None:
    """The build's book, if its files are all there and sound."""
    written = build.written()
    damaged = build.damaged(written)
    faults = [_some(damaged, "do not match their checksum")] if damaged else []
    if missing := build.missing():
        faults.append(_some(missing, "are missing"))
    if not build.manifest.plies:
        faults.append("the positions have not been enumerated")
    try:
        book = build.book()
    except UnfinishedBuildError:
        faults.append(f"{BOOK} is missing")
    else:
        if book.header != build.header:
            faults.append(f"{BOOK} is the book of another build")
    if faults:
        faults[-1] += ": run `c4book build` again"
    report.add("checksums", faults, f"the manifest, the book and all {len(written):,} Parquet files are sound")
    if faults:
        return None
    _check_rows(build, book, report, progress)
    return book


def _some(shards: list[Shard], fault: str) -> str:
    return f"Parquet files that {fault}: {len(shards):,}, such as {file_name(shards[0])}"


def _check_rows(build: Build, book: Book, report: CheckReport, progress: Progress) -> None:
    faults, shards, miscounted = Faults(book.geometry), build.shards(), []
    listed = np.zeros(book.index.size, np.bool_)
    done, total = 0, build.rows(shards)
    progress("read", done, total)
    for shard, table in zip(shards, build.tables(shards), strict=True):
        if len(table) != build.rows([shard]):
            miscounted.append(shard)
        keys = keys_of(book.geometry, table["key"])
        values = book.lookup(keys)
        same = pc.equal(table["outcome"], outcomes(values))
        same = pc.and_(same, pc.equal(table["score"], values) if book.exact else table["score"].is_null())
        faults.add("rows that differ from the book", keys[(values == ABSENT) | _untrue(same)])
        faults.add("rows that misdescribe their position", keys[_misdescribed(table, keys, shard)])
        listed[book.index.slots(keys[values != ABSENT])] = True
        done += len(table)
        progress("read", done, total)
    for ply in book.plies:
        for keys, _ in book.batches(ply):
            faults.add("positions of the book that have no row", keys[~listed[book.index.slots(keys)]])
    found = faults.describe()
    if miscounted:
        found.append(_some(miscounted, "have more or fewer rows than the manifest says"))
    if not found and done != listed.sum():
        found.append(f"rows that repeat another: {done - listed.sum():,}")
    report.add("rows", found, f"all {done:,} equal the book, and their moves lead to their keys")


def _misdescribed(table: pa.Table, keys: Bitboards, shard: Shard) -> np.ndarray:
    geometry = shard.identity.geometry
    try:
        mover, discs = replay(geometry, table["moves"])
    except IllegalMoveError as error:
        return ~_untrue(pc.equal(table["moves"], error.moves))
    right = pc.and_(
        pc.starts_with(table["moves"], shard.identity.root),
        pc.equal(table["symmetric"], keys == bitboard.mirror(geometry, keys)),
    )
    return np.asarray(
        _untrue(right) | (bitboard.key(geometry, mover, discs) != keys) | (np.bitwise_count(discs) != shard.ply)
    )


def _untrue(truths: pa.ChunkedArray) -> np.ndarray:
    return ~np.asarray(truths.fill_null(False), np.bool_)
