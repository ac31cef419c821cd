import os
import subprocess
import sys

import typer
from typer.testing import CliRunner

from c4jobs.command import Command
from c4jobs.commands.label import label

PRINTS = """
import typer
from c4jobs.command import Command
app = typer.Typer()
app.command("prints", cls=Command)(lambda: print("data"))
app()
"""


def test_help_shows_no_python_types():
    app = typer.Typer(rich_markup_mode=None)
    app.command(cls=Command)(label)
    shown = CliRunner().invoke(app, ["--help"], terminal_width=200).stdout
    assert "[OPTIONS] IN OUT\n" in shown
    assert "  OUT  The file to write. Its name gives its format.\n" in shown
    assert "Cores to use on each machine. [default: all]\n" in shown


def test_a_closed_pipe_is_quiet_when_output_is_buffered():
    reader, writer = os.pipe()
    os.close(reader)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-c", PRINTS]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=buffered, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
