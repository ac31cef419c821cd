"""`export`, `import`, `check` and `query`, as people run them."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from c4book.checks import second_search
from c4book.exports.formats import FORMATS
from c4jobs.main import app
from c4solver import Position
from toy_books import ROOT, book_of, proven, save
from toy_builds import build_here

DEPTH = len(ROOT) + 3


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return Path(build_here(tmp_path_factory.mktemp("commands") / "build", root=ROOT, depth=DEPTH, exact=True).folder)


@pytest.fixture
def forged(tmp_path):
    return save(book_of(proven(ROOT, DEPTH) | {Position.from_moves(ROOT).key: -12}, ROOT, DEPTH), tmp_path / "forged")


def start_query(build, sql, *flags):
    command = [sys.executable, "-m", "c4jobs", "query", sql, "--build", build, *flags]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_export_help_lists_each_format_with_its_needs(c4book):
    lines = [" ".join(line.split()) for line in c4book("export", "--help").stdout.splitlines()]
    assert all(f"{name} {form.about}; needs {form.needs}" in lines for name, form in FORMATS.items())


def test_export_replaces_a_file_only_with_force(c4book, build, tmp_path):
    out = tmp_path / "out.bin"
    out.write_text("mine")
    refused = c4book("export", "rall", out, "--book", build / "book.c4b")
    assert (refused.returncode, refused.stderr) == (2, f"error: {out} exists: add --force to replace it\n")
    assert out.read_text() == "mine"
    done = c4book("export", "rall", out, "--book", build / "book.c4b", "--force")
    assert f"Wrote {len(proven(ROOT, DEPTH))} records" in done.stderr


def test_import_exits_1_and_names_the_position_where_the_books_differ(c4book, build, forged, tmp_path):
    c4book("export", "rall", tmp_path / "theirs", "--book", forged)
    done = c4book("import", "rall", tmp_path / "theirs", tmp_path / "rows.csv", "--book", build / "book.c4b")
    assert done.returncode == 1
    assert "1 differ from our book" in done.stdout
    assert "loss (-12) there" in done.stdout


def test_check_says_what_it_covered_and_what_not(c4book, build):
    done = c4book("check", build, "--sample", 5, "--memory", "16MB")
    assert done.returncode == 0
    assert f"5 positions of ply {DEPTH} have the same value" in done.stdout
    assert "were not proved again" in done.stdout.partition("Not covered:")[2]


def test_check_exits_1_on_a_fault(c4book, forged):
    done = c4book("check", forged, "--sample", 0)
    assert done.returncode == 1
    assert "FAILED values" in done.stdout


def test_check_exits_3_if_it_could_confirm_no_searched_value(build, monkeypatch):
    monkeypatch.setattr(second_search, "SECONDS", 0)
    done = CliRunner().invoke(app, ["check", str(build), "--memory", "16MB"])
    assert done.exit_code == 3
    assert done.stdout.splitlines()[-1].startswith("Inconclusive: no searched value")


def test_query_prints_a_table_with_boards(c4book, build):
    done = c4book("query", "-", "--build", build, input="select 12 as n, board('4') as board, null as gap")
    assert done.stdout.splitlines() == [
        " n  board    gap",
        "--  -------  ----",
        "12  .......  NULL",
        *["    ......."] * 4,
        "    ...x...",
    ]


def test_query_prints_json(c4book, build):
    done = c4book("query", "select count(*) as n from positions", "--build", build, "--format", "json")
    assert (json.loads(done.stdout), done.stderr) == ([{"n": len(proven(ROOT, DEPTH))}], "")


def test_query_without_a_build_reads_the_shipped_book_and_says_so(c4book, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = c4book("query", "select count(*) as n from positions where ply = 4", "--format", "csv")
    assert done.stdout == "n\n568\n"
    assert done.stderr == "There is no build in outputs/, so this reads the book that ships.\n"


def test_query_reads_the_one_source_that_is_named(build, tmp_path, monkeypatch):
    shutil.copytree(build, tmp_path / "outputs" / "toy")
    monkeypatch.chdir(tmp_path)
    save(book_of(proven(ROOT + "1", DEPTH), ROOT + "1", DEPTH), tmp_path / "other.c4b")

    def first_row(*flags):
        return CliRunner().invoke(app, ["query", "select ply from positions limit 1", "--format", "csv", *flags])

    assert first_row("--book", "other.c4b").stdout == f"ply\n{len(ROOT) + 1}\n"
    assert first_row("--shipped").stdout == "ply\n0\n"
    assert "give only one" in str(first_row("--shipped", "--build", "outputs/toy").exception)


def test_a_sql_error_is_one_line(c4book, build):
    done = c4book("query", "select nothing from positions", "--build", build)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_query_is_quiet_when_its_reader_leaves(build):
    with start_query(build, "from range(1000000)", "--format", "csv") as process:
        assert process.stdout.readline() == "range\n"
        process.stdout.close()
        assert process.stderr.read() == ""


def test_ctrl_c_ends_a_query_and_leaves_no_file(build, tmp_path):
    with start_query(build, "select sum(hash(range)) from range(1000000000000)", "--output", tmp_path / "a.csv") as run:
        try:
            while run.poll() is None and not list(tmp_path.iterdir()):
                time.sleep(0.05)
            time.sleep(0.3)
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == 130
        finally:
            run.kill()
        assert "Traceback" not in run.stderr.read()
    assert not list(tmp_path.iterdir())
