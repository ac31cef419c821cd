"""`sample`, as people run it."""

from ray_cluster import local_cluster


def test_sample_says_what_it_wrote_and_what_it_could_not_find(c4book, tmp_path):
    done = c4book("sample", 99, "out.csv", "--plies", "0-2", "--seed", 7, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    shortfall, *summary = done.stderr.splitlines()[-3:]
    assert shortfall.startswith("Found only 30 of the 99 positions")
    assert summary == [
        "Wrote 30 positions to out.csv: 17 won, 7 drawn and 6 lost for the side to move.",
        "Plies: 0-2. Seed: 7.",
    ]
    again = c4book("sample", 5, "out.csv", cwd=tmp_path)
    assert (again.returncode, again.stderr) == (2, "error: out.csv exists: add --force to replace it\n")


def test_sample_on_a_cluster_writes_the_same_file(c4book, tmp_path):
    flags = ("--plies", "24-25", "--balanced", "--seed", 1, "--memory", "16MB")
    assert c4book("sample", 12, "here.parquet", *flags, cwd=tmp_path).returncode == 0
    with local_cluster() as cluster:
        cluster.add_node()
        done = c4book(
            "sample", 12, "there.parquet", *flags, "--address", cluster.address, cwd=tmp_path, env=cluster.env
        )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "there.parquet").read_bytes() == (tmp_path / "here.parquet").read_bytes()
