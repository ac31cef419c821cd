"""`c4book.prove`: its values, its cost, and its folder."""

import csv
import signal
import subprocess
import sys

import pytest

import c4book
import toy_proofs
from c4book.builds.errors import BuildRunningError, DamagedBuildError, OtherBuildError
from c4book.cluster import on_ray
from c4book.proving.driver import Driver
from c4book.proving.published import published
from c4book.proving.reader import Proof
from c4book.proving.summary import proof_status
from c4book.proving.tree import Tree
from c4solver import STANDARD, Bounds, GameOverError, Geometry, Outcome, Position, Solver
from c4solver.scores import winning_disc
from random_games import naive_columns, naive_score, random_games
from ray_cluster import local_cluster
from s3_server import s3_server
from toy_proofs import TOY_PROOF, prove_in_parts, prove_partly, small_parts

ROOT = Position.from_moves(TOY_PROOF["position"])


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return prove_in_parts(tmp_path_factory.mktemp("proof"))


def files_of(folder):
    return sorted((folder / "parts").glob("*.parquet"))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(("board", "plies"), [("5x4", range(7, 20)), ("8x7", range(47, 54))])
def test_every_part_and_the_move_agree_with_brute_force(board, plies, exact, tmp_path):
    for number, moves in enumerate(random_games(12, plies, seed=int(exact), board=board)):
        out = tmp_path / str(number)
        proof = prove_in_parts(out, 2, position=moves, board=board, exact=exact, cpus=3, memory="1MB")
        columns, score = naive_columns(proof.position), naive_score(proof.position)
        assert proof.outcome is Outcome.of(score)
        assert proof.score == score or not exact
        assert columns[proof.column - 1] >= proof.value.low if proof.column else score < 0 and not exact
        for row in Proof(out).table.to_pylist():
            assert row["low"] <= naive_score(Position.from_moves(row["moves"], board)) <= row["high"]


def test_an_empty_board_is_compared_with_the_published_result(tmp_path):
    proof = prove_in_parts(tmp_path, position="", board="5x4", cpus=2)
    assert proof.as_json()["published"] == {"outcome": "draw", "score": 0, "agrees": True}
    assert not proof.published.agrees_with(Bounds(1, 1))


def test_the_published_results_are_as_published(shared_data):
    with (shared_data / "boards" / "empty.csv").open() as file:
        for row in csv.DictReader(file):
            geometry = Geometry.of(row["board"])
            outcome, score = published(Position.empty(geometry))
            assert outcome == {"first": "win", "second": "loss", "draw": "draw"}[row["winner"]]
            if score:
                assert 2 * winning_disc(geometry, score, 0) - (score > 0) == int(row["last_move"])


def test_splitting_costs_few_nodes(tmp_path):
    solver, proof = Solver("64MB"), c4book.prove(out=tmp_path, cpus=1, memory="64MB")
    assert proof.outcome is solver.outcome(Position()) is Outcome.WIN
    assert proof.parts > 50
    assert proof.nodes < 1.3 * solver.nodes


def test_a_finished_proof_searches_nothing_again_and_can_go_on_to_the_score(tmp_path, solver):
    first = prove_in_parts(tmp_path, 5000)
    again = prove_in_parts(tmp_path, position="433443")
    assert (again.nodes, again.value, again.column, again.root) == (first.nodes, first.value, first.column, first.root)
    assert prove_in_parts(tmp_path, 5000, exact=True).score == solver.score(ROOT)


def test_a_proof_that_is_killed_three_times_goes_on_each_time(whole, tmp_path):
    stored = [0]
    for _ in range(3):
        killed = subprocess.run([sys.executable, toy_proofs.__file__, tmp_path, str(whole.nodes // 6)], check=False)
        assert killed.returncode == -signal.SIGKILL
        status = proof_status(tmp_path)
        assert (status.outcome, status.running) == (None, False)
        assert status.nodes > stored[-1]
        stored.append(status.nodes)
    proof = prove_in_parts(tmp_path)
    assert (proof.outcome, [run.finished for run in proof.runs]) == (whole.outcome, [False, False, False, True])
    assert proof.runs[-1].search_nodes == proof.nodes - stored[-1] < whole.nodes


def test_ctrl_c_keeps_every_search_that_had_ended(tmp_path):
    prove_partly(tmp_path, 3000)
    status = proof_status(tmp_path)
    assert status.nodes == status.runs[0].search_nodes >= 3000
    assert status.work.line


@pytest.mark.parametrize("harm", ["flip", "delete", "swap"])
def test_a_lost_file_is_proven_again(harm, whole, tmp_path, caplog):
    prove_partly(tmp_path, whole.nodes // 2)
    prove_in_parts(tmp_path)
    first, *_, last = files_of(tmp_path)
    data = first.read_bytes()
    first.unlink()
    if harm != "delete":
        first.write_bytes(last.read_bytes() if harm == "swap" else data[:50] + bytes([data[50] ^ 1]) + data[51:])
        with pytest.raises(DamagedBuildError, match=first.name):
            proof_status(tmp_path)
    assert prove_in_parts(tmp_path).outcome is whole.outcome
    assert ("is damaged" in caplog.text) == (harm != "delete")
    assert proof_status(tmp_path).outcome is whole.outcome


def test_a_lost_manifest_costs_no_search(tmp_path):
    nodes = prove_in_parts(tmp_path, 5000).nodes
    (tmp_path / "proof.json").unlink()
    with pytest.raises(OtherBuildError, match=r"has files in parts/ but no proof\.json"):
        prove_in_parts(tmp_path, position="444555")  # its mirror image
    proof = prove_in_parts(tmp_path)
    assert (proof.nodes, proof.runs[0].search_nodes) == (nodes, 0)


def test_a_folder_with_something_else_is_refused(whole, tmp_path):
    with pytest.raises(OtherBuildError, match='holds a proof of "444333" on the 7x6 board, not of the empty 5x4'):
        c4book.prove(board="5x4", out=whole.folder)
    (tmp_path / "manifest.json").write_text("{}")
    with pytest.raises(OtherBuildError, match="as a build does"):
        c4book.prove(out=tmp_path)
    with pytest.raises(GameOverError):
        c4book.prove("1212121", out=tmp_path / "over")
    assert [file.name for file in tmp_path.iterdir()] == ["manifest.json"]


def test_a_running_proof_shows_as_such_and_keeps_others_out(tmp_path):
    def intrude(*_):
        assert proof_status(tmp_path).running
        with pytest.raises(BuildRunningError):
            c4book.prove(**TOY_PROOF, out=tmp_path)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prove_in_parts(tmp_path, progress=intrude)


def test_a_proof_on_s3_resumes(whole):
    out = "s3://books/proof"
    with s3_server():
        prove_partly(out, 3000)
        assert proof_status(out).nodes >= 3000
        assert prove_in_parts(out, 5000).outcome is proof_status(out).outcome is whole.outcome


def test_three_nodes_of_which_one_dies_prove_the_same(whole):
    tree = Tree(STANDARD, TOY_PROOF["position"])
    with local_cluster() as cluster, small_parts():
        doomed, *_ = (cluster.add_node() for _ in range(3))
        with on_ray(cluster.address, memory="16MB") as workers:
            while workers.threads < 3:
                workers.wait([])
            for _ in Driver(tree, workers).decide(1):
                if doomed and tree.nodes > whole.nodes // 4:
                    doomed = cluster.kill_node(doomed)
    assert doomed is None
    assert tree.root.bounds.outcome is whole.outcome
