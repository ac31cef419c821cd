import os
import time
from datetime import UTC, datetime

import pytest

from c4book.builds.manifest import Run
from c4book.builds.reader import Build, file_name
from c4book.builds.status import status
from toy_builds import TOY, build_here


def test_the_stage_is_the_first_with_a_file_missing(tmp_path):
    build_here(tmp_path, **TOY)
    assert (status(tmp_path).stage, status(tmp_path).running) == (None, False)
    for name, stage in [
        ("book.c4b", "compact"),
        ("positions/ply=15/part-00000.parquet", "back up"),
        ("positions/ply=18/part-00000.parquet", "prove"),
    ]:
        (tmp_path / name).unlink()
        assert status(tmp_path).stage == stage
    assert status(tmp_path).plies[15] == (0, 6)


def test_the_rate_is_that_of_the_last_run_that_proved_anything_and_leaves_out_pauses(tmp_path):
    build_here(tmp_path, **TOY)
    build, now = Build(tmp_path), time.time()
    shards = build.shards(18)
    starts = [now - 1000, now - 500, now - 5]
    build.manifest.runs = [Run(version="1", started=datetime.fromtimestamp(start, UTC)) for start in starts]
    build.folder.write("manifest.json", build.manifest.encode())
    for number, shard in enumerate(shards[:10]):
        at = starts[0] + number + 1 if number < 5 else starts[1] + 10 * number
        os.utime(tmp_path / file_name(shard), (at, at))
    for shard in shards[10:]:
        (tmp_path / file_name(shard)).unlink()
    found, rate = status(tmp_path), build.rows(shards[6:10]) / 40
    assert found.rate == pytest.approx(rate)
    assert found.seconds_left == pytest.approx(build.rows(shards[10:]) / rate)


def test_the_command_names_a_board_that_is_not_the_standard_one(c4book, tmp_path):
    build_here(tmp_path, depth=2, board="5x4")
    assert c4book("status", tmp_path).stdout.startswith("Depth 2 on 5x4, win/draw/loss: finished.")
