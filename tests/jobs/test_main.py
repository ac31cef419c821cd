"""What all commands have in common."""

import importlib.metadata
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from c4jobs.main import app

COMMANDS = typer.main.get_command(app).commands
FIXTURE = shlex.quote(str(Path(__file__).parents[1] / "fixtures" / "format-1"))
C4BOOK = str(Path(sys.executable).with_name("c4book"))


def test_version(c4book):
    assert c4book("--version").stdout == f"c4book {importlib.metadata.version('c4book')}\n"


def test_help_loads_nothing_slow(c4book):
    imports = c4book("build", "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "c4jobs.commands.serve" in loaded
    assert not loaded & {"numba", "ray", "pyarrow", "duckdb", "fastapi"}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example_that_the_command_accepts(name):
    example = CliRunner().invoke(app, [name, "--help"], terminal_width=300).stdout.partition("Example: ")[2]
    words = shlex.split(example.splitlines()[0].rpartition(f"c4book {name}")[2])
    assert f"c4book {name}" in example
    COMMANDS[name].make_context(name, words)


def test_a_flag_has_one_type_everywhere():
    kinds = {}
    for command in COMMANDS.values():
        for option in command.params:
            for flag in (flag for flag in option.opts if flag.startswith("-")):
                assert kinds.setdefault(flag, (option.is_flag, option.metavar)) == (option.is_flag, option.metavar)


def test_the_manual_names_every_command():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()
    assert [name for name in COMMANDS if f"[`{name}" not in manual] == []


def test_the_shell_can_complete_commands():
    asking = {"_C4BOOK_COMPLETE": "complete_bash", "COMP_WORDS": "c4book s", "COMP_CWORD": "1"}
    done = subprocess.run([C4BOOK], env=os.environ | asking, capture_output=True, text=True, timeout=60)
    assert done.stdout.split() == ["solve", "sample", "serve", "status"]


@pytest.mark.parametrize("command", ["solve 1212121", "pipe --no-book", "export csv --help", f"status {FIXTURE}"])
def test_a_closed_pipe_is_quiet(command, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([C4BOOK, *shlex.split(command)], input=b"121212\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
