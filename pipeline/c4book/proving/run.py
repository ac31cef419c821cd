"""A proof from start to finish, or from wherever an earlier run left it."""

import os

from c4book.builds.folder import Folder
from c4book.builds.run import saying_how_to_resume
from c4book.cluster import Workers, on_machines
from c4book.cluster.worker import default_memory
from c4book.progress import Progress, no_progress
from c4book.proving.driver import Driver
from c4book.proving.frontier import next_beta
from c4book.proving.manifest import ProofManifest
from c4book.proving.summary import ProofSummary
from c4book.proving.writer import ProofWriter, writing
from c4solver import GameOverError, InputError, read_position
from c4solver.geometry import BoardChoice
from c4solver.machine import available_cpus
from c4solver.notation import Written


def prove(
    position: Written = "",
    *,
    board: BoardChoice = None,
    exact: bool = False,
    out: str | os.PathLike[str] | None = None,
    cpus: int | None = None,
    memory: int | str | None = None,
    address: str | None = None,
    progress: Progress = no_progress,
) -> ProofSummary:
    """Proves the outcome of one position in any notation or, if `exact`, its score.

    `out` is a folder or s3://bucket/prefix, by default one under outputs/. What is proven there already is kept.
    `cpus` and `memory` are the threads and the table size of each machine. With an `address`, the work is done on that
    Ray cluster, and otherwise in this process. `progress` counts nodes.
    """
    setup = read_position(position, board=board)
    geometry, root = setup.position.geometry, setup.moves
    if setup.position.finished:
        raise GameOverError("the game is over, so there is nothing to prove")
    if root is None:
        raise InputError("no order of moves was found that leads to this board: give the position as moves")
    folder = Folder(f"outputs/proof-{geometry}{'-' if root else ''}{root}" if out is None else out)
    if address is None and memory is None:
        memory = default_memory(cpus or available_cpus())
    with (
        saying_how_to_resume(),
        on_machines(address, cpus, memory, geometry) as workers,
        writing(folder, ProofManifest(board=geometry.name, root=root, exact=exact)) as writer,
    ):
        _settle(writer, workers, progress)
    return ProofSummary.of(str(folder), writer.manifest, writer.tree)


def _settle(writer: ProofWriter, workers: Workers, progress: Progress) -> None:
    tree, run = writer.tree, writer.run
    driver = Driver(tree, workers)
    while not tree.root.bounds.settled(writer.manifest.exact):
        beta, nodes_before = next_beta(tree.root), tree.nodes
        stage = f"score >= {beta}?"
        progress(stage, 0, None)
        for _ in driver.decide(beta):
            run.search_nodes, run.search_seconds = driver.nodes, driver.seconds
            run.note_workers(workers.tables.values(), workers.threads)
            writer.save_if_due()
            progress(stage, tree.nodes - nodes_before, None)
        progress(stage, tree.nodes - nodes_before, tree.nodes - nodes_before)
