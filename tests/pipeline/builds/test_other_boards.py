"""Builds on other boards than 7x6."""

from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest

from c4book import Book
from c4book.builds.errors import OtherBuildError
from c4solver import Position
from random_games import naive_columns, naive_score
from toy_books import games
from toy_builds import TOYS, build_here


@pytest.fixture(scope="module", params=TOYS)
def built(request, tmp_path_factory):
    return build_here(tmp_path_factory.mktemp("toy"), **TOYS[request.param])


def test_the_book_has_every_position_with_the_score_of_brute_force(built):
    book = Book(built.book)
    positions = games(book.root, book.depth, book.geometry)
    assert len(book) == len({position.key for position in positions}) > 100
    assert book.probe_many([position.key for position in positions]).tolist() == list(map(naive_score, positions))
    for position in games(book.root, book.depth - 1, book.geometry):
        for side in (position, position.mirror()):
            assert [bounds and bounds.score for bounds in book.columns(side)] == naive_columns(side)


def test_other_tools_read_whole_keys_that_sort_as_numbers(built):
    geometry, files = built.identity.geometry, f"{built.folder}/positions"
    rows = duckdb.sql(f"select key, moves, score from '{files}/*/*.parquet' order by key").fetchall()
    assert pl.read_parquet(files).sort("key").select("key", "moves", "score").rows() == rows
    assert sorted(pd.read_parquet(files).key) == [key for key, *_ in rows]
    positions = sorted((Position.from_moves(moves, geometry) for _, moves, *_ in rows), key=lambda found: found.key)
    size = {"6x5": None, "8x7": 8, "10x6": 9}[geometry.name]
    assert [(key, score) for key, _, score in rows] == [
        (p.key.to_bytes(size, "big") if size else p.key, naive_score(p)) for p in positions
    ]


def test_the_command_builds_the_same_book_on_ray_in_a_folder_named_after_the_board(c4book, tmp_path):
    toy = TOYS["10x6"]
    (tmp_path / "toy.toml").write_text(f'board = "10x6"\nroot = "{toy["root"]}"\nexact = true\nmemory = "32MB"')
    done = c4book("build", "--config", "toy.toml", "--depth", 52, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(f"Depth 52 after {toy['root']} on 10x6, exact scores.")
    book = tmp_path / f"outputs/10x6-root-{toy['root']}-depth-52-exact/book.c4b"
    assert book.read_bytes() == Path(build_here(tmp_path / "here", **toy).book).read_bytes()


def test_builds_of_two_boards_do_not_pass_for_each_other(tmp_path):
    build_here(tmp_path, depth=2, board="5x4")
    with pytest.raises(OtherBuildError, match="board 5x4, not 6x5"):
        build_here(tmp_path, depth=2, board="6x5")
    for name in ("manifest.json", "book.c4b"):
        (tmp_path / name).unlink()
    with pytest.raises(OtherBuildError, match="has files in positions/"):
        build_here(tmp_path, depth=2, board="6x5")
