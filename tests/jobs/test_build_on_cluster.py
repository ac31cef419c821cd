"""`build --address`, and what can befall it."""

import re

import pytest

from c4book.builds import lock
from c4book.builds.folder import Folder
from c4book.builds.reader import Build
from c4book.builds.status import status
from held_build import held_build
from ray_cluster import local_cluster
from s3_server import s3_server
from toy_builds import TOY, TOY_FLAGS, build_here, toy_book


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as cluster:
        cluster.add_node()
        yield cluster


@pytest.fixture
def flags(cluster):
    return [*TOY_FLAGS, "--address", cluster.address]


@pytest.mark.parametrize("stage", ["enumerate", "prove", "back up", "compact"])
def test_a_driver_killed_in_any_stage_leaves_no_lock_and_a_rerun_gives_the_same_book(stage, flags, tmp_path):
    out = tmp_path / "out"
    with held_build(tmp_path / "gate", stage, *flags, "--out", out) as build:
        build.held()
        build.process.kill()
    assert (status(out).stage, status(out).running) == (stage, False)
    build_here(out, **TOY)
    assert (out / "book.c4b").read_bytes() == toy_book()


def test_on_s3_the_rerun_of_a_killed_driver_waits_for_its_lease_to_expire(flags, c4book, tmp_path, monkeypatch):
    out = "s3://books/killed"
    monkeypatch.setenv("TEST_LEASE_SECONDS", "6")
    with s3_server():
        with held_build(tmp_path / "gate", "prove", *flags, "--out", out) as build:
            build.held()
            build.process.kill()
        assert Folder(out).read(lock.NAME)
        assert c4book("build", *flags, "--out", out).returncode == 0
        assert Folder(out).read("book.c4b") == toy_book()


@pytest.mark.parametrize("token", [{"RAY_AUTH_TOKEN": "wrong"}, {}])
def test_a_wrong_or_missing_token_is_named_in_one_line(token, cluster, flags, c4book, tmp_path):
    env = {name: value for name, value in cluster.env.items() if name != "RAY_AUTH_TOKEN"}
    result = c4book("build", *flags, cwd=tmp_path, env={**env, "HOME": str(tmp_path), **token})
    assert result.returncode == 1
    assert result.stderr == f"error: wrong or missing token for the cluster at {cluster.address}: set RAY_AUTH_TOKEN\n"
    assert not (tmp_path / "outputs").exists()


def test_plan_runs_as_a_submitted_job_would_and_writes_nothing(cluster, c4book, tmp_path):
    env = {**cluster.env, "RAY_ADDRESS": cluster.address}
    result = c4book("plan", *TOY_FLAGS, "--address", "auto", cwd=tmp_path, env=env)
    assert re.search(r"^ 18 +500 +505$", result.stdout, re.MULTILINE)
    assert re.search(r"about \d\.\d+ core-hours", result.stdout)
    assert not list(tmp_path.iterdir())


def test_three_nodes_with_one_killed_and_one_added_give_the_single_machine_book(cluster, flags, tmp_path):
    out, (doomed, _) = tmp_path / "out", (cluster.add_node(), cluster.add_node())
    with held_build(tmp_path / "gate", "prove", *flags, "--out", out) as build:
        build.held(3)
        cluster.kill_node(doomed)
        cluster.add_node()
        build.held(4)
        assert build.says(f"Lost the worker on node 127.0.0.1 ({doomed.node_id[:8]})")
        code, errors = build.finish()
    assert code == 0, errors
    assert Build(out).manifest.runs[0].machines in (3, 4)  # The new node may be at work before the loss is noticed.
    assert (out / "book.c4b").read_bytes() == toy_book()


def test_a_dead_head_ends_the_build_with_how_to_resume(cluster, flags, tmp_path):
    """The last test of this cluster. Had Ray's own limit of a minute ended the build, the message would be another."""
    out = tmp_path / "out"
    with held_build(tmp_path / "gate", "prove", *flags, "--out", out) as build:
        build.held()
        cluster.kill_head()
        code, errors = build.ended()
    assert code == 1
    assert errors.splitlines()[-1] == (
        "error: Ray's head has died or is cut off: no answer for 20 s. "
        "What is stored is kept: once that is mended, run the same command to resume"
    )
    assert all(re.match("enumerate|prove|error|Node", line) for line in errors.splitlines())
    build_here(out, **TOY)
    assert (out / "book.c4b").read_bytes() == toy_book()
