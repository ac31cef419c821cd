import json
from contextlib import nullcontext
from typing import Annotated

import typer

from c4jobs.certificate_options import Certificate, certificate_text
from c4jobs.options import Cpus, Json, Memory


def verify(
    as_json: Json = False,
    certificate: Certificate = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the certificate if it exists.")] = False,
    cpus: Cpus = None,
    memory: Memory = None,
) -> None:
    """Prove all seven first moves from scratch, and compare with 1988.

    No book is read. The exit status is 1 if any outcome differs from the one that Allen and Allis published.

    Example: c4book verify
    """
    from c4book.certificates.folder import new_certificate
    from c4book.certificates.making import add_strategies
    from c4book.first_moves import PUBLISHED_OUTCOMES, claims_about, prove_first_moves
    from c4jobs.progress import format_duration, progress_display
    from c4solver import Solver
    from c4solver.machine import available_cpus

    solver, moves, strategies = Solver(memory, threads=cpus or available_cpus()), [], []
    with nullcontext() if certificate is None else new_certificate(certificate, force) as files:
        solver.warm_up()
        with progress_display(unit="columns") as progress:
            progress("prove", 0, len(PUBLISHED_OUTCOMES))
            for move in prove_first_moves(solver):
                moves.append(move)
                progress("prove", len(moves), len(PUBLISHED_OUTCOMES))
        if files is not None:
            with progress_display(unit="lines") as progress:
                strategies = add_strategies(files, claims_about(moves), solver, cpus, progress)

    differing = [str(move.column) for move in moves if move.outcome is not move.published]
    seconds = sum(move.seconds for move in moves)
    if as_json:
        columns = [{**move._asdict(), "published": move.published} for move in moves]
        report = {"agrees": not differing, "nodes": solver.nodes, "seconds": seconds, "columns": columns}
        print(json.dumps(report | ({"certificate": [own.as_json() for own in strategies]} if certificate else {})))
    else:
        print("The first player's outcome after each first move.\n")
        print(f"column  proven  in 1988  {'nodes':>11}  seconds")
        for move in moves:
            print(f"{move.column:>6}  {move.outcome:<6}  {move.published:<7}  {move.nodes:>11,}  {move.seconds:>7.2f}")
        verdict = f"MISMATCH in column {', '.join(differing)}" if differing else "All seven agree with Allen and Allis"
        print(f"\n{verdict}: {solver.nodes:,} nodes in {format_duration(seconds)}.")
        if certificate:
            print(f"\n{certificate_text(certificate, strategies)}")
    if differing:
        raise typer.Exit(1)
