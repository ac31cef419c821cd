"""`label`, as people run it."""

from random_games import random_games
from ray_cluster import local_cluster

SEARCH = ("--no-book", "--memory", "16MB")


def test_label_begins_with_what_it_took_and_ends_with_what_it_assumed(c4book, tmp_path):
    empty = "0" * 35
    (tmp_path / "in.csv").write_text(f"id,Board\n1,{empty}0001000\n2,{empty}0001200\n")
    done = c4book("label", "in.csv", "out.csv", cwd=tmp_path)
    lines = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (0, "")
    assert lines[0].startswith('Reading column "Board" as ')
    assert lines[1:8] == ["In line 2, Yellow is to move (Red is x):", *["  . . . . . . ."] * 5, "  . . . x . . ."]
    assert lines[-1].startswith("In 1 row both colours have as many discs, so Red was taken to be on turn")
    assert "--force" in c4book("label", "in.csv", "out.csv", cwd=tmp_path).stderr


def test_label_reports_bad_rows_and_the_agents_record(c4book, tmp_path):
    (tmp_path / "in.csv").write_text("moves,action\n,4\n,3\n4453,3\n48,1\n")
    done = c4book("label", "in.csv", "out.csv", "--move-column", "action", cwd=tmp_path)
    assert done.returncode == 1
    assert 'The first is line 5: move 2 of "48"' in done.stderr.splitlines()[-1]
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert lines[2:7] == [
        "The move kept the result in 1 of the 2 rows where the choice mattered:",
        "rows agent random",
        "all 2 50.0% 14.3%",
        "won positions 2 50.0% 14.3%",
        "opening, 0-13 discs 2 50.0% 14.3%",
    ]
    assert "lost positions 1 100.0% 42.9%" in lines


def test_label_on_a_cluster_writes_the_same_file(c4book, tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(random_games(20, range(26, 36))))
    assert c4book("label", "in.txt", "here.csv", *SEARCH, cwd=tmp_path).returncode == 0
    with local_cluster() as cluster:
        cluster.add_node()
        done = c4book(
            "label", "in.txt", "there.csv", "--address", cluster.address, *SEARCH, cwd=tmp_path, env=cluster.env
        )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "there.csv").read_text() == (tmp_path / "here.csv").read_text()
