import sys
from pathlib import Path
from typing import Annotated

import typer

from c4jobs.options import BoardSize, Cpus, Force


def train(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The .npy file to write.")],
    board: BoardSize = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same weights.")] = 0,
    quick: Annotated[bool, typer.Option("--quick", help="Stop after the first round: seconds, and weak.")] = False,
    cpus: Cpus = None,
    force: Force = False,
) -> None:
    """Learn the search's move ordering, from its own searches.

    It learns from nothing, on six boards, and needs about 10 GB of memory. With --board it adapts the weights that ship
    to that one. They affect speed only, never a value. Pass them to Solver(weights=..., board=...) in Python.

    Example: c4book train ordering.npy
    """
    import numpy as np

    from c4book.files import atomic_output
    from c4jobs.progress import progress_display
    from c4solver import Geometry, training
    from c4solver.machine import available_cpus
    from c4solver.network import shipped_weights

    geometry, threads = Geometry.of(board), cpus or available_cpus()
    start = None if board is None else shipped_weights(geometry)
    rounds = training.ROUNDS if start is None else training.TUNING_ROUNDS
    with atomic_output(out, force=force) as path, path.open("wb") as file, progress_display("steps") as progress:
        np.save(file, training.train(seed, threads, rounds[:1] if quick else rounds, progress, geometry, start))
    print(f"Wrote the weights to {out}.", file=sys.stderr)
