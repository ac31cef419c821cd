"""The `c4book` command: its subcommands, and the one place where errors become messages and exit codes."""

import atexit
import gc
import logging
import sys
from typing import Annotated

import typer

from c4jobs.command import Command
from c4jobs.commands.build import build
from c4jobs.commands.check import check
from c4jobs.commands.compact import compact
from c4jobs.commands.export import export
from c4jobs.commands.import_ import import_
from c4jobs.commands.label import label
from c4jobs.commands.pipe import pipe
from c4jobs.commands.plan import plan
from c4jobs.commands.prove import prove
from c4jobs.commands.query import query
from c4jobs.commands.review import review
from c4jobs.commands.sample import sample
from c4jobs.commands.serve import serve
from c4jobs.commands.solve import solve
from c4jobs.commands.status import status
from c4jobs.commands.train import train
from c4jobs.commands.verify import verify
from c4solver import C4Error, InputError, Remedy

FAILED, BAD_INPUT = 1, 2

_ANSWER = (solve, review, label, sample, pipe, serve)
_PROVE = (verify, plan, build, prove, status, compact, check, train)
_SHARE = (query, export, import_)

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _command in (*_ANSWER, *_PROVE, *_SHARE):
    app.command(_command.__name__.rstrip("_"), cls=Command)(_command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"c4book {version('c4book')}")
        raise typer.Exit


@app.callback()
def c4book(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Prove Connect Four openings, and put the proofs to use.

    Example: c4book solve 4453
    """


def main() -> None:
    # Collecting the compiler's objects as the process ends would take a third of a second.
    atexit.register(gc.freeze)
    for package in ("c4solver", "c4book"):
        logging.getLogger(package).addHandler(logging.StreamHandler())
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        app(prog_name="c4book")
    except (C4Error, OSError, MemoryError) as error:
        cause = error.worded(Remedy.as_flag) if isinstance(error, C4Error) else str(error)
        print(f"error: {cause or 'out of memory'}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
