import errno
from pathlib import Path

import pytest

from c4book.files import DiskFullError, OutputError, atomic_output, refuse_own_input


def write(path, text, **options):
    with atomic_output(path, **options) as temporary:
        temporary.write_text(text)


def test_a_file_appears_only_once_it_is_whole(tmp_path):
    out = tmp_path / "new" / "out"
    with atomic_output(out) as temporary:
        temporary.write_text("whole")
        assert not out.exists()
    assert [file.read_text() for file in out.parent.iterdir()] == ["whole"]


def test_only_force_replaces_a_file(tmp_path):
    write(tmp_path / "out", "old")
    with pytest.raises(OutputError, match="--force"):
        write(tmp_path / "out", "new")
    assert (tmp_path / "out").read_text() == "old"
    write(tmp_path / "out", "new", force=True)
    assert (tmp_path / "out").read_text() == "new"


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with pytest.raises(OutputError, match="exists"), atomic_output(tmp_path / "out"):
        (tmp_path / "out").write_text("theirs")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["theirs"]


def test_an_interruption_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    write(tmp_path / "out", "old")
    with pytest.raises(KeyboardInterrupt), atomic_output(tmp_path / "out", force=True):
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_places_that_cannot_hold_a_file_are_named(tmp_path):
    write(tmp_path / "file", "")
    with pytest.raises(OutputError, match="is a folder"):
        write(tmp_path, "", force=True)
    with pytest.raises(OutputError, match="not a folder"):
        write(tmp_path / "file" / "out", "")


def test_an_input_is_known_under_another_name(tmp_path):
    write(tmp_path / "in", "")
    (tmp_path / "link").symlink_to(tmp_path / "in")
    with pytest.raises(OutputError, match="also the input"):
        refuse_own_input(tmp_path / "link", tmp_path / "in")


def test_a_full_disk_is_named_with_the_remedy_and_keeps_the_old_file(tmp_path):
    write(tmp_path / "out", "old")
    message = rf"^cannot write {tmp_path}/out: No space left on device\. Free some space there, or write to another"
    with pytest.raises(DiskFullError, match=message) as caught, atomic_output(tmp_path / "out", force=True):
        Path("/dev/full").write_text("new")
    assert caught.value.errno == errno.ENOSPC
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
