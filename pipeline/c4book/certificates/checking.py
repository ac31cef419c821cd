"""Checks a certificate with our own copy of the checker. The folder's copy could be anything, so it is never run."""

import subprocess
import sys
from pathlib import Path

from c4book.certificates.folder import CHECKER, strategy_files
from c4book.checks.report import CheckReport, Finding
from c4book.progress import Progress
from c4solver.machine import available_cpus


def check_certificate(folder: Path, cpus: int | None, progress: Progress) -> CheckReport:
    report, files = CheckReport(str(folder)), strategy_files(folder)
    if not files:
        report.add("strategy", ["there is no .txt file to check"], "")
    progress("play out", 0, len(files))
    for done, file in enumerate(files, 1):
        report.findings.append(_check(file, cpus or available_cpus()))
        progress("play out", done, len(files))
    report.not_covered.append("How soon a win comes: a strategy proves the outcome alone.")
    theirs = folder / CHECKER.name
    if theirs.is_file() and theirs.read_bytes() != CHECKER.read_bytes():
        report.not_covered.append(f"{theirs}, which is not the checker that ships. Read it before you run it.")
    return report


def _check(file: Path, cpus: int) -> Finding:
    # Isolated, Python imports nothing from the working folder, which may be the certificate's.
    command = [sys.executable, "-I", "-X", "utf8", str(CHECKER), f"--cpus={cpus}", str(file.absolute())]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    verdict = done.stdout.strip().partition(" ")[2]
    return Finding(
        "strategy", done.returncode == 0, verdict or f"{file.name}: the checker was ended before its verdict"
    )
