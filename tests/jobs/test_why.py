"""The reason in `solve`: as text, as JSON and as a picture."""

import json
import re
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from c4jobs.main import app
from c4solver import Position, read_position

ODD_THREAT = "444441566662222426273333"
WIDE = "gajajchajiceijjidjeghdebacdcaddeiedfag"


def solve(*arguments):
    done = CliRunner().invoke(app, ["solve", *map(str, arguments), "--memory", "16MB"], catch_exceptions=False)
    return done.stdout


def test_the_plan_is_said_and_drawn_and_the_answer_still_reads_as_its_position():
    said, reason = solve(ODD_THREAT), json.loads(solve(ODD_THREAT, "--json"))["reason"]
    assert reason["words"] in " ".join(said.split())
    drawn = {
        (column, int(row)): symbol
        for row, symbols in re.findall(r"^  ([1-6]) ((?: \S){7})", said, re.MULTILINE)
        for column, symbol in enumerate(symbols.split(), 1)
    }
    cells = {symbol: sorted([*cell] for cell in drawn if drawn[cell] == symbol) for symbol in "!+-"}
    assert cells["!"] == reason["plan"]["winning"] == [[1, 5]]
    assert (sorted(cells["!"] + cells["+"]), cells["-"]) == (reason["plan"]["claimed"], reason["plan"]["keep_out"])
    assert read_position(said).position == Position.from_moves(ODD_THREAT)


def test_in_the_book_the_reason_waits_to_be_asked_for():
    assert json.loads(solve("4455", "--json"))["reason"] is None
    asked = json.loads(solve("4455", "--json", "--why"))
    assert (asked["reason"]["kind"], asked["searched"]) == ("forcing", False)


@pytest.mark.parametrize(("moves", "board"), [(ODD_THREAT, "7x6"), ("1212121", "7x6"), (WIDE + "bbbb", "10x6")])
def test_a_picture_has_the_discs_the_scores_and_the_reason(tmp_path, moves, board):
    analysis = json.loads(solve(moves, "--board", board, "--json", "--svg", tmp_path / "board.svg"))
    picture = ElementTree.parse(tmp_path / "board.svg")
    texts = [element.text for element in picture.iterfind(".//{*}text")]
    discs = [own for own in picture.iterfind(".//{*}circle") if own.get("fill") != "#ffffff" and len(own.attrib) == 4]
    assert len(discs) == len(moves)
    labels = [column["label"] for column in analysis["columns"] if column]
    assert " ".join(labels) in " ".join(texts)
    assert (analysis["reason"] or analysis)["words"] in " ".join(texts)
    assert moves != ODD_THREAT or texts.count("!") == 1


def test_a_picture_replaces_a_file_only_by_force(tmp_path):
    (file := tmp_path / "board.svg").write_text("mine")
    assert "--force" in str(CliRunner().invoke(app, ["solve", "4455", "--svg", str(file)]).exception)
    assert file.read_text() == "mine"
    solve("4455", "--svg", file, "--force")
    assert file.read_text().startswith("<svg")
