"""Builds and books that a release wrote must open, whole, in every later one. These files are never regenerated."""

import shutil
from pathlib import Path

import pytest

import c4book
from c4solver import Position
from toy_builds import build_here

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
SETTINGS = {"root": "55466554422442623", "depth": 20, "exact": True}


@pytest.fixture
def old_build(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "build")


def test_a_format_1_book_opens_whole(solver):
    book = c4book.Book(FORMAT_1 / "book.c4b")
    assert [column.score for column in book.columns(SETTINGS["root"])] == [-4, 0, -4, -4, 0, -7, -12]
    assert len(book) == 259
    for ply in book.plies:
        for keys, values in book.batches(ply):
            assert values.tolist() == [solver.score(Position.from_key(key)) for key in keys.tolist()]


def test_a_format_1_build_passes_its_check_and_answers_queries(old_build):
    assert c4book.check(old_build, sample=20).passed
    with c4book.connect(old_build) as database:
        assert database.execute("select count(*) from positions").fetchone() == (
            len(c4book.Book(old_build / "book.c4b")),
        )


def test_a_format_1_build_resumes_to_the_same_book(old_build):
    (old_build / "book.c4b").unlink()
    lost, *kept = sorted(old_build.glob("positions/ply=20/*.parquet"))
    lost.unlink()
    build_here(old_build, **SETTINGS)
    assert (old_build / "book.c4b").read_bytes() == (FORMAT_1 / "book.c4b").read_bytes()
    assert kept
    assert all(file.read_bytes() == (FORMAT_1 / file.relative_to(old_build)).read_bytes() for file in kept)
