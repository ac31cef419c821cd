import sys
from pathlib import Path
from typing import Annotated

import typer

from c4book.exports.formats import FORMATS
from c4jobs.options import BookFile, Force
from c4jobs.progress import progress_display
from c4solver.sizes import format_size


def export(
    format: Annotated[
        str, typer.Argument(metavar="FORMAT", help="One of the formats above.", autocompletion=lambda: [*FORMATS])
    ],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write; gzipped if it ends in .gz.")],
    book: BookFile = None,
    depth: Annotated[
        int | None,
        typer.Option("--depth", min=0, metavar="N", help="Most discs on the board. [default: all that the book has]"),
    ] = None,
    root: Annotated[
        str | None, typer.Option("--root", metavar="MOVES", help="Write only what follows these moves.")
    ] = None,
    wdl: Annotated[bool, typer.Option("--wdl", "-w", help="Write only win, draw or loss.")] = False,
    force: Force = False,
) -> None:
    """Write a book in another solver's format, or as a plain table.

    \b
    {formats}

    Example: c4book export pons 7x6.book --depth 8
    """
    from c4book import Book, export_book

    with Book(book) as source, progress_display() as progress:
        exact = False if wdl else None
        written = export_book(format, out, source, depth=depth, root=root, exact=exact, force=force, progress=progress)
    print(f"Wrote {written.records:,} records to {out} ({format_size(out.stat().st_size)}).", file=sys.stderr)
    if written.dropped:
        print(
            f"{written.dropped:,} positions share a slot with another even in the best table size, and are left out. "
            "The solver will search those.",
            file=sys.stderr,
        )


export.__doc__ = (export.__doc__ or "").format(
    formats="\n    ".join(f"{name:<22} {form.about}; needs {form.needs}" for name, form in FORMATS.items())
)
