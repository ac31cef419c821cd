"""Writes a sample as NumPy's arrays."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from c4book.samples.games import Games
from c4solver.drawing import cell_rows
from c4solver.geometry import Geometry


def board_arrays(geometry: Geometry, games: Games) -> dict[str, NDArray[Any]]:
    """The positions as moves, as grids and as planes, which are three of the notations that c4book reads."""
    sides = np.stack([games["mover"], games["mover"] ^ games["discs"]], axis=1)
    planes = ((sides[:, :, None, None] & np.array(cell_rows(geometry), geometry.dtype)) != 0).astype(np.int8)
    movers_mark = (1 + games["ply"] % 2).astype(np.int8)[:, None, None]
    board = planes[:, 0] * movers_mark + planes[:, 1] * (3 - movers_mark)
    return {"moves": games["moves"].astype(f"U{geometry.cell_count}"), "board": board, "planes": planes}


def write_npz(path: Path, batches: Iterator[dict[str, NDArray[Any]]]) -> None:
    """Joins the batches' arrays by name. A zip file takes one at a time, so they wait in files of their own."""
    with ExitStack() as stack:
        waiting, last, rows = dict[str, IO[bytes]](), dict[str, NDArray[Any]](), 0
        for last in batches:
            waiting = waiting or {name: stack.enter_context(TemporaryFile(dir=path.parent)) for name in last}
            rows += len(last["moves"])
            for name, array in last.items():
                waiting[name].write(array.tobytes())
        archive = stack.enter_context(ZipFile(path, "w"))
        for name, array in last.items():
            entry = ZipInfo(f"{name}.npy")  # with a fixed date, so that the same arrays give the same bytes
            entry.compress_type = ZIP_DEFLATED
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": (rows, *array.shape[1:])}
            with archive.open(entry, "w", force_zip64=True) as member:
                npy.write_array_header_1_0(member, header)
                waiting[name].seek(0)
                shutil.copyfileobj(waiting[name], member)
