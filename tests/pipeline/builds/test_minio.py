"""Builds on a real S3 server."""

import logging
import threading

import pytest

from c4book.builds import lease, patience
from c4book.builds.folder import Folder
from s3_server import minio_server
from toy_builds import TOY, TOY_FLAGS, build_here, toy_book


@pytest.fixture(scope="module")
def minio(tmp_path_factory):
    with minio_server(tmp_path_factory.mktemp("minio")) as server:
        yield server


def test_a_build_proves_on_while_the_server_is_dead_for_longer_than_the_lease(minio, monkeypatch, caplog):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 3)
    monkeypatch.setattr(lease, "_SETTLE_SECONDS", 0.01)
    monkeypatch.setattr(patience, "_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr("c4book.builds.run._SAVE_SECONDS", 0)
    caplog.set_level(logging.INFO, "c4book")
    restart = threading.Timer(lease.LEASE_SECONDS, minio.start)

    def outage(stage, done, total):
        if (stage, done) == ("prove", 0):
            minio.kill()
        elif (stage, done) == ("prove", total) and not restart.ident:
            restart.start()  # So a build that stopped proving would never see the server again.

    build_here("s3://books/outage", **TOY, progress=outage)
    restart.join()
    assert Folder("s3://books/outage").read("book.c4b") == toy_book()
    assert "Trying again for up to 10 minutes" in caplog.text
    assert "S3 is back." in caplog.text


def test_a_large_file_arrives_whole(minio):
    folder, data = Folder("s3://books/large"), bytes(range(256)) * 45_000
    folder.write("book.c4b", data)
    assert (list(folder.files("")), folder.read("book.c4b") == data) == (["book.c4b"], True)


@pytest.mark.parametrize(
    ("location", "settings", "message"),
    [
        ("s3://books/a", {"AWS_ACCESS_KEY_ID": "nobody"}, "S3 does not know the access key: check AWS_ACCESS_KEY_ID"),
        ("s3://books/a", {"AWS_SECRET_ACCESS_KEY": "mistyped"}, "the secret key is wrong: check AWS_ACCESS_KEY_ID"),
        ("s3://books/a", {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}, "the keys are missing or have no"),
        ("s3://boks/a", {}, "cannot open s3://boks/a: there is no such bucket: create it"),
        ("s3://books//a", {}, 'has "//", "." or ".." in its path: write s3://bucket/prefix'),
    ],
)
def test_a_mistake_gets_one_line_with_the_cause_and_the_remedy(location, settings, message, minio, c4book, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    done = c4book("build", *TOY_FLAGS, "--out", location)
    assert done.returncode in (1, 2)
    assert done.stderr.count("\n") == 1
    assert message in done.stderr
