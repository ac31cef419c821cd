import csv
import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import c4book
from c4book.labels import DataFileError, delimited, labelling, readers
from c4solver import InputError, Position
from random_games import naive_cells, naive_columns, naive_score, random_games

GAMES = random_games(6, range(33, 38))
SCORES = [naive_score(Position.from_moves(moves)) for moves in GAMES]
A, B, C = GAMES[:3]
UCI_HEADER = ",".join(f"{column}{row}" for column in "abcdefg" for row in range(1, 7))


def kaggle(moves):
    return [cell for row in naive_cells(moves) for cell in row]


def uci(moves):
    return ",".join("bxo"[row[column]] for column in range(7) for row in reversed(naive_cells(moves)))


def lines(pattern, spell=str):
    return "".join(pattern.format(spell(moves)) for moves in GAMES)


def read(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_text().splitlines()]
    return list(csv.DictReader(path.read_text().splitlines(keepends=True)))


@pytest.fixture
def label(tmp_path):
    """Labels this content, and returns the rows that were written and the totals."""

    def run(name, content, out="out.jsonl", **options):
        source = tmp_path / name
        if isinstance(content, pa.Table):
            pq.write_table(content, source)
        else:
            source.write_bytes(content.encode() if isinstance(content, str) else content)
        totals = c4book.label(source, tmp_path / out, book=False, memory="1MB", **options)
        return read(tmp_path / out), totals

    return run


@pytest.fixture
def tiny_batches(monkeypatch):
    for module in (delimited, labelling, readers):
        monkeypatch.setattr(module, "BATCH_ROWS", 2)


@pytest.mark.usefixtures("tiny_batches")
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", lines("{}\n")),
        ("windows.txt", "\ufeffMy positions\r\n\r\n" + lines("{} \r\n\r\n")),
        ("spaced.txt", lines("{}\n", " ".join)),
        ("commas.txt", lines("{}\n", ",".join)),
        ("scored.txt", lines("{} 0\n")),
        ("kaggle.txt", lines("{}\n", kaggle)),
        ("plain.csv", "id,moves\n" + lines("7,{}\n")),
        ("bare.csv", lines("{}\n")),
        ("excel.csv", "\ufeffPositions, 2026;\r\n;\r\nID;Moves\r\n" + lines('"a;b";{}\r\n;\r\n')),
        ("title.csv", "Moves\nid,moves\n" + lines("7,{}\n")),
        ("tabs.tsv", "board\tid\n" + lines("{}\t1\n", kaggle)),
        ("grids.csv", "grid\n" + lines('"{}"\n', Position.from_moves)),
        ("uci.csv.gz", gzip.compress(f"{UCI_HEADER},class\n{lines('{},win' + chr(10), uci)}".encode())),
        ("uci.data", lines("{},win\n", uci)),
        ("kaggle.jsonl", lines("{}\n", lambda moves: json.dumps({"board": kaggle(moves), "score": 99}))),
        ("numbers.jsonl", lines('{{"moves": {}}}\n')),
        ("lists.jsonl", lines('{{"moves": [{}]}}\n', ",".join)),
        ("bare.jsonl", lines('"{}"\n')),
        ("moves.parquet", pa.table({"moves": GAMES})),
        ("boards.parquet", pa.table({"id": range(6), "board": [naive_cells(moves) for moves in GAMES]})),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_every_kind_of_file_gives_the_same_scores(label, name, content):
    rows, totals = label(name, content)
    assert [row["c4_score"] for row in rows] == SCORES
    assert (totals.rows, totals.bad_rows) == (len(GAMES), 0)


@pytest.mark.usefixtures("tiny_batches")
@pytest.mark.parametrize("out", ["out.csv", "out.jsonl", "out.parquet"])
def test_other_columns_and_the_order_are_kept_in_every_format(label, out):
    rows, _ = label("in.csv", "id,moves,score,outcome\n" + lines('007,{},"1,5",mine\n') * 2, out)
    assert [list(row.values())[:4] for row in rows] == [["007", moves, "1,5", "mine"] for moves in GAMES * 2]
    for row in rows:
        columns = naive_columns(Position.from_moves(row["moves"]))
        score = max(own for own in columns if own is not None)
        best = [index + 1 for index, own in enumerate(columns) if own == score]
        expected = ["win" if score > 0 else "loss" if score else "draw", score, *columns, best, None]
        if out == "out.csv":
            expected = [
                "" if own is None else " ".join(map(str, best)) if own is best else str(own) for own in expected
            ]
        assert list(row.values())[4:] == expected


def test_parquet_keeps_its_types(label, tmp_path):
    table = pa.table(
        {"moves": GAMES, "at": pa.array(range(6), pa.timestamp("ms")), "n": pa.array(range(6), pa.uint8())}
    )
    label("in.parquet", table, "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").select(table.column_names) == table


def test_a_bad_row_is_reported_and_marked_and_the_rest_is_kept(label, caplog):
    content = f'note,moves\n"two\nlines",{A}\n\nx,4444444\ny,4.45E+11\nz\nw,{B},extra\nv,{C}\n'
    rows, totals = label("in.csv", content)
    assert [row["c4_score"] for row in rows] == [SCORES[0], None, None, None, None, SCORES[2]]
    assert [bool(row["c4_error"]) for row in rows] == [False, True, True, True, True, False]
    assert (rows[4]["moves"], totals.bad_rows) == (f"{B},extra", 4)
    assert [message.split(":")[0] for message in caplog.messages] == ["line 5", "line 6", "line 7", "line 8"]


def test_a_bad_json_line_is_kept(label):
    rows, _ = label("in.jsonl", f'{{"moves": "{A}"}}\n{{"moves": \n{{"other": 1}}\n{{"moves": 4.45e11}}\n')
    assert [row["c4_score"] for row in rows] == [SCORES[0], None, None, None]
    assert (rows[1]["unread_line"], rows[2]["c4_error"]) == ('{"moves":', "the position is missing")


@pytest.mark.usefixtures("tiny_batches")
@pytest.mark.parametrize("out", ["out.csv", "out.parquet"])
def test_a_late_bad_json_line_spoils_no_table(label, out):
    rows, totals = label("in.jsonl", lines('{{"moves": "{}"}}\n') + "oops\n5\n", out)
    assert (totals.rows, totals.bad_rows) == (8, 2)
    assert rows[6]["c4_error"].endswith("oops")


def test_moves_beside_another_number_are_never_joined_to_it(label):
    rows, _ = label("in.txt", f"{A}\n{B}\n{C} 2\n")
    assert "which part" in rows[2]["c4_error"]


@pytest.mark.usefixtures("tiny_batches")
@pytest.mark.parametrize("last_row", ["4034,4", f"{A},0"])
def test_a_zero_fails_the_whole_file(label, tmp_path, last_row):
    with pytest.raises(DataFileError, match=r"line 8 of .*--zero-based"):
        label("in.csv", "moves,action\n" + lines("{},\n") + last_row, move_column="action")
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_zero_based_moves_keep_their_leading_zeros(label):
    rows, _ = label("in.csv", "moves\n0101010\n", "out.csv", zero_based=True)
    assert (rows[0]["moves"], rows[0]["c4_score"], rows[0]["c4_best"]) == ("0101010", "-18", "")
    rows, _ = label("in.jsonl", '{"moves": 101010}', zero_based=True)
    assert "as text" in rows[0]["c4_error"]


def test_an_agents_moves_are_graded(label):
    played = [(moves, column) for moves in GAMES for column in range(1, 8)]
    content = "moves,action\n" + "".join(f"{moves},{column}\n" for moves, column in played) + f"{A},\n{A},left\n"
    rows, totals = label("in.csv", content, move_column="action")
    expected = []
    for moves, column in played:
        own, best = naive_columns(Position.from_moves(moves))[column - 1], naive_score(Position.from_moves(moves))
        expected.append((None, None) if own is None else (own == best, (own > 0, own < 0) == (best > 0, best < 0)))
    assert [(row["c4_move_is_best"], row["c4_move_keeps_result"]) for row in rows] == expected + [(None, None)] * 2
    graded = [pair for pair in expected if pair != (None, None)]
    assert (totals.moves, totals.bad_rows) == (len(graded), len(played) - len(graded) + 1)
    assert (totals.best_moves, totals.kept_results) == tuple(map(sum, zip(*graded, strict=True)))


def test_outcomes_alone_are_never_written_as_scores(label):
    rows, _ = label("in.txt", lines("{}\n"), exact=False)
    assert {row["c4_score"] for row in rows} == {None}
    assert {row["c4_column_1"] for row in rows} <= {"win", "draw", "loss", None}
    assert [row["c4_outcome"] == "win" for row in rows] == [score > 0 for score in SCORES]


def test_the_position_column_can_be_named_or_numbered(label):
    assert label("in.csv", f"moves,state\n4,{A}\n", column="State")[0][0]["c4_score"] == SCORES[0]
    assert label("in.csv", f"4,{A}\n", column="2", force=True)[0][0]["c4_score"] == SCORES[0]
    assert [row["id"] for row in label("in.csv", f"id,state\n4,{A}\n", column="2", force=True)[0]] == ["4"]


def test_duplicates_and_mirrors_are_proven_once(label, monkeypatch):
    from c4solver import Solver

    asked, prove = [], Solver.prove
    monkeypatch.setattr(Solver, "prove", lambda self, keys, **how: asked.extend(keys) or prove(self, keys, **how))
    label("in.txt", lines("{}\n") * 3 + lines("{}\n").translate(str.maketrans("1234567", "7654321")))
    assert 0 < len(asked) == len(set(asked))


def test_text_from_json_does_not_become_a_formula(label):
    rows, _ = label("in.jsonl", json.dumps({"moves": A, "name": "=1+1", "lead": "-2"}), "out.csv")
    assert (rows[0]["name"], rows[0]["lead"]) == ("'=1+1", "-2")


@pytest.mark.usefixtures("tiny_batches")
@pytest.mark.parametrize(
    ("name", "content", "out", "message"),
    [
        ("in.csv", f"id,state\n1,{A}\n", "out.csv", "add --column"),
        ("in.csv", f"1,{A}\n", "out.csv", "add --column"),
        ("in.csv", f"moves,board\n{A},{A}\n", "out.csv", "could be the position"),
        ("in.csv", f"moves,c4_score\n{A},1\n", "out.csv", "--prefix"),
        ("in.csv", f'moves,note\n{A},"open\n{B},x\n', "out.csv", "line 2 is not valid CSV"),
        ("in.csv", f"moves\n{A}\n".encode("utf-16"), "out.csv", "not UTF-8"),
        ("in.csv", f"moves,name\n{A},é\n".encode("cp1252"), "out.parquet", "not UTF-8"),
        ("in.csv.gz", gzip.compress(lines("{}\n").encode())[:-9], "out.csv", "cannot read"),
        ("in.txt", "4" * 200_000, "out.csv", "more than"),
        ("in.parquet", "moves\n", "out.csv", "cannot read"),
        ("in.jsonl", lines('{{"moves": "{}"}}\n') + '{"late": 1}', "out.csv", '"late" first appears'),
        ("in.jsonl", lines('{{"moves": "{}", "n": 1}}\n') + '{"n": 0.5}', "out.parquet", "one type"),
        ("in.csv", f"moves\n{A}\n", "in.csv", "also the input"),
    ],
    ids=range(13),
)
def test_a_file_that_cannot_be_labelled_names_the_cause_and_leaves_nothing(
    label, tmp_path, name, content, out, message
):
    with pytest.raises(InputError, match=message):
        label(name, content, out)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl", "out.parquet"])
@pytest.mark.parametrize(("name", "content"), [("in.csv", "moves\n"), ("in.txt", ""), ("in.jsonl", "")])
def test_a_file_without_rows_gives_none(label, name, content, out):
    assert label(name, content, out)[0] == []


def test_an_output_named_as_a_spreadsheet_is_refused_and_not_filled_with_text(tmp_path):
    (tmp_path / "in.txt").write_text(GAMES[0])
    with pytest.raises(DataFileError, match=r"cannot write \.xlsx files"):
        c4book.label(tmp_path / "in.txt", tmp_path / "out.xlsx", book=False)
    assert not (tmp_path / "out.xlsx").exists()
