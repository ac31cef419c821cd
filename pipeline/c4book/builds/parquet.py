"""A shard as a sealed Parquet file."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from c4book import arrow
from c4book.book import Values
from c4book.builds import sealed
from c4book.builds.shards import Listing, Shard
from c4solver import bitboard
from c4solver.geometry import Geometry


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
    return sealed.encode(
        _name(shard),
        table,
        {"search_seconds": f"{search_seconds:.6f}"},
        use_dictionary=["outcome", "score"],
        column_encoding={"key": "DELTA_BINARY_PACKED" if table["key"].type == pa.int64() else "PLAIN"},
    )


def is_intact(shard: Shard, data: bytes) -> bool:
    return sealed.is_intact(_name(shard), data)


def _name(shard: Shard) -> str:
    return f"{shard.identity.name} {shard.ply} {shard.number} {shard.size}"
