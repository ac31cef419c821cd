"""Builds and leases on moto, with failures injected. test_minio.py has a real server."""

import threading
import time
from types import SimpleNamespace

import pytest

from c4book.builds import lease, lock, patience
from c4book.builds.compaction import compact
from c4book.builds.errors import BuildRunningError, NotABuildError, StorageAwayError
from c4book.builds.folder import Folder
from c4book.builds.folder_writer import claiming
from c4book.builds.reader import Build, file_name
from c4book.builds.status import status
from c4solver import InputError
from held_build import wait_until
from s3_server import s3_server
from toy_builds import TOY, build_here, toy_book

LARGE = bytes(range(256)) * 45_000  # enough for an upload in parts
STRANGER = f"stranger {time.time() + 86400:.3f}".encode()


def nothing(request):
    return False


def everything(request):
    return True


@pytest.fixture(scope="module")
def server():
    server = SimpleNamespace(refuses=nothing)
    with s3_server(lambda request: server.refuses(request)):
        yield server


@pytest.fixture(autouse=True)
def quick(server, monkeypatch):
    server.refuses = nothing
    monkeypatch.setattr(lease, "LEASE_SECONDS", 3)
    monkeypatch.setattr(lease, "_SETTLE_SECONDS", 0.01)
    monkeypatch.setattr(patience, "_PAUSE_SECONDS", 0.05)


def test_a_build_on_s3_is_made_repaired_and_compacted_like_a_local_one():
    location = "s3://books/toy/"
    assert build_here(location, **TOY).book == "s3://books/toy/book.c4b"
    build = Build(location)
    assert build.folder.read("book.c4b") == toy_book()

    damaged, missing = build.shards(18)[:2]
    build.folder.write(file_name(damaged), build.folder.read(file_name(damaged))[:-1])
    build.folder.delete(file_name(missing))
    assert status(location).stage == "prove"
    build_here(location, **TOY)
    build.folder.delete("book.c4b")
    compact(location)
    assert build.folder.read("book.c4b") == toy_book()


@pytest.mark.parametrize(
    "step",
    [
        pytest.param(lambda request: "uploads" in request.args, id="start"),
        pytest.param(lambda request: request.args.get("partNumber") == "2", id="last part"),
        pytest.param(lambda request: request.method == "POST" and "uploadId" in request.args, id="end"),
        pytest.param(lambda request: "x-amz-copy-source" in request.headers, id="copy"),
    ],
)
def test_a_large_upload_that_fails_at_any_step_leaves_the_old_file_and_nothing_else(step, server):
    folder = Folder("s3://books/large")
    folder.write("book.c4b", b"old")
    server.refuses = step
    with pytest.raises(StorageAwayError, match=r"cannot write s3://books/large/book\.c4b"):
        folder.write("book.c4b", LARGE)
    assert (list(folder.files("")), folder.read("book.c4b")) == (["book.c4b"], b"old")


def test_a_large_upload_is_published_whole_unless_the_hold_was_lost_meanwhile():
    folder, checks = Folder("s3://books/whole"), iter([None, None, None])

    def check_hold():
        if next(checks, "lost"):
            raise BuildRunningError

    held = folder.held(check_hold, patience.Patience())
    held.write("book.c4b", LARGE)
    with pytest.raises(BuildRunningError):
        held.write("book.c4b", LARGE[1:])
    assert (list(folder.files("")), folder.read("book.c4b") == LARGE) == (["book.c4b"], True)


def test_a_build_that_gave_up_on_s3_says_how_to_resume_and_its_lease_does_not_bar_the_rerun(server, monkeypatch):
    def go_away(stage, done, total):
        if stage == "prove" and done > total / 2:
            server.refuses = lambda request: request.method == "DELETE" or "/positions/" in request.path

    with monkeypatch.context() as patch:
        patch.setattr(patience, "PATIENCE_MINUTES", 0.001)
        with pytest.raises(StorageAwayError, match=r"^gave up after .* cannot write .* run the same command to resume"):
            build_here("s3://books/away", **TOY, progress=go_away)
    server.refuses = nothing
    assert Folder("s3://books/away").read(lock.NAME)
    build_here("s3://books/away", **TOY)
    assert Folder("s3://books/away").read("book.c4b") == toy_book()


def test_ctrl_c_does_not_wait_for_s3(server):
    def interrupt(stage, done, total):
        if stage == "prove" and done:
            server.refuses = everything
            if done == total:
                raise KeyboardInterrupt

    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        build_here("s3://books/interrupted", **TOY, progress=interrupt)
    assert time.monotonic() - started < 60 * patience.PATIENCE_MINUTES


def test_nothing_is_written_after_an_outage_in_which_the_lease_passed_to_another(server):
    folder = Folder("s3://books/passed")

    def lose_the_lease(writer):
        server.refuses = lambda request: (request.method, request.path) != ("PUT", f"/books/passed/{lock.NAME}")
        writer.write("late", b"data")
        time.sleep(lease.LEASE_SECONDS)
        folder.write(lock.NAME, STRANGER)
        server.refuses = nothing

    with pytest.raises(BuildRunningError, match="another build has taken over"), claiming(folder) as writer:
        lose_the_lease(writer)
    assert (list(folder.files("")), folder.read(lock.NAME)) == ([lock.NAME], STRANGER)


def test_the_hold_is_checked_before_each_try_of_a_write(server):
    events = []

    def first_two_puts(request):
        events.append(request.method)
        return events.count("PUT") <= 2

    held = Folder("s3://books/tries").held(lambda: events.append("check"), patience.Patience())
    server.refuses = first_two_puts
    held.write("file", b"data")
    assert events == ["check", "PUT"] * 3


def test_a_lease_is_renewed_while_it_is_held_which_bars_others_and_is_then_freed(monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 600)
    monkeypatch.setattr(lease, "_RENEWALS_IN_A_LEASE", 3000)
    folder = Folder("s3://books/renewed")
    with lock.writing_to(folder):
        assert lock.is_held(folder)
        with pytest.raises(BuildRunningError, match="another build is running"):
            build_here(str(folder), **TOY)
    assert folder.read(lock.NAME) is None


def test_of_two_that_claim_at_once_the_later_stands(monkeypatch):
    folder, pause = Folder("s3://books/contested"), time.sleep

    def settle(seconds):
        if threading.current_thread() is threading.main_thread():
            folder.write(lock.NAME, STRANGER)
        pause(seconds)

    monkeypatch.setattr(time, "sleep", settle)
    with pytest.raises(BuildRunningError), lock.writing_to(folder):
        pass
    assert folder.read(lock.NAME) == STRANGER


def test_a_holder_whose_lease_was_taken_over_stops_and_leaves_the_new_lease_alone():
    folder = Folder("s3://books/taken")

    def has_noticed():
        folder.write(lock.NAME, STRANGER)
        try:
            return check()
        except BuildRunningError:
            return True
        except StorageAwayError:
            return False

    with lock.writing_to(folder) as check:
        wait_until(has_noticed)
    assert folder.read(lock.NAME) == STRANGER


def test_bad_locations_are_named():
    with pytest.raises(NotABuildError, match="s3://books/nothing holds no build"):
        status("s3://books/nothing")
    for location in ("s3://", "gs://books/toy", "", "s3://books//toy", "s3://books/../toy"):
        with pytest.raises(InputError, match="s3://bucket/prefix"):
            Folder(location)
