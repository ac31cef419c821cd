"""Builds and books that a release wrote must open, whole, in every later one. These files are never regenerated."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import c4book
from c4solver import Position
from toy_builds import build_here

FIXTURES = Path(__file__).parent / "fixtures"
SETTINGS = {
    "format-1": {"root": "55466554422442623", "depth": 20, "exact": True},
    # A book of format 2, as its root is long, and keys of nine bytes.
    "format-2": {
        "board": "10x6",
        "root": "fccfdgjfiajjfbahcaibjadhjigegjecfddicdigbeiggdee",
        "depth": 51,
        "exact": True,
    },
}


@pytest.fixture(params=SETTINGS)
def old_build(request, tmp_path):
    return shutil.copytree(FIXTURES / request.param, tmp_path / request.param)


@pytest.mark.parametrize(("name", "version", "positions"), [("format-1", 1, 259), ("format-2", 2, 141)])
def test_a_stored_book_opens_whole(name, version, positions, solver):
    book = c4book.Book(FIXTURES / name / "book.c4b")
    assert (book.header.version, book.root, len(book)) == (version, SETTINGS[name]["root"], positions)
    assert book.columns(book.root) == solver.columns(book.header.position)
    for ply in book.plies:
        for keys, values in book.batches(ply):
            assert values.tolist() == [solver.score(Position.from_key(key, book.geometry)) for key in keys.tolist()]


def test_a_stored_build_passes_its_check_and_answers_queries(old_build):
    assert c4book.check(old_build, sample=20).passed
    with c4book.connect(old_build) as database:
        assert database.execute("select count(*) from positions").fetchone() == (
            len(c4book.Book(old_build / "book.c4b")),
        )


@pytest.mark.parametrize("also_lost", ["book.c4b", "manifest.json"])
def test_a_stored_build_resumes_to_the_same_rows_and_book(old_build, also_lost):
    stored, files = FIXTURES / old_build.name, sorted(old_build.glob("positions/*/*.parquet"))
    for file in (old_build / also_lost, *files[::2]):
        file.unlink()
    build_here(old_build, **SETTINGS[old_build.name])
    assert (old_build / "book.c4b").read_bytes() == (stored / "book.c4b").read_bytes()
    assert all(file.read_bytes() == (stored / file.relative_to(old_build)).read_bytes() for file in files[1::2])
    made, expected = (pd.read_parquet(folder / "positions").drop(columns="nodes") for folder in (old_build, stored))
    assert made.equals(expected)
