from pathlib import Path

import pytest

from c4book import BookError
from c4book.builds.errors import NotABuildError
from c4book.builds.seeding import SeedError
from toy_builds import TOY, TOY_FLAGS, build_here, toy_book


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    return build_here(tmp_path_factory.mktemp("outcomes"), **TOY | {"exact": False}).folder


def test_a_seeded_build_gives_the_same_book_in_fewer_nodes(outcomes, tmp_path):
    seeded, unseeded = build_here(tmp_path / "seeded", **TOY, from_=outcomes), build_here(tmp_path / "alone", **TOY)
    assert Path(seeded.book).read_bytes() == toy_book()
    assert seeded.runs[0].search_nodes < 0.95 * unseeded.runs[0].search_nodes


def test_a_book_serves_as_well_as_its_build(outcomes, tmp_path):
    from_book = build_here(tmp_path / "book", **TOY, from_=f"{outcomes}/book.c4b")
    assert Path(from_book.book).read_bytes() == toy_book()
    assert from_book.runs[0].search_nodes == build_here(tmp_path / "build", **TOY, from_=outcomes).runs[0].search_nodes


def test_the_command_seeds_a_build_on_ray(c4book, outcomes, tmp_path):
    assert c4book("build", *TOY_FLAGS, "--from", outcomes, "--out", tmp_path).returncode == 0
    assert (tmp_path / "book.c4b").read_bytes() == toy_book()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"exact": False}, "add --exact"),
        ({"depth": 19}, "depth 18, not 19"),
        ({"root": "44444412555552"}, "follow"),
        ({"board": "8x7"}, "for the 7x6 board, not 8x7"),
    ],
)
def test_a_seed_that_cannot_serve_is_refused_before_anything_is_written(outcomes, tmp_path, change, cause):
    with pytest.raises(SeedError, match=cause):
        build_here(tmp_path / "new", **TOY | change, from_=outcomes)
    assert not (tmp_path / "new").exists()


def test_a_seed_must_be_a_book_or_a_build(tmp_path):
    with pytest.raises(BookError, match="No such file"):
        build_here(tmp_path / "new", **TOY, from_=tmp_path / "absent.c4b")
    with pytest.raises(NotABuildError):
        build_here(tmp_path / "new", **TOY, from_=tmp_path)
