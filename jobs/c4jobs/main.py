"""The `c4book` command: its subcommands, and the one place where errors become messages and exit codes."""

import importlib
import logging
import pkgutil
import sys

import typer

from c4jobs import commands
from c4solver import C4Error, InputError

FAILED, BAD_INPUT = 1, 2

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def c4book() -> None:
    """Prove Connect Four openings, and put the proofs to use."""


for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name.rstrip("_"))(
        getattr(importlib.import_module(f"c4jobs.commands.{module.name}"), module.name)
    )


def main() -> None:
    for package in ("c4solver", "c4book"):
        logging.getLogger(package).addHandler(logging.StreamHandler())
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        app(prog_name="c4book")
    except (C4Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
