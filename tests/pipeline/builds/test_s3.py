import time

import pytest

from c4book.builds import lock
from c4book.builds.compaction import compact
from c4book.builds.errors import BuildRunningError, NotABuildError, StorageError
from c4book.builds.folder import Folder
from c4book.builds.reader import Build, file_name
from c4book.builds.status import status
from c4solver import InputError
from held_build import wait_until
from s3_server import s3_server
from toy_builds import TOY, build_here, toy_book


@pytest.fixture(scope="module", autouse=True)
def s3():
    with s3_server():
        yield


@pytest.fixture(autouse=True)
def quick_leases(monkeypatch):
    monkeypatch.setattr(lock, "_SETTLE_SECONDS", 0.01)


def test_a_build_on_s3_is_made_repaired_and_compacted_like_a_local_one():
    location = "s3://books/toy/"
    assert build_here(location, **TOY).book == "s3://books/toy/book.c4b"
    build = Build(location)
    assert build.folder.read("book.c4b") == toy_book()

    damaged, missing = build.shards(18)[:2]
    build.folder.write(file_name(damaged), build.folder.read(file_name(damaged))[:-1])
    build.folder.delete(file_name(missing))
    assert (status(location).stage, status(location).running) == ("prove", False)
    build_here(location, **TOY)
    build.folder.delete("book.c4b")
    compact(location)
    assert build.folder.read("book.c4b") == toy_book()


def test_a_lease_is_renewed_for_as_long_as_it_is_held_and_then_freed(monkeypatch):
    monkeypatch.setattr(lock, "LEASE_SECONDS", 2)
    folder = Folder("s3://books/renewed")
    with lock.writing_to(folder):
        time.sleep(2.5)
        with pytest.raises(BuildRunningError, match="another build is running"):
            build_here(str(folder), **TOY)
    assert not lock.is_held(folder)


def test_a_holder_whose_lease_was_taken_over_stops_and_leaves_the_new_lease_alone(monkeypatch):
    monkeypatch.setattr(lock, "LEASE_SECONDS", 1)
    folder, claim = Folder("s3://books/taken"), f"other {time.time() + 600:.3f}".encode()

    def has_noticed():
        folder.write(lock.NAME, claim)
        try:
            return check()
        except BuildRunningError:
            return True

    with lock.writing_to(folder) as check:
        wait_until(has_noticed)
    assert folder.read(lock.NAME) == claim


def test_bad_locations_are_named():
    with pytest.raises(NotABuildError, match="s3://books/nothing holds no build"):
        status("s3://books/nothing")
    with pytest.raises(StorageError, match=r"s3://no-such-bucket/toy.*(?i:bucket)"):
        build_here("s3://no-such-bucket/toy", **TOY)
    for location in ("s3://", "gs://books/toy", ""):
        with pytest.raises(InputError, match="s3://bucket/prefix"):
            Folder(location)
