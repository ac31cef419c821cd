import re
import subprocess
import sys
from pathlib import Path

import pytest

from c4book import Book, connect
from c4book.book import BookError, cut_book
from c4book.checks.published import PUBLISHED_TALLIES
from c4book.sql import book_rows
from c4book.sql.database import QueryError
from c4book.sql.results import preview
from c4solver import InputError, Position
from toy_books import DRAWN_GAME, ROOT, book_of, proven_book, save
from toy_builds import TOYS, build_here

MANUAL = Path(__file__).parents[2] / "docs" / "query.md"
A212693 = [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275, 558186, 1662623, 4568683, 12236101]

BUILDS = {
    "exact": {"root": ROOT, "depth": len(ROOT) + 3, "exact": True},
    "outcomes": {"root": ROOT, "depth": len(ROOT) + 3, "exact": False},
    "symmetric root": {"root": "44444411117777", "depth": 17, "exact": True},
    "to the full board": {"root": DRAWN_GAME[:36], "depth": 42, "exact": True},
    **{board: TOYS[board] | {"depth": len(TOYS[board]["root"]) + 2} for board in ("8x7", "10x6")},
}


@pytest.fixture(scope="module")
def shipped():
    with connect(book=Book()) as database:
        yield database


@pytest.mark.parametrize("settings", BUILDS.values(), ids=BUILDS)
def test_a_book_has_the_rows_of_its_build(tmp_path, settings):
    folder = Path(build_here(tmp_path / "build", **settings).folder)
    with connect(folder) as build, connect(book=folder / "book.c4b") as book:
        for sql in (
            "describe positions",
            "describe moves",
            "select * exclude (moves, nodes), key(moves) from positions order by all",
            "select * exclude (moves, col), key(moves) from moves order by all",
        ):
            assert book.execute(sql).fetchall() == build.execute(sql).fetchall() != []
        strays = "select count(nodes), count(*) filter (not starts_with(moves, ?)) from positions"
        assert book.execute(strays, [settings["root"]]).fetchall() == [(0, 0)]


def test_plies_of_many_runs_have_the_published_counts_and_moves_that_lead_there(shipped):
    tallies = """select count(*), count(*) filter (outcome = 'win'), count(*) filter (outcome = 'draw'), sum(score)
                 from positions where ply <= 9 and key(moves) = key and length(moves) = ply group by ply order by ply"""
    assert shipped.execute(tallies).fetchall() == list(PUBLISHED_TALLIES[:10])


def test_the_manual_reconciles_our_counts_with_a212693(shipped):
    manual = MANUAL.read_text()
    rows = shipped.execute(re.search(r"<<'SQL'\n(.*?)\nSQL\n", manual, re.DOTALL)[1]).fetchall()
    assert [row[-1] for row in rows] == A212693[:9]
    lines = re.findall(r"^\| (\d+) \|" + r" ([\d,]+) \|" * 4, manual.replace(",", ""), re.MULTILINE)
    table = [tuple(map(int, line)) for line in lines]
    assert table[:3] == rows[6:]
    assert [(row[1], sum(row[1:4]), row[4]) for row in table] == [
        (PUBLISHED_TALLIES[ply].positions, A212693[ply], A212693[ply]) for ply in range(6, 13)
    ]


def test_a_query_works_out_only_the_plies_and_the_move_strings_that_it_needs(shipped, monkeypatch):
    listed, spelt = set(), []
    positions, moves = book_rows._positions, book_rows._moves
    monkeypatch.setattr(book_rows, "_positions", lambda *given: listed.add(given[1]) or positions(*given))
    monkeypatch.setattr(book_rows, "_moves", lambda *given: spelt.extend(given[2].to_pylist()) or moves(*given))
    shipped.execute("select outcome, count(*) from positions where ply between 2 and 3 group by all").fetchall()
    assert (listed, spelt) == ({2, 3}, [])
    shipped.execute("from moves where ply = 4 and key = key('4453')").fetchall()
    assert (listed, set(spelt)) == ({2, 3, 4}, {Position.from_moves("4453").key})


def test_the_first_rows_need_no_compiled_code():
    program = """
import sys, c4book
database = c4book.connect(book=c4book.Book())
assert len(database.execute("from positions limit 5").fetchall()) == 5
assert len(database.execute("from moves where ply = 2").fetchall()) == 25 * 7
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_file_in_the_place_of_a_build_is_read_as_a_book(tmp_path):
    (tmp_path / "small.c4b").write_bytes(cut_book(Book(), depth=2))
    with connect(tmp_path / "small.c4b") as database:
        assert database.execute("select count(*) from positions").fetchone() == (1 + 4 + 25,)


def test_what_cannot_be_read_is_refused(tmp_path):
    file = save(proven_book(), tmp_path / "book.c4b")
    with pytest.raises(InputError, match="name only one"):
        connect(tmp_path, book=file)
    with pytest.raises(BookError, match="cannot read the book"):
        connect(book=tmp_path / "absent.c4b")
    file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(BookError, match="truncated"):
        connect(book=file)


@pytest.mark.parametrize("root", ["", "4"])
def test_a_position_that_no_game_reaches_gets_no_move_string(root):
    fair = Position.from_moves("444")
    # The same three discs, with the second player's on top of the first player's two.
    stacked = Position(fair.mover << 1, fair.discs)
    with (
        connect(book=book_of({stacked.key: 0}, root, 3)) as database,
        pytest.raises(QueryError, match="no game reaches"),
    ):
        preview(database, "from positions", 1)
