"""A sample's columns, in `label`'s formats or as arrays."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from c4book.analysis.arrays import ScoreArrays
from c4book.datafiles.kinds import FileKind, refuse_false_ending
from c4book.datafiles.rows import RowBatch, TableShape
from c4book.labels.labelling import score_columns
from c4book.labels.writers import WRITTEN, LabelledBatch, batch_writer
from c4book.samples.games import Games
from c4book.samples.npz import board_arrays, write_npz
from c4solver.geometry import Geometry


class SampleBatch(NamedTuple):
    games: Games
    scores: ScoreArrays
    solutions: NDArray[np.bytes_] | None


def sample_writer(
    output: Path, geometry: Geometry, exact: bool, prefix: str
) -> Callable[[Path, Iterator[SampleBatch]], None]:
    """Writes to a given file what belongs in `output`, whose name gives the format."""
    kinds, kind = (*WRITTEN, FileKind.NPZ), FileKind.of(output)
    refuse_false_ending(output, kind if kind in kinds else FileKind.UNSPECIFIED, *kinds)
    if kind is FileKind.NPZ:
        return lambda path, batches: write_npz(path, (_arrays(geometry, own, exact, prefix) for own in batches))
    write = batch_writer(output, FileKind.UNSPECIFIED)
    return lambda path, batches: write(path, (_table(own, exact, prefix) for own in batches))


def _table(batch: SampleBatch, exact: bool, prefix: str) -> LabelledBatch:
    """Just what `label` would make of the moves, so that files from both can be joined."""
    moves = batch.games["moves"].astype(str).tolist()
    added = score_columns(batch.scores, exact) | {"error": pa.nulls(len(moves), pa.string())}
    if batch.solutions is not None:
        added["solution"] = pa.array(batch.solutions, pa.string())
    rows = RowBatch(TableShape(FileKind.UNSPECIFIED, position=[0]), [], ["moves"], [moves], {}, None)
    return LabelledBatch(rows, {prefix + name: column for name, column in added.items()})


def _arrays(geometry: Geometry, batch: SampleBatch, exact: bool, prefix: str) -> dict[str, NDArray[Any]]:
    scores = batch.scores
    added: dict[str, NDArray[Any]] = {"outcome": scores.outcome, "columns": scores.columns, "best": scores.best}
    if exact:
        added["score"] = scores.score
    if batch.solutions is not None:
        added["solution"] = batch.solutions.astype(str)
    return board_arrays(geometry, batch.games) | {prefix + name: array for name, array in added.items()}
