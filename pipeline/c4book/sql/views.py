"""A DuckDB connection that shows a build or a book as the views `positions` and `moves`, or a proof as `parts`."""

import glob
import logging
import os
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from c4book.book import SHIPPED, Book, Header, encode_book
from c4book.builds import manifest, parquet
from c4book.builds.errors import DamagedBuildError, NotABuildError
from c4book.builds.folder import Folder
from c4book.builds.identity import DEFAULT_DEPTH, Identity
from c4book.builds.reader import BOOK, Build, file_name
from c4book.builds.shards import Shard
from c4book.proving.reader import Proof, holds_proof
from c4book.sql.book_rows import book_rows
from c4book.sql.database import literal, open_database
from c4book.sql.functions import add_functions, add_plays
from c4solver import InputError

_OUTPUTS = Path("outputs")
_ADJUSTABLE = ["memory_limit", "preserve_insertion_order", "temp_directory", "threads"]
_MOVES = """
    create view moves as
    select ply, key, moves, play.col, play.next_key, play.outcome, play.score,
           play.outcome = outcome and play.score is not distinct from score as best
    from (select *, unnest(_plays(moves)) as play from positions where ply < {depth})
"""

log = logging.getLogger("c4book")


def connect(
    build: str | os.PathLike[str] | None = None, *, book: Book | str | os.PathLike[str] | None = None
) -> duckdb.DuckDBPyConnection:
    """Opens a build or a proof, in a folder or at s3://bucket/prefix, or else a book, once its checksums hold.

    By default that is the build in outputs/ or, if there is none, the book that ships. An unfinished build shows the
    rows that it has at this moment, and logs a warning.
    """
    if build is not None and book is not None:
        raise InputError("a query reads either a build or a book: name only one")
    if isinstance(book, Book):
        connection = _book_views(book)
    elif book is not None:
        connection = _views_of(book) if Path(book).is_dir() else _book_views(Book(book))
    else:
        connection = _views_of(_default_source() if build is None else build)
    connection.execute(f"set allowed_configs = {_ADJUSTABLE}; set lock_configuration = true")
    return connection


def _views_of(location: str | os.PathLike[str]) -> duckdb.DuckDBPyConnection:
    if Path(location).is_file():
        return _book_views(Book(location))
    folder = Folder(location)
    return _proof_views(Proof(folder)) if holds_proof(folder) else _build_views(Build(folder))


def _book_views(book: Book) -> duckdb.DuckDBPyConnection:
    connection = open_database()
    connection.execute(f"create view positions as {book_rows(connection, book)}")
    _add_moves(connection, book.header, lambda: book)
    return connection


def _proof_views(proof: Proof) -> duckdb.DuckDBPyConnection:
    connection = open_database()
    connection.register("parts", proof.table)
    add_functions(connection, proof.geometry)
    return connection


def _build_views(build: Build) -> duckdb.DuckDBPyConnection:
    shards = _sound_shards(build)
    connection = open_database()
    if build.folder.is_local and shards:
        connection.execute(f"create view positions as {_local_rows(build, shards)}")
    else:
        connection.register("positions", _dataset(build, shards))
    _add_moves(connection, build.header, lambda: _book_of(build, shards))
    return connection


def _add_moves(connection: duckdb.DuckDBPyConnection, header: Header, open_book: Callable[[], Book]) -> None:
    """Adds the functions, and the view that builds on `positions`."""
    add_functions(connection, header.geometry)
    add_plays(connection, header.geometry, open_book)
    connection.execute(_MOVES.format(depth=header.depth))


def _book_of(build: Build, shards: list[Shard]) -> Book:
    """The build's book or, while it has none, a book of the rows so far."""
    if build.folder.info(BOOK) and (book := build.book()).header == build.header:
        return book
    return Book.from_bytes(encode_book(build.header, build.values(shards)))


def _local_rows(build: Build, shards: list[Shard]) -> str:
    """Names each file, so that none is read that has not been verified."""
    plies = []
    for ply, own in groupby(shards, key=lambda shard: shard.ply):
        files = ", ".join(literal(glob.escape(build.folder.path(file_name(shard)))) for shard in own)
        plies.append(f"select {ply} as ply, * from read_parquet([{files}], hive_partitioning = false)")
    return " union all ".join(plies)


def _dataset(build: Build, shards: list[Shard]) -> Any:
    """Slower than DuckDB's own reader, but it needs no extension for S3, and may have no files."""
    from pyarrow import dataset

    return dataset.FileSystemDataset.from_paths(
        [build.folder.path(file_name(shard)) for shard in shards],
        schema=parquet.schema(build.identity.geometry).insert(0, pa.field("ply", pa.int32())),
        format=dataset.ParquetFileFormat(),
        filesystem=build.folder.filesystem,
        partitions=[dataset.field("ply") == shard.ply for shard in shards],
    )


def _sound_shards(build: Build) -> list[Shard]:
    shards = list(build.written())
    if damaged := build.damaged(shards):
        raise DamagedBuildError(
            f"{build.folder.where(file_name(damaged[0]))} does not match its checksum: "
            "run `c4book build` again to repair it"
        )
    if not build.manifest.plies:
        log.warning("The build in %s is not finished: it has no positions yet.", build.folder)
    elif len(shards) < len(build.shards()):
        share = f"{build.rows(shards):,} of its {build.rows(build.shards()):,}"
        log.warning("The build in %s is not finished: this covers %s positions.", build.folder, share)
    return shards


def _default_source() -> Path:
    builds = sorted(file.parent for file in _OUTPUTS.glob(f"*/{manifest.NAME}"))
    if not builds:
        log.info("There is no build in %s/, so this reads the book that ships.", _OUTPUTS)
        return SHIPPED
    if len(builds) == 1:
        return builds[0]
    usual = _OUTPUTS / Identity(DEFAULT_DEPTH).name
    if usual not in builds:
        raise NotABuildError(f"there are several builds: choose one of {', '.join(map(str, builds))} with --build")
    log.info("Reading %s; --build chooses another.", usual)
    return usual
