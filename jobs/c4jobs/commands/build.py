from typing import Annotated

import typer

from c4jobs.build_options import Config, Depth, Exact, From, Root
from c4jobs.build_report import print_built, saying_that_it_resumes
from c4jobs.options import Address, BoardSize, Cpus, Memory
from c4jobs.progress import format_duration, progress_display

Out = Annotated[
    str | None,
    typer.Option("--out", metavar="DIR", help="A folder or s3://bucket/prefix. [default: like outputs/depth-10-wdl]"),
]


def build(
    depth: Depth = None,
    exact: Exact = None,
    root: Root = None,
    board: BoardSize = None,
    out: Out = None,
    from_: From = None,
    cpus: Cpus = None,
    memory: Memory = None,
    address: Address = None,
    config: Config = None,
) -> None:
    """Prove every position up to a depth, and write their book.

    The positions are also kept as Parquet files. Stop it at any time: the same command resumes, and makes again
    whatever is missing or damaged.

    Example: c4book build --root 44444433 --depth 12
    """
    import c4book
    from c4book.builds.settings import load_settings

    settings = load_settings(
        config,
        depth=depth,
        exact=exact,
        root=root,
        board=board,
        out=out,
        from_=from_,
        cpus=cpus,
        memory=memory,
        address=address,
    )
    with saying_that_it_resumes(), progress_display() as progress:
        built = c4book.build(**settings.model_dump(), progress=progress)
    print_built(built)
    run = built.runs[-1]
    print(
        f"Time:    {format_duration(run.seconds)}, with {format_duration(run.search_seconds)} of search in all threads"
    )
