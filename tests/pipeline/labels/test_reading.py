"""Each row of a file gives one row, with its cells as they were and the position that it states, or a refusal."""

import csv
import gzip
import io
import json
import random
import tracemalloc

import pyarrow as pa
import pytest

from c4book.datafiles import json_rows
from c4book.labels import DataFileError
from c4solver import InputError, Position
from random_games import naive_cells, naive_score, random_games
from sample_rows import GAMES, SCORES, UCI_HEADER, A, B, C, episode, kaggle, kaggle_fields, lines, uci

NUMBERED = ",".join(f"pos_{number:02}" for number in range(1, 43))
EMPTY_BOARD = [-2, -1, 0, 1, 0, -1, -2]


def short(value):
    return value if isinstance(value, str) and len(value) < 20 and "\n" not in value else ""


def columns_of(row):
    return [row[f"c4_column_{column}"] for column in range(1, 8)]


def planes(moves):
    """As PettingZoo shows them to the mover."""
    mover = len(moves) % 2 + 1
    return [[[int(cell == mover), int(cell == 3 - mover)] for cell in row] for row in naive_cells(moves)]


@pytest.mark.usefixtures("tiny_batches")
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", lines("{}\n")),
        ("windows.txt", "\ufeffMoves\r\n\r\n" + lines("{} \r\n\r\n")),
        ("spaced.txt", lines("{}\n", " ".join)),
        ("commas.txt", lines("{}\n", ",".join)),
        ("scored.txt", lines("{} 0\n")),
        ("columns.txt", lines("{} -1 0 1 -1000 1 0 -1\n")),
        ("kaggle.txt", lines("{}\n", kaggle)),
        ("printed.txt", lines("{}\n", lambda moves: {"board": kaggle(moves)})),
        ("plain.csv", "id,moves\n" + lines("7,{}\n")),
        ("bare.csv", lines('"{}"\n')),
        ("excel.csv", "\ufeffsep=;\r\nPositions, 2026;\r\n;\r\nID;Moves\r\n" + lines('"a;b";{}\r\n;\r\n')),
        ("title.csv", "Moves\nBoard,7x6\nid,moves\n" + lines("7,{}\n")),
        ("padded.csv", "note, moves\n" + lines('"a, b", "{}"\n')),
        ("mac.csv", "id|moves\r" + lines("7|{}\r")),
        ("tabs.tsv", "board\tid\n" + lines("{}\t1\n", kaggle)),
        ("grids.csv", "grid\n" + lines('"{}"\n', Position.from_moves)),
        ("twice.csv", "moves,drawn\n" + "".join(f'{moves},"{Position.from_moves(moves)}"\n' for moves in GAMES)),
        ("counts.csv", "moves,num_moves,legal_moves\n" + lines('{},34,"[1, 2]"\n')),
        ("uci.csv.gz", gzip.compress(f"{UCI_HEADER},class\n{lines('{},win' + chr(10), uci)}".encode())),
        ("uci.data", lines("{},win\n", uci)),
        ("uci-title.csv", "Positions" + "," * 42 + lines("\n{},win", uci)),
        ("uci-digits.csv", f"{UCI_HEADER}\n" + lines("{}\n", lambda moves: uci(moves, "012"))),
        ("index.csv", f",{NUMBERED},winner\n" + lines("{1},{0},1\n", kaggle_fields)),
        ("pandas.csv", f",{','.join(map(str, range(43)))}\n" + lines("{1},{0},1\n", kaggle_fields)),
        ("index-only.csv", lines("{1},{0}\n", kaggle_fields)),
        ("winner-only.csv", lines("{},2\n", kaggle_fields)),
        ("backwards.csv", ",".join(NUMBERED.split(",")[::-1]) + lines("\n{}", lambda m: kaggle_fields(m)[::-1])),
        ("numpy.csv", f"# {NUMBERED}" + lines("\n{}", lambda moves: ",".join(f"{cell:e}" for cell in kaggle(moves)))),
        ("words.csv", lines("{}\n", lambda moves: ",".join(["empty", "red", "yellow"][c] for c in kaggle(moves)))),
        ("x-first.csv", ",".join(f"x{x}y{y}" for y in range(6) for x in range(7)) + lines("\n{}", kaggle_fields)),
        ("as-text.csv", "id,moves\n" + lines('7,="{}"\n')),
        ("kaggle.jsonl", lines("{}\n", lambda moves: json.dumps({"board": kaggle(moves), "score": 99}))),
        ("no-ending", lines('{{"id": 1, "moves": "{}"}}\n')),
        ("numbers.jsonl", lines('{{"moves": {}}}\n')),
        ("lists.jsonl", lines('{{"moves": [{}]}}\n', ",".join)),
        ("bare.jsonl", lines('"{}"\n')),
        ("lines.json", lines("{}\n", kaggle)),
        ("array.json", json.dumps([{"moves": moves} for moves in GAMES], indent=2)),
        ("array.jsonl", json.dumps([{"moves": moves} for moves in GAMES])),
        ("long.json", json.dumps([{"moves": moves, "note": "n" * 30_000} for moves in GAMES])),
        ("pandas.json", json.dumps({"moves": dict(enumerate(GAMES)), "id": dict(enumerate(range(6)))})),
        ("strings.json", json.dumps(GAMES)),
        ("boards.json", json.dumps(list(map(naive_cells, GAMES)))),
        ("masks.csv", "observation,action_mask\n" + lines('"{}",[1 1 1 1 1 1 1]\n', planes)),
        ("moves.parquet", pa.table({"moves": GAMES})),
        ("boards.parquet", pa.table({"id": range(6), "board": [naive_cells(moves) for moves in GAMES]})),
        ("cells.parquet", pa.table(list(zip(*map(kaggle, GAMES), strict=True)), NUMBERED.split(","))),
        ("masks.parquet", pa.table({"observation": list(map(planes, GAMES)), "action_mask": [[1] * 7] * 6})),
    ],
    ids=short,
)
def test_every_kind_of_file_gives_the_same_scores(label, name, content):
    rows, totals = label(name, content)
    assert [row["c4_score"] for row in rows] == SCORES
    assert (totals.rows, totals.bad_rows) == (len(GAMES), 0)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("in.csv", "moves,state\n" + lines("4,{}\n"), {"column": "State"}),
        ("in.csv", lines("4,{}\n"), {"column": "2"}),
        ("in.csv", "A title\nid,state\n" + lines("4,{}\n"), {"column": "2"}),
        ("in.csv", "p1,s\n" + lines("4,{}\n"), {"column": "2", "header": True}),
        ("in.txt", "My positions\n" + lines("{}\n"), {"skip_rows": 1}),
        ("in.txt", "line score\n" + lines("{} -3\n"), {"header": True}),
        ("in.txt", lines("g{1} {0}\n"), {"column": "2"}),
        ("in.csv", lines("{},0,0,0,1,0,0,0\n", kaggle_fields), {"column": "1..42"}),
        ("in.csv", f"{NUMBERED}\n" + lines("{}\n", lambda moves: uci(moves, "012")), {"notation": "columns"}),
        ("in.parquet", pa.table({"obs": list(map(planes, GAMES))}), {"notation": "planes"}),
    ],
    ids=short,
)
def test_options_settle_what_a_file_leaves_open(label, name, content, options):
    assert [row["c4_score"] for row in label(name, content, **options)[0]] == SCORES


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("in.csv", 'moves\n""\n4\n', {}),
        ("in.csv", "id,moves\n1,\n2,4\n", {}),
        ("in.csv", "g1,\ng2,4\n", {"column": "2"}),
        ("in.txt", '""\n4\n', {}),
        ("in.txt", " 1\n4 -1\n", {}),
        ("in.json", '["", "4"]', {}),
    ],
    ids=short,
)
def test_the_empty_board_is_a_row_like_any_other(label, name, content, options):
    rows, _ = label(name, content, book=True, **options)
    assert [row["c4_score"] for row in rows] == [1, -1]
    assert columns_of(rows[0]) == EMPTY_BOARD


@pytest.mark.parametrize(
    ("name", "first", "rest", "options"),
    [
        ("in.txt", "x453", A, {}),
        ("in.txt", "oops", A, {}),
        ("in.csv", "g1,oops", f"g2,{A}", {"column": "2"}),
        ("in.csv", "ann,n/a", f"bob,{A}", {"column": "2"}),
        ("in.csv", "g1", f"g2,{A}", {"column": "2"}),
        ("in.csv", "id,moves", f"g2,{A}", {"column": "2", "header": False}),
        ("in.csv", f"q{uci(B)[1:]}", uci(A), {}),
        ("in.csv", uci(B)[2:], uci(A), {}),
    ],
    ids=short,
)
def test_a_mistyped_first_line_is_a_bad_row_and_no_title_or_header(label, name, first, rest, options):
    rows, totals = label(name, f"{first}\n{rest}\n", **options)
    assert [row["c4_score"] for row in rows] == [None, SCORES[0]]
    assert totals.first_fault.startswith("line 1: ")
    assert "--skip-rows" in totals.first_fault


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl", "out.parquet"])
def test_cells_come_out_as_they_went_in(label, out):
    notes = [" =1+1", "=1+1", "007 ", 'say "x", twice', "two\r\nlines", "a\rb", "\0", "é"]
    text = io.StringIO()
    csv.writer(text).writerows([["note", " Moves"], *([note, f" {A}"] for note in notes)])
    rows, _ = label("in.csv", text.getvalue(), out)
    assert [(row["note"], row[" Moves"], int(row["c4_score"])) for row in rows] == [
        (note, f" {A}", SCORES[0]) for note in notes
    ]


def test_text_that_was_no_cell_does_not_become_a_formula(label):
    rows, _ = label("in.jsonl", json.dumps({"moves": A, "name": "=1+1", "lead": "-2"}), "out.csv")
    assert (rows[0]["name"], rows[0]["lead"]) == ("'=1+1", "-2")
    assert label("in.csv", f'moves, name\n{A}, =1+1\n{B}, "a, b"\n', "out.csv")[0][0]["name"] == "'=1+1"


def test_a_bad_row_is_reported_and_marked_and_the_rest_is_kept(label, caplog):
    content = f'note,moves\n"two\nlines",{A}\n\nx,4444444\ny,4.45E+11\nz\nw,{B},extra\nv,{C}\n'
    with caplog.at_level("WARNING"):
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


@pytest.mark.parametrize("content", [f"{A}\n{B}\n{C} 2\n", f"{A} 1\n{B} 1\n4 4 5\n"], ids=["plain", "scored"])
def test_a_line_unlike_the_others_is_neither_joined_nor_cut(label, content):
    assert [row["c4_score"] for row in label("in.txt", content)[0]] == [*SCORES[:2], None]


def test_the_mark_in_a_row_is_heeded(label):
    moves = next(moves for moves in GAMES if len(moves) % 2 == 0)
    swapped = [[0, 2, 1][cell] for cell in kaggle(moves)]
    content = f'board,Mark\n"{swapped}",2\n"{kaggle(moves)}",1\n"{kaggle(moves)}",\n'
    rows, totals = label("in.csv", content)
    assert "--to-move" in rows[0]["c4_error"]
    assert (totals.bad_rows, totals.turns_assumed) == (1, 1)
    rows, totals = label("in.csv", content, to_move="yellow")
    assert [row["c4_score"] for row in rows[:2]] == [naive_score(Position.from_moves(moves))] * 2
    assert totals.turns_assumed == 0


def test_another_rule_in_a_row_is_refused(label):
    rows, _ = label("in.jsonl", json.dumps({"board": kaggle(A), "inarow": 5}))
    assert "four in a row" in rows[0]["c4_error"]


@pytest.mark.parametrize(
    ("name", "spell"),
    [
        ("in.json", lambda game: json.dumps(game, indent=1)),
        ("in.json", lambda game: json.dumps(game["steps"])),
        ("in.jsonl", lambda game: f"{json.dumps(game)}\n"),
    ],
    ids=["document", "steps", "line"],
)
def test_an_episode_gives_a_row_for_each_step_with_the_move_played_from_it(label, name, spell):
    rows, totals = label(name, spell(episode("417")), book=True, move_column="action")
    assert [(row["step"], row["action"], row["c4_score"]) for row in rows[:2]] == [(0, 3, 1), (1, 0, -1)]
    assert [row["c4_move_is_best"] for row in rows] == [True, False, False, None]
    assert totals.bad_rows == 0


def test_one_huge_line_takes_little_memory(label):
    label("in.txt", A)
    tracemalloc.start()
    try:
        for name in ("in.jsonl", "in.txt", "in.json"):
            _, totals = label(name, json.dumps([["a" * 20_000] + ["a"] * 12_000]))
            assert totals.rows == totals.bad_rows == 1
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.usefixtures("tiny_batches")
@pytest.mark.parametrize(
    ("name", "content", "out", "message"),
    [
        ("in.csv", f"id,state\n1,{A}\n", "out.csv", "add --column"),
        ("in.csv", f"1,{A}\n", "out.csv", "add --column"),
        ("in.csv", f"moves,board\n{A},{A}\n", "out.csv", "could be the position"),
        ("in.csv", f'before,board\n"{kaggle(A[:-1])}","{kaggle(A)}"\n', "out.csv", '"before" and "board" could be'),
        ("in.csv", f"moves,next_moves\n{A[:-1]},{A}\n", "out.csv", '"moves" and "next_moves" could be'),
        ("in.csv", f"{NUMBERED},{NUMBERED.replace('pos', 'n')}\n", "out.csv", '"pos_01..pos_42" and "n_01..n_42"'),
        ("in.csv", "0," * 14 + kaggle_fields(A), "out.csv", "42 cells of a 7x6 --board"),
        ("in.csv", f"id,{NUMBERED[:-7]}\n0,{kaggle_fields('4')[:-2]}", "out.csv", "FIRST..LAST"),
        ("in.csv", f",{NUMBERED[:-7]}\n0,{kaggle_fields('4')[:-2]}", "out.csv", "FIRST..LAST"),
        ("in.csv", "0," * 42 + "0", "out.csv", "FIRST..LAST"),
        ("in.csv", f"1,{A}\nid,moves\n2,{B}\n", "out.csv", "line 1 could be a row, but line 2 is a header"),
        ("in.csv", f"moves,c4_score\n{A},1\n", "out.csv", "--prefix"),
        ("in.csv", f'moves,note\n{A},"open\n{B},x\n', "out.csv", "line 2 is not valid CSV"),
        ("in.csv", f"moves\n{A}\n".encode("utf-16"), "out.csv", "not UTF-8"),
        ("in.csv", f"moves,name\n{A},é\n".encode("cp1252"), "out.parquet", "not UTF-8"),
        ("in.csv", "moves" + ",n" * 1000, "out.csv", "1,000 columns"),
        ("in.csv.gz", gzip.compress(lines("{}\n").encode())[:-9], "out.csv", "cannot read"),
        ("in.txt", "4" * 200_000, "out.csv", "more than"),
        ("in.txt", "0 1:1 5:1 8:1 11:1\n", "out.csv", "LIBSVM files are not read"),
        ("in.txt", "0 0 0 0 0 0 0\n" * 12, "out.csv", "boards take several lines"),
        ("in.txt", "3 3 0\n3 0 2\n", "out.csv", "add --zero-based"),
        ("in.arff", "@relation c4\n@data\n", "out.csv", "ARFF files are not read"),
        ("in.parquet", "moves\n", "out.csv", "cannot read"),
        ("in.json", '[\n{"moves": "4"},\n', "out.csv", "neither one JSON document"),
        ("in.json", json.dumps(episode("4") | {"configuration": {"inarow": 5}}), "out.csv", "four in a row"),
        ("in.jsonl", lines('{{"moves": "{}"}}\n') + '{"late": 1}', "out.csv", '"late" first appears'),
        ("in.jsonl", lines('{{"moves": "{}", "n": 1}}\n') + '{"n": 0.5}', "out.parquet", "one type"),
        ("in.csv", f"moves\n{A}\n", "in.csv", "also the input"),
        ("in.csv", f"moves\n{A}\n", "out.xlsx", r"ending \.xlsx promises"),
    ],
    ids=short,
)
def test_a_file_that_cannot_be_labelled_names_the_cause_and_leaves_nothing(
    label, tmp_path, name, content, out, message
):
    with pytest.raises(InputError, match=message):
        label(name, content, out)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_json_document_has_a_limit(label, monkeypatch):
    monkeypatch.setattr(json_rows, "MAX_DOCUMENT", 100)
    with pytest.raises(DataFileError, match="one object on each line"):
        label("in.json", json.dumps(GAMES))


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl", "out.parquet"])
@pytest.mark.parametrize(
    ("name", "content"), [("in.csv", "moves\n"), ("in.txt", ""), ("in.jsonl", ""), ("in.json", "[]")], ids=short
)
def test_a_file_without_rows_gives_none(label, name, content, out):
    assert label(name, content, out)[0] == []


def test_a_field_added_or_lost_never_changes_a_rows_score(label):
    chance = random.Random(1)
    games = random_games(5, range(34, 38), seed=2)
    scores = [naive_score(Position.from_moves(moves)) for moves in games]
    layouts = [
        ("id,moves,action", lambda moves: f"3,{moves},4", None),
        (None, lambda moves: f"3,{moves},4", "2"),
        (f",{NUMBERED}", lambda moves: f"1,{kaggle_fields(moves)}", None),
        (None, kaggle_fields, None),
        (None, lambda moves: f"{uci(moves)},win", None),
    ]
    for _ in range(100):
        (header, spell, column), damaged = chance.choice(layouts), chance.randrange(len(games))
        table = [spell(moves).split(",") for moves in games]
        place = chance.randrange(len(table[damaged]))
        table[damaged][place : place + 1] = chance.choice([[], [chance.choice("012"), table[damaged][place]]])
        text = "\n".join([header] * bool(header) + [",".join(row) for row in table])
        rows, _ = label("in.csv", text.replace(",", chance.choice(",;\t|")), column=column)
        assert [row["c4_score"] for row in rows] == [*scores[:damaged], None, *scores[damaged + 1 :]]


@pytest.mark.parametrize("name", ["board", "Board Size", "board-size"])
def test_a_size_in_the_row_counts_however_its_column_is_named(label, name):
    rows, _ = label("in.csv", f"{name},moves\n7x6,{A}\n8x7,{A}\n", column="moves")
    assert [row["c4_score"] for row in rows] == [SCORES[0], None]
    assert "--board 8x7" in rows[1]["c4_error"]


def test_the_turn_is_read_from_a_column_with_spaces_in_its_name(label):
    level = "".join(Position.from_moves("4453").rows()).translate(str.maketrans("xo", "ox"))
    rows, totals = label("in.csv", f"board,To Move\n{level},O\n", book=True)
    assert (columns_of(rows[0]), totals.turns_assumed) == ([-5, -5, -2, -3, -4, -2, -2], 0)


@pytest.mark.parametrize("zero_based", [False, True])
def test_a_row_that_says_how_it_counts_is_read_so(label, zero_based):
    unsaid = "3342,2" if zero_based else "4453,3"
    content = f"moves,action,Zero Based\n3342,2,true\n4453,3,false\n{unsaid},\n0,6,yes\n4453,3,perhaps\n"
    rows, totals = label("in.csv", content, book=True, move_column="action", zero_based=zero_based)
    assert [columns_of(row) for row in rows[:3]] == [[-5, -5, -2, -3, -4, -2, -2]] * 3
    assert [row["c4_move_is_best"] for row in rows] == [True, True, True, False, None]
    assert (totals.bad_rows, totals.first_fault) == (1, 'line 6: "zero_based" is "perhaps": write true or false')


def test_a_number_that_counts_from_zero_may_have_lost_a_move(label):
    rows, _ = label("in.jsonl", '{"moves": 33, "zero_based": true}\n{"moves": 44}\n', book=True)
    assert [row["c4_score"] for row in rows] == [None, 1]


def test_a_rows_notation_and_further_moves_are_obeyed(label):
    bottom_first = "/".join(reversed(Position.from_moves(B).rows()))
    rows, _ = label("in.csv", f"position,then,notation\n{A[:-2]},{A[-2:]},\n{bottom_first},,bottom-first\n")
    assert [row["c4_score"] for row in rows] == SCORES[:2]
