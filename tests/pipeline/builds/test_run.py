"""The stages and the folder, without Ray. Faults between processes are in tests/jobs/test_build*.py."""

import errno
import json
import shutil
import socket
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest

from c4book import Book
from c4book.builds.compaction import compact
from c4book.builds.errors import (
    DamagedBuildError,
    NotABuildError,
    OtherBuildError,
    StorageError,
    UnfinishedBuildError,
)
from c4book.builds.reader import Build
from c4solver import Outcome, Position
from toy_builds import TOY, build_here, toy_book

DEEPEST, ABOVE = "positions/ply=18/part-00003.parquet", "positions/ply=16/part-00000.parquet"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return Path(build_here(tmp_path_factory.mktemp("toy"), **TOY).folder)


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "build")


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def shard_times(folder):
    return {str(file.relative_to(folder)): file.stat().st_mtime_ns for file in folder.rglob("*.parquet")}


def truncate(file):
    file.write_bytes(file.read_bytes()[:-100])


def flip_a_bit(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 4] ^= 4
    file.write_bytes(data)


@pytest.mark.parametrize(
    "settings",
    [
        TOY,
        {**TOY, "exact": False},
        {"root": "444444333333555555", "depth": 18},
        {"root": "2252576253462244111563365343671351441", "depth": 42, "exact": True},
    ],
)
def test_every_row_and_the_book_have_the_value_that_a_search_of_that_position_finds(settings, solver, tmp_path):
    built = build_here(tmp_path, **settings)
    book, rows = Book(built.book), pd.read_parquet(tmp_path / "positions")
    assert len(rows) == rows.key.nunique() == len(book) == sum(map(sum, built.results.values())) > 0
    for row in rows.itertuples():
        position = Position.from_moves(row.moves)
        score = solver.score(position)
        assert row.moves.startswith(settings["root"])
        assert (row.key, row.ply, row.symmetric) == (position.key, position.ply, position == position.mirror())
        assert row.outcome == Outcome.of(score) == book.probe(position).outcome
        assert row.score == score == book.probe(position).score if settings.get("exact") else pd.isna(row.score)
    for ply, results in built.results.items():
        assert list(results) == [((rows.ply.astype(int) == ply) & (rows.outcome == name)).sum() for name in Outcome]


def test_duckdb_pandas_and_polars_read_the_files_as_they_are(original):
    files = f"{original}/positions"
    expected = duckdb.sql(f"select ply, key, moves, outcome, score from '{files}/*/*.parquet' order by key").fetchall()
    columns = ["ply", "key", "moves", "outcome", "score"]
    assert len(expected) == 670
    assert pl.read_parquet(files).sort("key").select(columns).rows() == expected
    assert list(pd.read_parquet(files).sort_values("key")[columns].itertuples(index=False)) == expected


def test_the_manifest_records_each_run_and_nothing_about_the_machine(folder):
    build_here(folder, **TOY)
    text = (folder / "manifest.json").read_text()
    first, second = json.loads(text)["runs"]
    assert list(first["stage_seconds"]) == ["start", "enumerate", "prove", "back up", "compact"]
    assert first["search_nodes"] == pd.read_parquet(folder / "positions").nodes.sum() > 0
    assert (list(second["stage_seconds"]), second["search_nodes"], second["finished"]) == (["compact"], 0, True)
    assert "/" not in text
    assert f'"{socket.gethostname()}' not in text


@pytest.mark.parametrize("name", [DEEPEST, ABOVE])
@pytest.mark.parametrize("harm", [truncate, flip_a_bit, Path.unlink])
def test_a_harmed_shard_is_refused_by_compact_and_it_alone_is_made_again_by_build(folder, name, harm):
    before = shard_times(folder)
    harm(folder / name)
    (folder / "book.c4b").unlink()
    with pytest.raises((DamagedBuildError, UnfinishedBuildError)):
        compact(folder)
    assert not (folder / "book.c4b").exists()
    build_here(folder, **TOY)
    assert {name for name, time in shard_times(folder).items() if time != before[name]} == {name}
    assert (folder / "book.c4b").read_bytes() == toy_book()


@pytest.mark.parametrize("harm", [truncate, flip_a_bit, Path.unlink])
def test_compact_restores_a_harmed_book(folder, harm):
    harm(folder / "book.c4b")
    compact(folder)
    assert (folder / "book.c4b").read_bytes() == toy_book()


def test_a_damaged_manifest_is_refused_and_deleting_it_loses_no_proof(folder):
    before, manifest = shard_times(folder), folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"positions": 500', '"positions": 501'))
    with pytest.raises(DamagedBuildError, match="Delete it"):
        build_here(folder, **TOY)
    manifest.unlink()
    with pytest.raises(OtherBuildError):
        build_here(folder, **{**TOY, "exact": False})
    build_here(folder, **TOY)
    assert shard_times(folder) == before
    assert (folder / "book.c4b").read_bytes() == toy_book()


def test_a_newer_format_is_refused(folder):
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format_version": 1', '"format_version": 2'))
    with pytest.raises(NotABuildError, match="has format 2"):
        Build(folder)


@pytest.mark.parametrize("victim", ["manifest.json", "ply=18/.part-00003", "ply=16", "book.c4b"])
def test_a_full_disk_ends_the_build_with_that_cause_and_leaves_only_whole_files(victim, tmp_path, monkeypatch):
    write, full = Path.write_bytes, []

    def write_until_full(path, data):
        if full or victim in str(path.relative_to(tmp_path)):
            full.append(write(path, data[: len(data) // 2]))
            raise OSError(errno.ENOSPC, "")
        return write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_until_full)
        with pytest.raises(StorageError, match=r"cannot write .*: No space left on device"):
            build_here(tmp_path, **TOY)
    assert not list(tmp_path.rglob("*.tmp"))
    if victim != "manifest.json":
        assert not Build(tmp_path).damaged(Build(tmp_path).written())
    build_here(tmp_path, **TOY)
    assert (tmp_path / "book.c4b").read_bytes() == toy_book()


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"depth": 17}, "depth 18, not 17"),
        ({"exact": False}, "mode exact, not wdl"),
        ({"root": "44444412555552"}, 'root "44444412555551", not "44444412555552"'),
    ],
)
def test_another_build_in_the_same_folder_is_refused_with_the_difference(folder, change, difference):
    before = contents(folder)
    with pytest.raises(OtherBuildError, match=difference):
        build_here(folder, **{**TOY, **change})
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["manifest.json", "book.c4b", DEEPEST])
def test_a_folder_with_a_strangers_file_under_one_of_our_names_is_refused_untouched(name, tmp_path):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(b"{}")
    with pytest.raises((OtherBuildError, NotABuildError)):
        build_here(tmp_path, **TOY)
    assert contents(tmp_path) == {name: b"{}"}


def test_another_book_put_into_the_folder_is_not_overwritten(folder, tmp_path):
    other = Path(build_here(tmp_path / "other", **{**TOY, "depth": 16}).book)
    shutil.copy(other, folder)
    with pytest.raises(OtherBuildError, match="not this build's book"):
        build_here(folder, **TOY)
    assert (folder / "book.c4b").read_bytes() == other.read_bytes()


def test_other_files_are_left_alone_and_only_our_own_leftovers_are_cleared(folder):
    theirs = ["notes.txt", ".notes.txt.0123abcd.tmp", "positions/ply=18/mine.parquet"]
    leftover = folder / "positions/ply=18/.part-00003.parquet.0123abcd.tmp"
    for file in (leftover, *(folder / name for name in theirs)):
        file.write_text("text")
    build_here(folder, **TOY)
    assert [(folder / name).read_text() for name in theirs] == ["text"] * len(theirs)
    assert not leftover.exists()


def test_the_default_folder_is_named_after_the_build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert build_here(None, **TOY).book == "outputs/root-44444412555551-depth-18-exact/book.c4b"
