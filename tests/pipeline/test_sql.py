import gzip
import json
import shutil

import pyarrow.parquet as pq
import pytest

from c4book import check, connect
from c4book.builds.errors import DamagedBuildError, NotABuildError
from c4book.files import OutputError
from c4book.sql.database import QueryError
from c4book.sql.results import preview, save
from c4solver import Outcome, Position
from s3_server import s3_server
from toy_books import DRAWN_GAME, ROOT, games, proven
from toy_builds import TOYS, build_here

DEPTH = len(ROOT) + 3


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    # A name that a glob, a quote or a partition parser would trip over.
    out = tmp_path_factory.mktemp("sql") / "ply=3" / "it's [a] build*"
    return build_here(out, root=ROOT, depth=DEPTH, exact=True).folder


@pytest.fixture(scope="module")
def database(pristine):
    with connect(pristine) as connection:
        yield connection


@pytest.fixture
def folder(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "outputs" / "toy")


def test_positions_holds_every_position_once(database):
    rows = database.execute("select key, score, ply from positions").fetchall()
    assert sorted(rows) == sorted((key, s, Position.from_key(key).ply) for key, s in proven(ROOT, DEPTH).items())


@pytest.mark.parametrize(
    ("root", "depth", "exact"), [(ROOT, DEPTH, True), (ROOT, DEPTH, False), (DRAWN_GAME[:36], 42, True)]
)
def test_moves_equals_playing_each_column_and_solving(tmp_path, solver, root, depth, exact):
    with connect(build_here(tmp_path / "build", root=root, depth=depth, exact=exact).folder) as database:
        lines = [line for (line,) in database.execute(f"select moves from positions where ply < {depth}").fetchall()]
        rows = database.execute("select moves, col, ply, key, next_key, outcome, score, best from moves").fetchall()
    expected = []
    for line in lines:
        position = Position.from_moves(line)
        columns, best = solver.columns(position), solver.score(position)
        for column in position.legal_columns:
            child, score = position.play(column), columns[column - 1].score
            result = (Outcome.of(score), score, score == best)
            if not exact:
                result = (Outcome.of(score), None, Outcome.of(score) == Outcome.of(best))
            expected.append((line, column, position.ply, position.key, None if child.finished else child.key, *result))
    assert expected
    assert sorted(rows) == sorted(expected)


@pytest.mark.parametrize("board", ["6x5", "8x7", "10x6"])
def test_views_and_functions_follow_the_builds_board(tmp_path, solver, board):
    root = TOYS[board]["root"]
    start, folder = (
        Position.from_moves(root, board),
        build_here(tmp_path, **TOYS[board] | {"depth": len(root) + 2}).folder,
    )
    with connect(folder) as database:
        moves = """select m.col, m.score, p.score, board(m.next_key) from moves m
                   left join positions p on p.key = m.next_key where m.key = key(?) order by 1"""
        rows = database.execute(moves, [root]).fetchall()
        shown = preview(database, f"select key('{root}'), board('{root}')", 1).rows[0]
    assert (int(shown[0], 10 if board == "6x5" else 16), shown[1]) == (start.key, str(start))
    assert [row[0] for row in rows] == start.legal_columns
    for column, score, next_score, drawn in rows:
        child = start.play(column)
        assert score == solver.columns(start)[column - 1].score
        assert (next_score, drawn) == (
            (None, None) if child.finished else (-score, str(Position.from_key(child.key, board)))
        )


def test_pivot_makes_a_column_for_each_value(database, tmp_path):
    sql = "pivot positions on outcome using count(*) group by ply order by ply"
    results = [(Position.from_key(key).ply, Outcome.of(score)) for key, score in proven(ROOT, DEPTH).items()]
    last = (str(DEPTH), *(str(results.count((DEPTH, outcome))) for outcome in ("draw", "loss", "win")))
    shown = preview(database, sql, 10)
    assert (shown.names, shown.rows[-1]) == (["ply", "draw", "loss", "win"], last)
    assert save(database, f"select 1; from ({sql})", tmp_path / "out.csv.gz") == 4
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode().splitlines()[-1] == ",".join(last)


def test_key_is_the_key_of_any_move_string(database):
    lines = ["", "1212121", DRAWN_GAME, *games("", 3).values()]
    keys = database.execute("select key(unnest(?))", [[*lines, None]]).fetchall()
    assert [key for (key,) in keys] == [*(Position.from_moves(line).key for line in lines), None]


def test_board_draws_a_move_string_or_a_key(database):
    drawn = database.execute("select board('443'), board(key('443'))").fetchall()
    assert drawn == [(".......\n" * 4 + "...o...\n..xx...",) * 2]


def test_board_draws_each_row_as_its_position_prints(database):
    lines = ["", "1212121", DRAWN_GAME, *games("", 3).values()]
    rows = database.execute("select board(line), board(key(line)) from unnest(?) lines(line)", [[*lines, None]])
    positions = list(map(Position.from_moves, lines))
    assert rows.fetchall() == [*((str(each), str(Position.from_key(each.key))) for each in positions), (None, None)]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("select key('4444444')", '^move 7 of "4444444": column 4 is full$'),
        ("select key('44x')", '^move 3 of "44x"'),
        ("select key('12121212')", "the game ended with move 7"),
        ("select key(repeat('1234567', 20))", "the game ended"),
        ("select board(4453)", "write a move string in quotes"),
        ("selec 1", "syntax error"),
        ("select scor from positions", "score"),
        (" ", "is empty"),
        ("create table t (n int)", "gives rows"),
        ("load json; select 1", "cannot install or load"),
        ("set autoinstall_known_extensions = true; select 1", "locked"),
    ],
)
def test_an_error_is_one_plain_line(database, sql, message):
    with pytest.raises(QueryError, match=message) as raised:
        preview(database, sql, 10)
    assert "\n" not in str(raised.value)


def test_extensions_are_never_fetched_on_demand(database):
    settings = "select current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')"
    assert database.execute(settings).fetchall() == [(False, False)]


def test_a_query_may_limit_its_own_memory(database):
    assert preview(database, "set memory_limit = '1GiB'; select current_setting('memory_limit')", 1).rows == [
        ("1.0 GiB",)
    ]


def test_a_preview_is_text_in_the_querys_order(database):
    shown = preview(
        database, "create macro twice(n) as 2 * n; select twice(range) n, null n from range(5) order by 1 desc", 2
    )
    assert (shown.rows, shown.numeric[0], shown.more) == ([("8", None), ("6", None)], True, True)


@pytest.mark.parametrize("sql", ["describe positions", "show tables", "summarize positions", "explain from moves"])
def test_statements_about_the_views_work(database, tmp_path, sql):
    assert save(database, sql, tmp_path / "out.csv") == len(preview(database, sql, 20).rows) > 0


def test_a_files_ending_chooses_its_format(database, tmp_path):
    sql, row = "select ply, moves from positions order by ply limit 1;", {"ply": len(ROOT), "moves": ROOT}
    for name in ("a.csv", "a.json", "a.jsonl", "it's.PARQUET"):
        assert save(database, sql, tmp_path / name) == 1
    assert (tmp_path / "a.csv").read_text() == f"ply,moves\n{len(ROOT)},{ROOT}\n"
    assert json.loads((tmp_path / "a.json").read_text()) == [json.loads((tmp_path / "a.jsonl").read_text())] == [row]
    assert pq.read_table(tmp_path / "it's.PARQUET").to_pylist() == [row]
    with pytest.raises(OutputError, match="end it in one of"):
        save(database, sql, tmp_path / "a.xlsx")


def test_a_failed_query_keeps_the_old_file(database, tmp_path):
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(QueryError):
        save(database, "select key(moves || '9') from positions", tmp_path / "a.csv", force=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_unfinished_build_shows_what_it_has_and_says_so(database, folder, caplog):
    (folder / "book.c4b").unlink()
    shutil.rmtree(folder / f"positions/ply={len(ROOT)}")
    sql = f"from moves where ply > {len(ROOT)} order by all"
    with connect(folder) as unfinished:
        assert unfinished.execute(sql).fetchall() == database.execute(sql).fetchall()
    total = len(proven(ROOT, DEPTH))
    assert f"not finished: this covers {total - 1} of its {total} positions" in caplog.text
    shutil.rmtree(folder / "positions")
    with connect(folder) as empty:
        assert empty.execute("select count(*) from moves").fetchall() == [(0,)]


def test_a_build_on_s3_is_queried_and_checked_like_a_local_one(database):
    with s3_server():
        build_here("s3://books/toy", root=ROOT, depth=DEPTH, exact=True)
        with connect("s3://books/toy") as remote:
            for sql in ("select * exclude nodes from positions order by key", "from moves order by all"):
                assert remote.execute(sql).fetchall() == database.execute(sql).fetchall()
        assert check("s3://books/toy", sample=0, memory="16MB").passed


def test_a_damaged_file_is_refused(folder):
    file = folder / f"positions/ply={DEPTH}/part-00000.parquet"
    file.write_bytes(file.read_bytes().replace(b"outcome", b"outcomf"))
    with pytest.raises(DamagedBuildError, match=file.name):
        connect(folder)


def test_the_default_build_is_the_only_one_or_else_the_usual_one(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with connect() as database:
        assert database.execute("select min(ply) from positions").fetchone() == (len(ROOT),)
    shutil.copytree(folder, folder.with_name("other"))
    with pytest.raises(NotABuildError, match="choose one of outputs/other, outputs/toy"):
        connect()
    folder.rename(folder.with_name("depth-10-wdl"))
    connect().close()
