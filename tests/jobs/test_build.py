"""`build` with a Ray of its own, and the commands around it."""

import os
import re
import signal

import psutil
import pytest

from c4book.builds.status import status
from held_build import held_build, still_running, wait_until
from toy_builds import TOY, TOY_FLAGS, build_here, toy_book


def family(build):
    return psutil.Process(build.process.pid).children(recursive=True)


def test_a_build_bars_a_second_survives_a_killed_worker_and_leaves_no_process(c4book, tmp_path):
    out = tmp_path / "out"
    with held_build(tmp_path / "gate", "prove", *TOY_FLAGS, "--out", out) as build:
        (worker,) = build.held()
        processes = family(build)
        second = c4book("build", *TOY_FLAGS, "--out", out)
        assert (second.returncode, second.stderr) == (1, f"error: another build is running in {out}\n")
        assert 'running, in the stage "prove"' in c4book("status", out).stdout

        os.kill(worker, signal.SIGKILL)
        build.held(2)
        processes += family(build)
        code, errors = build.finish()
    assert code == 0
    assert "Lost the worker" in errors
    assert (out / "book.c4b").read_bytes() == toy_book()
    wait_until(lambda: not still_running(processes), seconds=40)


@pytest.mark.parametrize("way", [signal.SIGINT, signal.SIGKILL])
def test_ctrl_c_or_a_kill_leaves_no_process_and_the_same_command_resumes(way, c4book, tmp_path):
    out = tmp_path / "out"
    with held_build(tmp_path / "gate", "prove", *TOY_FLAGS, "--out", out) as build:
        build.held()
        wait_until(lambda: status(out).plies[18][0])
        processes = family(build)
        # A terminal sends Ctrl-C to the whole process group.
        (os.killpg if way == signal.SIGINT else os.kill)(build.process.pid, way)
        code, errors = build.ended()
    if way == signal.SIGINT:
        assert code == 130
        assert errors.rstrip().endswith("run the same command to resume.")
    assert "Traceback" not in errors
    wait_until(lambda: not still_running(processes), seconds=40)
    assert 'stopped in the stage "prove"' in c4book("status", out).stdout

    again = c4book("build", *TOY_FLAGS, "--out", out)
    assert again.returncode == 0
    assert re.search(r"^prove: [1-9]\d* of 500 positions$", again.stderr, re.MULTILINE)
    assert re.search(r"^ 18 +500 +443 +25 +32$", again.stdout, re.MULTILINE)
    assert f"{out}/book.c4b" in again.stdout
    assert (out / "book.c4b").read_bytes() == toy_book()


def test_a_killed_launcher_takes_ray_with_it_and_the_build_says_how_to_resume(tmp_path):
    with held_build(tmp_path / "gate", "prove", *TOY_FLAGS, "--out", tmp_path / "out") as build:
        build.held()
        processes = family(build)
        [launcher] = psutil.Process(build.process.pid).children()
        launcher.kill()
        code, errors = build.ended()
    assert code == 1
    assert re.fullmatch("error: lost the Ray on this machine: .* to resume", errors.splitlines()[-1])
    wait_until(lambda: not still_running(processes), seconds=40)


def test_compact_and_a_settings_file_find_the_same_build(c4book, tmp_path):
    build_here(tmp_path, **TOY)
    (tmp_path / "book.c4b").unlink()
    assert c4book("compact", tmp_path).returncode == 0
    assert (tmp_path / "book.c4b").read_bytes() == toy_book()
    (tmp_path / "toy.toml").write_text(f'root = "{TOY["root"]}"\ndepth = 16\nexact = true\nout = "{tmp_path}"')
    assert c4book("build", "--config", tmp_path / "toy.toml", "--depth", 18).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build", "--depth", 17], "the depth must be from 0 to 16, not 17"),
        (["build", "--memory", "lots"], '"lots" is not a size'),
        (["plan", "--config", "absent.toml"], "cannot read absent.toml"),
        (["status", "absent"], "absent holds no build"),
    ],
)
def test_bad_input_gets_one_line_and_makes_no_file(arguments, cause, c4book, tmp_path):
    result = c4book(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())
