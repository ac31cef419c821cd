import json

from typer.testing import CliRunner

from c4book import first_moves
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


def test_the_certificate_follows_what_was_proven(monkeypatch, tmp_path):
    """The whole of it takes minutes, and is `benchmarks/certificates.py`'s to make. Here each claim starts late."""
    claims_about = first_moves.claims_about
    monkeypatch.setattr(Solver, "outcome", lambda solver, position: Outcome.WIN)
    monkeypatch.setattr(first_moves, "claims_about", lambda moves: [claims_about(moves)[-1]._replace(start="73344")])
    done = CliRunner().invoke(app, ["verify", "--certificate", str(tmp_path / "1988"), "--json"])
    claim = {"claim": "After 73344, Yellow wins", "file": "after-73344-yellow-wins.txt", "lines": 1}
    assert json.loads(done.stdout)["certificate"] == [claim]
    assert (
        "After 73344: Yellow wins".lower() in CliRunner().invoke(app, ["check", str(tmp_path / "1988")]).stdout.lower()
    )


def test_a_taken_folder_is_refused_before_any_search(monkeypatch, tmp_path):
    monkeypatch.delattr(Solver, "outcome")
    (tmp_path / "notes.txt").touch()
    assert "holds notes.txt" in str(CliRunner().invoke(app, ["verify", "--certificate", str(tmp_path)]).exception)
