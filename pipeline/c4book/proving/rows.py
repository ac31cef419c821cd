"""The parts of a tree as Arrow rows, and back."""

import numpy as np
import pyarrow as pa

from c4book import arrow
from c4book.proving.tasks import Answer
from c4book.proving.tree import Part, Tree
from c4solver import Bounds, Geometry


def schema(geometry: Geometry) -> pa.Schema:
    return pa.schema(
        [
            ("ply", pa.int32()),
            ("key", arrow.key_type(geometry)),
            ("moves", pa.string()),
            ("outcome", pa.string()),
            ("score", pa.int8()),
            ("low", pa.int8()),
            ("high", pa.int8()),
            ("searched_low", pa.int8()),
            ("searched_high", pa.int8()),
            ("split_for", pa.int8()),
            ("split_into", pa.list_(pa.field("element", pa.int8()))),
            ("nodes", pa.int64()),
            ("seconds", pa.float64()),
        ]
    )


def table_of(geometry: Geometry, parts: list[Part]) -> pa.Table:
    columns = {
        "ply": [len(part.moves) for part in parts],
        "key": arrow.keys(geometry, np.array([part.key for part in parts], geometry.dtype)),
        "moves": [part.moves for part in parts],
        "outcome": [part.bounds.outcome for part in parts],
        "score": [part.bounds.score for part in parts],
        "low": [part.bounds.low for part in parts],
        "high": [part.bounds.high for part in parts],
        "searched_low": [part.searched.low for part in parts],
        "searched_high": [part.searched.high for part in parts],
        "split_for": [part.split_for for part in parts],
        "split_into": [part.columns for part in parts],
        "nodes": [part.nodes for part in parts],
        "seconds": [part.seconds for part in parts],
    }
    return pa.table(columns, schema(geometry))


def tree_of(geometry: Geometry, root: str, table: pa.Table) -> Tree:
    """Takes only what searches found, and backs the rest up anew. So a lost row costs what stood on it, and no more.

    The tree's changed parts are those whose bounds then differ from their row's.
    """
    tree, stored = Tree(geometry, root), {}
    for batch in table.sort_by([("ply", "descending")]).to_batches(max_chunksize=10_000):
        for row in batch.to_pylist():
            part, searched = tree.part(row["moves"]), Bounds(row["searched_low"], row["searched_high"])
            tree.record(part, row["split_for"], Answer(searched, row["split_into"], row["nodes"], row["seconds"]))
            stored[part] = Bounds(row["low"], row["high"])
    tree.mark_changed([part for part in tree.take_changed() if part.bounds != stored[part]])
    return tree
