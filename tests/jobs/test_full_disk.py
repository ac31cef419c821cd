"""Commands that write a file name a full disk as the cause, and leave nothing on it."""

import subprocess
import sys

import pytest

import c4book
from toy_builds import TOY, build_here

# Mounts a tiny disk, runs the command, and lists what is left there.
ON_A_TINY_DISK = 'mount -t tmpfs -o size=8k tmpfs tiny && { "$@"; status=$?; ls -A tiny; exit $status; }'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    (folder / "tiny").mkdir()
    c4book.export_book("rall", folder / "theirs.bin", depth=5)
    c4book.export_book("csv", folder / "in.csv", depth=5)
    build_here(folder / "build", **TOY)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        *(f"export {name} tiny/out --depth 5" for name in ("rall", "csv", "jsonl", "parquet", "sqlite")),
        "export csv tiny/out.gz --depth 5",
        "import rall theirs.bin tiny/out.csv",
        "label in.csv tiny/out.csv",
        "label in.csv tiny/out.parquet",
        "query from/**/moves --build build --output tiny/out.csv",
    ],
)
def test_a_full_disk_is_named_with_its_remedy(unshared, folder, command):
    words = [*unshared("--mount"), "sh", "-c", ON_A_TINY_DISK, "sh", sys.executable, "-m", "c4jobs", *command.split()]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert (done.returncode != 0, done.stdout, "Traceback" in done.stderr) == (True, "", False)
    assert done.stderr.splitlines()[-1].startswith("error: cannot write tiny/out")
    assert "No space left on device. Free some space" in done.stderr.splitlines()[-1]
