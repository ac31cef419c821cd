import json

from typer.testing import CliRunner

from c4jobs.main import app
from c4solver import Outcome, Solver


def test_the_first_moves_are_proven_as_in_1988(c4book):
    done = c4book("verify", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["agrees"]) == (0, True)
    assert [column["outcome"] for column in report["columns"]] == ["loss"] * 2 + ["draw", "win", "draw"] + ["loss"] * 2
    assert report["nodes"] == sum(column["nodes"] for column in report["columns"]) > 1_000_000


def test_a_wrong_search_is_a_mismatch(monkeypatch):
    monkeypatch.setattr(Solver, "outcome", lambda solver, position: Outcome.WIN)
    done = CliRunner().invoke(app, ["verify"])
    assert done.exit_code == 1
    assert "MISMATCH in column 3, 4, 5" in done.stdout
