"""A shard as a Parquet file, sealed so that any changed bit shows.

Page checksums leave a Parquet file's footer unguarded. So the footer also holds a SHA-256 of the whole file, taken with
zeros in the place of the digest. The shard's name goes into it too: a file from another place or build does not pass.
"""

import hashlib
import importlib.metadata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from c4book import arrow
from c4book.book import Values
from c4book.builds.shards import Listing, Shard
from c4solver import bitboard
from c4solver.geometry import Geometry

_VERSION = importlib.metadata.version("c4book")
_SEAL = "sha256:"
_BLANK = "0" * 64


def schema(geometry: Geometry) -> pa.Schema:
    """`ply` is not in the files but in the name of their folder, where Parquet readers expect it."""
    return pa.schema(
        [
            ("key", arrow.key_type(geometry)),
            ("moves", pa.string()),
            ("outcome", pa.string()),
            ("score", pa.int8()),
            ("symmetric", pa.bool_()),
            ("nodes", pa.int64()),
        ]
    )


def table_of(shard: Shard, listing: Listing, values: Values, nodes: NDArray[np.int64]) -> pa.Table:
    """A shard's rows. `values` are scores if the build is exact, and otherwise their signs."""
    geometry = shard.identity.geometry
    columns = {
        "key": arrow.keys(geometry, listing.keys),
        "moves": arrow.move_strings(geometry, shard.identity.root, listing.orders),
        "outcome": arrow.outcomes(values),
        "score": arrow.scores(values, shard.identity.exact),
        "symmetric": listing.keys == bitboard.mirror(geometry, listing.keys),
        "nodes": nodes,
    }
    return pa.table(columns, schema(geometry))


def value_column(exact: bool) -> str:
    return "score" if exact else "outcome"


def values_of(table: pa.Table, exact: bool) -> Values:
    """The scores in an exact build's rows, or else the outcomes as -1, 0 and 1."""
    if exact:
        return np.asarray(table["score"], np.int8)
    return np.asarray(pc.index_in(table["outcome"], pa.array(arrow.OUTCOMES)), np.int8) - 1


def encode(shard: Shard, table: pa.Table, search_seconds: float = 0.0) -> bytes:
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="zstd",
        use_dictionary=["outcome", "score"],
        column_encoding={"key": "DELTA_BINARY_PACKED" if table["key"].type == pa.int64() else "PLAIN"},
        write_page_checksum=True,
        store_schema=False,
    ) as writer:
        writer.write_table(table)
        notes = {"version": _VERSION, "search_seconds": f"{search_seconds:.6f}", "checksum": _SEAL + _BLANK}
        writer.add_key_value_metadata({f"c4book.{name}": note for name, note in notes.items()})
    return _sealed(shard, sink.getvalue().to_pybytes())


def is_intact(shard: Shard, data: bytes) -> bool:
    return _sealed(shard, data) == data


def decode(data: bytes, columns: list[str] | None = None) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(data)).read(columns, use_threads=False)


def _sealed(shard: Shard, data: bytes) -> bytes:
    """The file with the right digest in its footer."""
    head, seal, rest = data.rpartition(_SEAL.encode())
    tail = rest[len(_BLANK) :]
    name = f"{shard.identity.name} {shard.ply} {shard.number} {shard.size}\n".encode()
    return head + seal + hashlib.sha256(name + head + seal + _BLANK.encode() + tail).hexdigest().encode() + tail
