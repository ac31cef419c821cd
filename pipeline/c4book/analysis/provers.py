"""Proves a whole array of positions, on all the workers that it is given."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from c4book.cluster import Workers
from c4solver import Solver, Stop, bitboard
from c4solver.backing_up import Values
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry

_MOST_CHUNKS = 1024


def prove_all(
    geometry: Geometry, keys: Bitboards, exact: bool, workers: Workers, progress: Callable[[float], None]
) -> Values:
    """Proves each distinct key once. The deepest go first, since the table then holds what the others lead to."""
    distinct, places = np.unique(keys, return_inverse=True)
    _, discs = bitboard.decode(geometry, distinct)
    deepest_first = np.argsort(-np.bitwise_count(discs).astype(np.int16), kind="stable")
    chunks = np.array_split(deepest_first, min(len(distinct), _MOST_CHUNKS))
    values = np.empty(len(distinct), np.int8)
    task = partial(_prove_chunk, geometry.name, exact)
    with closing(workers.map(task, [distinct[chunk] for chunk in chunks], in_order=True)) as results:
        for done, (number, proven) in enumerate(results, 1):
            values[chunks[number]] = proven
            progress(done / len(chunks))
    return values[places]


def _prove_chunk(board: str, exact: bool, solver: Solver, keys: Bitboards, stop: Stop) -> Values:
    return solver.prove(keys, exact=exact, stop=stop, board=board).values
