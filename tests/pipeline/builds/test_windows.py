"""What Python's manual says of Windows, imitated here: no fcntl, and no syncing of folders or of read-only files."""

import errno
import fcntl
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from c4book.builds import lock
from c4book.builds.errors import BuildRunningError
from c4book.builds.folder import Folder
from c4book.cluster import ClusterError, on_ray
from c4book.files import atomic_output


@pytest.fixture
def windows(monkeypatch):
    def fsync(descriptor):
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:  # as every folder is
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))

    def locking(descriptor, mode, count):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PermissionError from None

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setitem(sys.modules, "fcntl", None)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))


def test_status_needs_neither_fcntl_nor_ray_to_be_imported():
    code = "import sys; sys.modules.update(fcntl=None, ray=None); import c4book.builds.status, c4book.builds.compaction"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_file_is_written(windows, tmp_path):
    with atomic_output(tmp_path / "out") as temporary:
        temporary.write_text("whole")
    assert (tmp_path / "out").read_text() == "whole"


def test_a_folder_is_locked(windows, tmp_path):
    folder = Folder(tmp_path)
    with lock.writing_to(folder):
        assert lock.is_held(folder)
        with pytest.raises(BuildRunningError), lock.writing_to(folder):
            pass
    assert not lock.is_held(folder)


def test_ray_is_refused_by_name(windows):
    with pytest.raises(ClusterError, match="need Linux or macOS"), on_ray() as workers:
        workers.connect()
