"""`c4book prove`, and the commands that take its folder."""

import json
import re

import numpy as np
import pytest

from c4book import Analyst
from c4book.builds.errors import OtherBuildError
from c4solver import Position, Solver, Stop
from c4solver.backing_up import ABSENT
from c4solver.bitboard import mirror
from serving import serving
from toy_builds import TOY, build_here
from toy_proofs import TOY_PROOF, prove_in_parts, prove_partly

MOVES = TOY_PROOF["position"]


def test_the_empty_board_is_the_default_and_is_set_beside_the_published_result(c4book, tmp_path):
    text = c4book("prove", "--board", "5x4", cwd=tmp_path, input="4453").stdout
    assert text.startswith("The outcome of the empty 5x4 board, with Red to move, is proven.\n")
    assert re.search(r"Result: +Red draws\nMove: +column \d\n", text)
    assert "Red draws, by Tromp and Steininger. This agrees" in text
    proof = json.loads(c4book("prove", "--board", "5x4", "--json", cwd=tmp_path).stdout)
    assert (proof["outcome"], proof["score"], proof["runs"], proof["folder"]) == ("draw", 0, 2, "outputs/proof-5x4")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["1212121"], "the game is over"),
        (["4444444"], "column 4 is full"),
        (["--board", "99x99"], "99x99"),
        (["--memory", "1"], "too small"),
        (["--out", "ftp://somewhere"], "neither a folder"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_folder(arguments, cause, c4book, tmp_path):
    result = c4book("prove", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def proof(tmp_path_factory):
    return prove_in_parts(tmp_path_factory.mktemp("proof"))


def test_status_shows_what_is_settled_and_the_line_at_work(proof, c4book, tmp_path):
    prove_partly(tmp_path, proof.nodes // 2)
    text = c4book("status", tmp_path).stdout
    assert "is not proven yet. Run the same `c4book prove` to resume" in text
    assert re.search(r"Settled: +roughly \d+\.\d% of whether Red wins\nAt work: +\d \(\d/\d\) \d", text)
    assert f"Result:    Red wins\nMove:      column {proof.column}\n" in c4book("status", proof.folder).stdout


@pytest.mark.parametrize("flag", ["--build", "--book"])
def test_query_has_a_row_for_each_part(proof, c4book, flag):
    sql = f"select count(*), sum(nodes), max(outcome) filter (key = key('{MOVES}')) from parts"
    rows = c4book("query", sql, flag, proof.folder, "--format", "csv").stdout.splitlines()
    assert rows[1] == f"{proof.parts},{proof.nodes},win"


def test_a_build_does_not_move_into_the_folder(proof):
    with pytest.raises(OtherBuildError, match="holds a proof of one position"):
        build_here(proof.folder, **TOY)


def test_the_folder_answers_as_a_book_without_a_search(proof):
    analyst, idle = Analyst(proof.folder, solver := Solver("1MB")), Stop(0)
    root, after = proof.position, proof.position.play(proof.column)
    assert Analyst(None).value(root, exact=False, stop=idle).outcome is None
    assert analyst.value(root, exact=False).outcome == analyst.value(root.mirror(), exact=False).outcome == "win"
    assert analyst.lookup(root).best(exact=False) == [proof.column]
    keys = np.array([root.key, after.key, mirror(root.geometry, after.key), Position().key])
    assert analyst.book.lookup(keys).tolist() == [1, -1, -1, ABSENT]
    assert solver.nodes == 0


def test_solve_and_serve_take_the_folder_and_its_board(c4book, tmp_path):
    prove_in_parts(tmp_path, position="", board="5x4")
    analysis = json.loads(c4book("solve", "--book", tmp_path, "--time", 0, "--json").stdout)
    assert (analysis["size"], analysis["score"]) == ("5x4", 0)
    with serving("--book", tmp_path) as service:
        assert service.get("/api/book").json()["proof"]
        assert service.get("/api/analysis?pos=&time=0").json()["score"] == 0
