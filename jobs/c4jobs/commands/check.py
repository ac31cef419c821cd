from pathlib import Path
from typing import Annotated

import typer

from c4jobs.options import Cpus, Memory
from c4jobs.progress import progress_display

_INCONCLUSIVE = 3


def check(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="DIR-or-BOOK", help="A folder, s3://bucket/prefix or a book. [default: the book that ships]"
        ),
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option("--sample", min=0, metavar="N", help="Positions to prove again. [default: what 10 s allow]"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option("--seed", min=0, metavar="N", help="Draw the same sample as an earlier check.")
    ] = None,
    cpus: Cpus = None,
    memory: Memory = None,
) -> None:
    """Check that a build, a book or a proof is whole and right.

    Checks checksums, completeness, that each value follows from its children's, and the published counts. Then proves
    a sample of the deepest ply again, by a search without plans or the learned ordering. Says what that does not
    cover. Exits 1 on a fault, and 3 if no searched value could be confirmed in the time.

    A certificate's strategies are played against every reply, by the checker that ships and not the folder's.

    Example: c4book check outputs/depth-10-wdl
    """
    import c4book
    from c4book.certificates.folder import is_certificate

    with progress_display("strategies" if target and is_certificate(Path(target)) else "positions") as progress:
        report = c4book.check(target, sample=sample, seed=seed, cpus=cpus, memory=memory, progress=progress)
    for finding in report.findings:
        print(f"{'ok' if finding.passed else 'FAILED':<7}{finding.name:<18}{finding.detail}")
    print("\nNot covered:")
    for gap in report.not_covered:
        print(f"- {gap}")
    if report.inconclusive:
        print(f"\nInconclusive: no searched value of {report.name} was confirmed. --sample 1 takes the time for one.")
        raise typer.Exit(_INCONCLUSIVE)
    print(f"\n{report.name} {'passes' if report.passed else 'FAILS'} the check.")
    if not report.passed:
        raise typer.Exit(1)
