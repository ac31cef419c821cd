"""A DuckDB connection that shows a build as the views `positions` and `moves`, or a proof as `parts`."""

import glob
import logging
import os
from itertools import groupby
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from c4book.builds import manifest, parquet
from c4book.builds.errors import DamagedBuildError, NotABuildError
from c4book.builds.folder import Folder
from c4book.builds.identity import DEFAULT_DEPTH, Identity
from c4book.builds.reader import Build, file_name
from c4book.builds.shards import Shard
from c4book.proving.reader import Proof, holds_proof
from c4book.sql.database import literal, open_database
from c4book.sql.functions import add_functions, add_plays

_OUTPUTS = Path("outputs")
_ADJUSTABLE = ["memory_limit", "preserve_insertion_order", "temp_directory", "threads"]
_MOVES = """
    create view moves as
    select ply, key, moves, play.col, play.next_key, play.outcome, play.score,
           play.outcome = outcome and play.score is not distinct from score as best
    from (select *, unnest(_plays(moves)) as play from positions where ply < {depth})
"""

log = logging.getLogger("c4book")


def connect(build: str | os.PathLike[str] | None = None) -> duckdb.DuckDBPyConnection:
    """Opens a build's folder or s3://bucket/prefix, by default the build in outputs/, once its checksums hold.

    An unfinished build shows the rows that it has at this moment, and logs a warning. A proof's folder opens too.
    """
    folder = Folder(_default_build() if build is None else build)
    connection = _proof_views(Proof(folder)) if holds_proof(folder) else _build_views(Build(folder))
    connection.execute(f"set allowed_configs = {_ADJUSTABLE}; set lock_configuration = true")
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
    add_functions(connection, build.identity.geometry)
    add_plays(connection, build, shards)
    connection.execute(_MOVES.format(depth=build.identity.depth))
    return connection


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


def _default_build() -> Path:
    builds = sorted(file.parent for file in _OUTPUTS.glob(f"*/{manifest.NAME}"))
    if not builds:
        raise NotABuildError(f"there is no build in {_OUTPUTS}/: name one with --build, or run `c4book build`")
    if len(builds) == 1:
        return builds[0]
    usual = _OUTPUTS / Identity(DEFAULT_DEPTH).name
    if usual not in builds:
        raise NotABuildError(f"there are several builds: choose one of {', '.join(map(str, builds))} with --build")
    log.info("Reading %s; --build chooses another.", usual)
    return usual
