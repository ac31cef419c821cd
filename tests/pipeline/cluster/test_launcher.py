"""A Ray of our own. What befalls it in the middle of a build is in tests/jobs/test_build.py."""

import json
import os
import subprocess
import sys

import pytest

from c4book.cluster import ClusterError, on_ray
from ray_cluster import TESTS
from toy_builds import toy_book


def test_ray_addresses_no_other_host_and_leaves_its_caller_as_it_was_even_with_a_long_tmpdir(unshared, tmp_path):
    temporary = tmp_path / ("long" * 40)
    temporary.mkdir()
    command = [*unshared("--net"), sys.executable, f"{TESTS}/build_in_isolation.py", tmp_path / "out"]
    env = {**os.environ, "TMPDIR": str(temporary), "RAY_TMPDIR": ""}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stderr) == (0, "")
    seen = json.loads(done.stdout)
    assert set() < set(seen.pop("hosts")) <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert seen == {
        "counted the probe": True,
        "stray attempts": 0,
        "changed variables": ["SET_MEANWHILE"],
        "imported Ray": False,
    }
    assert (tmp_path / "out/book.c4b").read_bytes() == toy_book()
    assert not list(temporary.iterdir())


def test_a_full_disk_under_rays_folder_is_named_with_the_remedy(unshared, tmp_path):
    script = 'mount -t tmpfs -o size=64k tmpfs "$RAY_TMPDIR" && exec "$@"'
    command = [*unshared("--mount"), "sh", "-c", script, "sh", sys.executable, "-m", "c4jobs", "plan", "--depth", "2"]
    done = subprocess.run(command, env={**os.environ, "RAY_TMPDIR": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1] == (
        f"error: cannot start Ray: its folder {tmp_path} is full (64 KB left). "
        "Free some space there, or set RAY_TMPDIR to a folder on another disk"
    )


def test_a_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RAY_TMPDIR", str(tmp_path / "file/ray"))
    with pytest.raises(ClusterError, match=r"Not a directory\. Set RAY_TMPDIR"), on_ray() as workers:
        workers.connect()
