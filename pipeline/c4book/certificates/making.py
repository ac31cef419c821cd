"""Writes certificates."""

import os
from typing import NamedTuple

from c4book.certificates.claims import Claim, claims_of
from c4book.certificates.folder import new_certificate
from c4book.certificates.text import Line, strategy_text
from c4book.cluster import on_threads
from c4book.progress import Progress, no_progress
from c4solver import GameOverError, InputError, Solver, read_position
from c4solver.geometry import BoardChoice
from c4solver.machine import available_cpus
from c4solver.notation import Written

_STAGE = "strategy"


class WrittenStrategy(NamedTuple):
    claim: Claim
    lines: int

    def as_json(self) -> dict[str, object]:
        return {"claim": str(self.claim), "file": self.claim.file_name, "lines": self.lines}


def certify(
    position: Written,
    folder: str | os.PathLike[str],
    *,
    board: BoardChoice = None,
    force: bool = False,
    cpus: int | None = None,
    memory: int | str | None = None,
    progress: Progress = no_progress,
) -> list[WrittenStrategy]:
    """Proves a position's outcome, and writes the strategies that achieve it, with their checker, to a new folder.

    The position is anything that `read_position` takes. `force` replaces a certificate that is there.
    """
    setup = read_position(position, board=board)
    start = setup.position
    if start.finished:
        raise GameOverError("the game is over, so there is nothing to prove")
    if (moves := setup.moves) is None:
        raise InputError("a certificate starts from the moves so far, and none were found that lead to this board")
    solver = Solver(memory, threads=cpus or available_cpus(), board=start.geometry)
    with new_certificate(folder, force) as files:
        progress(_STAGE, 0, None)
        claims = claims_of(start.geometry, moves, solver.outcome(start), setup.first)
        return add_strategies(files, claims, solver, cpus, progress)


def add_strategies(
    files: dict[str, bytes], claims: list[Claim], solver: Solver, cpus: int | None, progress: Progress
) -> list[WrittenStrategy]:
    """Adds a strategy for each claim to a new certificate. The claims must be true, and on the solver's board."""
    from c4book.certificates.strategy import find_lines

    lines: dict[Claim, list[Line]] = {claim: [] for claim in claims}
    progress(_STAGE, found := 0, None)
    with on_threads(solver, cpus) as workers:
        for found, (claim, line) in enumerate(find_lines(claims, workers), 1):
            lines[claim].append(line)
            progress(_STAGE, found, None)
    progress(_STAGE, found, found)
    files |= {claim.file_name: strategy_text(claim, own).encode() for claim, own in lines.items()}
    return [WrittenStrategy(claim, len(own)) for claim, own in lines.items()]
