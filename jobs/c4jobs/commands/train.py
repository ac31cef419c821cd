import sys
from pathlib import Path
from typing import Annotated

import typer

from c4jobs.options import Cpus, Force


def train(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The .npy file to write.")],
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The shipped weights come from seed 0.")] = 0,
    quick: Annotated[bool, typer.Option("--quick", help="Stop after the first round: seconds, and weak.")] = False,
    cpus: Cpus = None,
    force: Force = False,
) -> None:
    """Learn the search's move ordering anew, from its own searches.

    The weights affect speed only, never a value. Pass them to Solver(weights=...) in Python.

    Example: c4book train ordering.npy
    """
    import numpy as np

    from c4book.files import atomic_output
    from c4jobs.progress import progress_display
    from c4solver import training
    from c4solver.machine import available_cpus

    rounds = training.ROUNDS[:1] if quick else training.ROUNDS
    with atomic_output(out, force=force) as path, path.open("wb") as file, progress_display("steps") as progress:
        np.save(file, training.train(seed, cpus or available_cpus(), rounds, progress))
    print(f"Wrote the weights to {out}.", file=sys.stderr)
