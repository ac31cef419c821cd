import json
from typing import Annotated

import typer

from c4jobs.analysis_options import NotationName, ToMove
from c4jobs.build_report import saying_that_it_resumes
from c4jobs.options import Address, BoardSize, Cpus, Json, Memory, ZeroBased
from c4jobs.position_input import COUNTS_FROM_ONE, given_position
from c4jobs.progress import progress_display
from c4solver import C4Error, Geometry


def prove(
    position: Annotated[
        list[str] | None,
        typer.Argument(metavar="POSITION", help="In any notation that `solve` reads. [default: the empty board]"),
    ] = None,
    board: BoardSize = None,
    exact: Annotated[bool, typer.Option("--exact", help="Prove the score, not only win, draw or loss.")] = False,
    out: Annotated[
        str | None,
        typer.Option("--out", metavar="DIR", help="A folder or s3://bucket/prefix. [default: like outputs/proof-8x7]"),
    ] = None,
    as_json: Json = False,
    to_move: ToMove = None,
    zero_based: ZeroBased = False,
    notation: NotationName = None,
    cpus: Cpus = None,
    memory: Memory = None,
    address: Address = None,
) -> None:
    """Prove one hard position, on all cores or on a cluster.

    Each settled part is stored. Stop it at any time: the same command resumes. The folder is for `status`, `check`
    and `query`, and answers as a --book.

    Example: c4book prove --board 6x5
    """
    import c4book
    from c4jobs.proof_report import proof_text

    geometry = Geometry.of(board)
    # Without a position there is no waiting for standard input: a long job is often started with that left open.
    setup = given_position(position or [""], geometry, zero_based, to_move, notation)
    with saying_that_it_resumes(), progress_display("nodes") as progress:
        proof = c4book.prove(setup, exact=exact, out=out, cpus=cpus, memory=memory, address=address, progress=progress)
    print(json.dumps(proof.as_json()) if as_json else proof_text(proof, setup.to_move))
    if zero_based and not as_json:
        print(f"\n{COUNTS_FROM_ONE}")
    if proof.published and not proof.published.agrees_with(proof.value):
        raise C4Error(f"the result is not the published one: run `c4book check {proof.folder}`")
