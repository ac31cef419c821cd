"""Runs every check that applies to a build, a book or a proof."""

import os
from pathlib import Path

from c4book.book import Book, DamagedBookError
from c4book.builds.errors import DamagedBuildError
from c4book.certificates.checking import check_certificate
from c4book.certificates.folder import is_certificate
from c4book.checks.published import check_published
from c4book.checks.report import CheckReport
from c4book.checks.sample import check_sample
from c4book.checks.second_search import SecondSearch
from c4book.checks.tree import check_tree
from c4book.progress import Progress, no_progress
from c4solver import InputError


def check(
    target: str | os.PathLike[str] | None = None,
    *,
    sample: int | None = None,
    seed: int | None = None,
    cpus: int | None = None,
    memory: int | str | None = None,
    progress: Progress = no_progress,
) -> CheckReport:
    """Checks a build or a proof, in a folder or at s3://bucket/prefix, or a book: by default the one that ships.

    `sample` positions of the deepest ply are proved again; by default, as many as ten seconds allow.
    A certificate's folder is checked too: its strategies are played out.
    """
    if sample is not None and sample < 0:
        raise InputError(f"a sample cannot have {sample} positions")
    if target is not None and is_certificate(Path(target)):
        return check_certificate(Path(target), cpus, progress)
    report = CheckReport("The book that ships" if target is None else os.fspath(target))
    search = SecondSearch(sample, seed, cpus, memory, progress)
    try:
        if target is not None and _is_folder(target):
            from c4book.checks.stored_proof import check_proof
            from c4book.proving.reader import Proof, holds_proof

            if holds_proof(target):
                check_proof(Proof(target, skip_damaged=True), report, search, progress)
                return report
        book = _open(target, report, progress)
    except (DamagedBookError, DamagedBuildError) as error:
        book = None
        report.add("checksums", [str(error)], "")
    if book is None:
        report.not_covered.append("The positions and their values, until all files are there and sound.")
        return report
    with book:
        solver = search.solver(book.geometry)  # first, as it refuses a table that does not fit
        compared = check_published(book, check_tree(book, report, progress), report)
        sampled = check_sample(book, report, search, solver)
    report.inconclusive = report.passed and not (compared or sampled)
    return report


def _is_folder(target: str | os.PathLike[str]) -> bool:
    return "://" in os.fspath(target) or Path(target).is_dir()


def _open(target: str | os.PathLike[str] | None, report: CheckReport, progress: Progress) -> Book | None:
    if target is not None and _is_folder(target):
        from c4book.builds.reader import Build
        from c4book.checks.files import check_files

        return check_files(Build(target), report, progress)
    if target is not None and not Path(target).exists():
        raise InputError(f"there is no build or book at {target}")
    book = Book(target)
    report.add("checksums", [], "the book is sound")
    return book
