"""Fixtures for all tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from c4solver import Solver

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of published results, which lies beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the published results in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session")
def solver():
    return Solver("64MB")


@pytest.fixture(scope="session")
def c4book():
    """Runs the real command and returns the finished process, with its output as text."""

    def run(*arguments, timeout=600, **options):
        command = [sys.executable, "-m", "c4jobs", *map(str, arguments)]
        options.setdefault("input", "")
        return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)

    return run


@pytest.fixture(scope="session")
def unshared():
    """Gives the words to put before a command so that it runs in Linux namespaces of its own, such as "--net"."""

    def prefix(*namespaces):
        words = ["unshare", "--map-root-user", *namespaces]
        if not shutil.which("unshare") or subprocess.run([*words, "true"], capture_output=True).returncode:
            pytest.skip(f"needs `{' '.join(words)}`")
        return words

    return prefix


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI nothing may be missing, so a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("C4BOOK_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped, which CI does not allow: {report.longrepr[2]}"
    return report
