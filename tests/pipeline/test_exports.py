import csv
import gzip
import json
import sqlite3
import struct
from contextlib import closing

import numpy as np
import pyarrow.parquet as pq
import pytest

from c4book import Book, export_book
from c4book.book import BookError
from c4book.exports import bitbully, pons, steininger
from c4book.exports.formats import ExportError
from c4book.files import OutputError
from c4solver import InputError, Outcome, Position, bitboard
from c4solver.geometry import STANDARD, Geometry
from c4solver.scores import win_now
from toy_books import DRAWN_GAME, ROOT, book_of, games, made_up, proven, proven_book, save
from toy_builds import TOYS

DEPTH = len(ROOT) + 3


def code(moves, geometry=STANDARD):
    return code_of(Position.from_moves(moves, geometry))


def code_of(position):
    return np.array([bitboard.encode(position.geometry, position.mover, position.discs)], position.geometry.dtype)


def toy(board, plies=2):
    """A late opening on this board, how deep a small book under it goes, and that book."""
    root = TOYS[board]["root"]
    depth = len(root) + plies
    return root, depth, book_of(proven(root, depth, board=board), root, depth, board=board)


def read_table(path, format):
    """The rows of a plain table, as another program reads them."""
    if format == "parquet":
        return pq.read_table(path).to_pylist()
    if format == "sqlite":
        with closing(sqlite3.connect(path)) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute("select * from positions")]
    with path.open() as file:
        if format == "jsonl":
            return [json.loads(line) for line in file]
        numeric = ("ply", "key", "score")
        return [
            {name: (int(text, 0) if name.startswith(numeric) else text) if text else None for name, text in row.items()}
            for row in csv.DictReader(file)
        ]


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "sqlite"])
def test_a_plain_table_says_what_the_solver_says_of_its_moves(tmp_path, solver, format, exact):
    written = export_book(format, tmp_path / "out", proven_book(exact=exact))
    rows, scores = read_table(tmp_path / "out", format), proven(ROOT, DEPTH)
    assert sorted(row["key"] for row in rows) == sorted(scores)
    assert written.records == len(rows)
    for row in rows:
        position, score = Position.from_moves(row["moves"]), scores[row["key"]]
        assert row["moves"].startswith(ROOT)
        assert (row["ply"], row["key"]) == (position.ply, position.key)
        assert (row["outcome"], row["score"]) == (Outcome.of(score), score if exact else None)
        name = "score" if exact else "outcome"
        columns = solver.columns(position) if position.ply < DEPTH else [None] * STANDARD.width
        expected = [bounds and getattr(bounds, name) for bounds in columns]
        assert [row[f"{name}_{column}"] for column in STANDARD.columns] == expected
        assert (row["best"] or "") == "".join(str(c) for c in STANDARD.columns if expected[c - 1] == row[name])


@pytest.mark.parametrize("board", ["6x5", "8x7", "10x6"])
@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "sqlite"])
def test_a_plain_table_follows_its_books_board(tmp_path, solver, format, board):
    (root, depth, book), geometry = toy(board), Geometry.of(board)
    export_book(format, tmp_path / "out", book)
    rows, scores = read_table(tmp_path / "out", format), proven(root, depth, board=board)
    assert len(rows) == len(scores)
    for row in rows:
        position, key = Position.from_moves(row["moves"], board), row["key"]
        key = int.from_bytes(key) if isinstance(key, bytes) else int(key, 16) if isinstance(key, str) else key
        assert (key, row["score"]) == (position.key, scores[position.key])
        columns = solver.columns(position) if position.ply < depth else [None] * geometry.width
        expected = [bounds and bounds.score for bounds in columns]
        assert [row[f"score_{column}"] for column in geometry.columns] == expected
        best = [symbol for symbol, score in zip(geometry.symbols, expected, strict=True) if score == row["score"]]
        assert list(row["best"] or "") == best


@pytest.mark.parametrize("format", ["csv", "jsonl", "sqlite", "rall", "steininger"])
def test_a_name_that_ends_in_gz_gets_the_same_bytes_gzipped(tmp_path, format):
    for name in ("out", "out.GZ"):
        export_book(format, tmp_path / name, proven_book())
    assert gzip.decompress((tmp_path / "out.GZ").read_bytes()) == (tmp_path / "out").read_bytes()
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("format", "name", "message"),
    [
        ("csv", "x.parquet", r"ending \.parquet promises: end it in \.csv"),
        ("csv", "x.jsonl.gz", r"ending \.jsonl promises"),
        ("csv", "x.csv.zip", r"ending \.zip promises"),
        ("csv", "x.TSV", r"ending \.tsv promises"),
        ("parquet", "x.csv", r"end it in \.parquet"),
        ("parquet", "x.parquet.gz", "compressed already"),
        ("rall", "x.c4b", "the other program expects"),
    ],
)
def test_an_ending_that_promises_another_format_is_refused(tmp_path, format, name, message):
    with pytest.raises(OutputError, match=message):
        export_book(format, tmp_path / name, proven_book())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_a_position_that_no_game_reaches_ends_an_export(tmp_path, format):
    second_below_first = Position(STANDARD.cell(1, 2), STANDARD.cell(1, 1) | STANDARD.cell(1, 2))
    with pytest.raises(BookError, match="no game reaches"):
        export_book(format, tmp_path / "out", book_of({second_below_first.key: 0}, "", 2))
    assert not list(tmp_path.iterdir())


def test_a_book_is_cut_down_to_the_bytes_of_a_smaller_one(tmp_path):
    root, depth = f"{ROOT}1", DEPTH - 1
    written = export_book("c4b", tmp_path / "out.c4b", proven_book(), depth=depth, root=root, exact=False)
    expected = save(book_of(proven(root, depth), root, depth, exact=False), tmp_path / "expected")
    assert ((tmp_path / "out.c4b").read_bytes(), written.records) == (expected.read_bytes(), len(proven(root, depth)))


def test_depth_cuts_an_export_short_and_keeps_its_column_scores(tmp_path):
    export_book("jsonl", tmp_path / "out", book_of(made_up("", 3), "", 3), depth=1)
    rows = read_table(tmp_path / "out", "jsonl")
    assert sorted(row["moves"] for row in rows) == ["", "1", "2", "3", "4"]
    assert all(row["score_1"] is not None for row in rows)


def pons_key(position):
    geometry = position.geometry

    def spelled(columns):
        digits = ""
        for column in columns:
            cells = [geometry.cell(column, row) for row in geometry.rows if position.discs & geometry.cell(column, row)]
            digits += "".join("1" if position.mover & bit else "2" for bit in cells) + "0"
        return int(digits, 3)

    return min(spelled(geometry.columns), spelled(reversed(geometry.columns))) // 3


def pons_score(data, position):
    """A lookup as the solver does it; None for a miss."""
    width, size, key = data[3], pons.SIZES[data[5]], pons_key(position)
    assert len(data) == 6 + size * (width + 1)
    stored = int.from_bytes(data[6 + key % size * width :][:width], "little")
    value = data[6 + size * width + key % size]
    min_score = int(-(data[0] * data[1]) / 2) + 3
    return value + min_score - 1 if value and stored == key % 256**width else None


@pytest.mark.parametrize(("moves", "key"), [("", 0), ("4", 54), ("4453", 2610), ("226744515337", 283469012)])
def test_pons_keys_are_the_published_ones(moves, key):
    assert pons.pons_keys(STANDARD, code(moves)).tolist() == [key]


@pytest.mark.parametrize(("root", "key_bytes"), [("44", 1), (ROOT, 2), (DRAWN_GAME[:25], 4)])
def test_pons_finds_every_position_and_no_other(tmp_path, root, key_bytes):
    depth = len(root) + 3
    values = made_up(root, depth)
    written = export_book("pons", tmp_path / "out", book_of(values, root, depth))
    data = memoryview((tmp_path / "out").read_bytes())
    assert (list(data[:5]), written) == ([7, 6, depth, key_bytes, 1], (len(values), 0))
    for position in games(root[:-1], depth - 1) | games(root, depth):
        assert pons_score(data, position) == values.get(position.key)


@pytest.mark.parametrize(("board", "root"), [("6x5", "3"), ("5x5", "33"), ("8x7", "88888887"), ("9x6", "19")])
def test_pons_finds_the_positions_of_other_boards(tmp_path, board, root):
    depth, geometry = len(root) + 2, Geometry.of(board)
    values = {position.key: position.key % 19 - 9 for position in games(root, depth, board=board)}
    export_book("pons", tmp_path / "out", book_of(values, root, depth, board=board))
    data = memoryview((tmp_path / "out").read_bytes())
    assert list(data[:3]) == [geometry.width, geometry.height, depth]
    for position in games(root[:-1], depth - 1, board=board) | games(root, depth, board=board):
        assert pons_score(data, position) == values.get(position.key)


def test_a_crowded_pons_table_keeps_the_deeper_position_and_then_the_smaller_key(tmp_path, monkeypatch):
    monkeypatch.setattr(pons, "SIZES", {21: 53, 22: 101})
    scores = proven(ROOT, DEPTH)
    positions = [Position.from_key(key) for key in scores]
    needed = [p for p in positions if scores[p.key] not in (win_now(STANDARD, p.ply), -win_now(STANDARD, p.ply + 1))]
    kept = {pons_key(p) % 101: p for p in sorted(needed, key=lambda p: (p.ply, -pons_key(p)))}
    monkeypatch.setattr(pons, "_key_bytes", lambda size, excerpt: 4)
    written = export_book("pons", tmp_path / "out", proven_book())
    data = (tmp_path / "out").read_bytes()
    assert len(kept) < len(needed) < len(positions)
    assert written == (len(kept), len(needed) - len(kept))
    assert [pons_score(data, p) for p in positions] == [
        scores[p.key] if p in kept.values() else None for p in positions
    ]


@pytest.mark.parametrize(
    ("layout", "moves", "score", "record"),
    [
        (bitbully.EIGHT, "44444412", -1, "177669 997761"),
        (bitbully.EIGHT, "11111122", 0, "05aeec bbb580"),
        (bitbully.TWELVE, "444444127777", -1, "997762ed"),
        (bitbully.TWELVE, "111111222222", 0, "bbb5dd80"),
        (bitbully.DISTANCES, "444444127777", -1, "997762ecba"),
        (bitbully.DISTANCES, "226744515337", 7, "d6e5a93c53"),
        (bitbully.DISTANCES, "475772722323", 4, "fa24f7d04d"),
    ],
)
def test_bitbully_records_are_the_published_ones(tmp_path, layout, moves, score, record):
    assert layout.encode(code(moves), np.array([score], np.int8)).tobytes() == bytes.fromhex(record)
    (tmp_path / "in").write_bytes(bytes.fromhex(record))
    boards, values = layout.read(tmp_path / "in")
    assert {Position.from_key(int(board)).key for board in boards} == {Position.from_moves(moves).key}
    assert set(values.tolist()) == {score}


def test_a_bitbully_book_with_gaps_is_not_written(tmp_path):
    with pytest.raises(ExportError, match="28,922 positions"):
        export_book("bitbully-8", tmp_path / "out", book_of(made_up("44444", 8), "", 8))
    assert not list(tmp_path.iterdir())


def test_rall_records_are_the_published_ones(tmp_path):
    scores = {Position.from_moves(moves).key: score for moves, score in {"": 1, "4": -1, "45": 2, "4453": -2}.items()}
    export_book("rall", tmp_path / "out", book_of(scores, "", 4))
    records = "000000000000000001 0000200000000000ff 004040000000000002 0080801000000000fe"
    assert (tmp_path / "out").read_bytes() == struct.pack("<Q", 4) + bytes.fromhex(records)


def is_dead(position, column, row):
    """c4's rule, cell by cell."""
    geometry = position.geometry

    def ray(across, up):
        cells = [(column + n * across, row + n * up) for n in range(1, 4)]
        bits = [geometry.cell(*place) for place in cells if place[0] in geometry.columns and place[1] in geometry.rows]
        return "".join("." if not position.discs & bit else "x" if position.mover & bit else "o" for bit in bits)

    lines = [(ray(across, up), ray(-across, -up)) for across, up in ((0, 1), (1, 0), (1, 1), (1, -1))]
    return all(
        len(one + other) < 3
        or (not (one and other) and (one + other)[:3:2] in ("xo", "ox"))
        or not any(side.startswith((".", "x.", "o.", "xx.", "oo.")) for side in (one, other))
        for one, other in lines
    )


@pytest.mark.parametrize(
    ("board", "root"),
    [("7x6", ROOT), ("7x6", DRAWN_GAME[:27]), ("7x6", "211123"), ("6x5", "211123"), ("8x7", "788876")],
)
def test_dead_discs_are_those_of_the_rule_applied_cell_by_cell(board, root):
    positions, geometry = games(root, len(root) + 3, board=board), Geometry.of(board)
    expected = [
        sum(geometry.cell(*place) for place in geometry.cells_of(p.discs) if is_dead(p, *place)) for p in positions
    ]
    mover, discs = np.array([(position.mover, position.discs) for position in positions], geometry.dtype).T
    assert any(expected)
    assert steininger.dead_discs(geometry, mover, discs).tolist() == expected


def test_steininger_hashes_are_the_published_ones():
    hashes = {
        "": 4432676798593,
        "4": 4432678895745,
        "43": 4432681009281,
        "45": 4432681009281,
        "21112333": 4432676946827,
    }
    assert {moves: steininger.hashes_of(STANDARD, code(moves))[0][0] for moves in hashes} == hashes


def test_steininger_hashes_on_8x7_are_those_in_the_book_that_comes_with_c4():
    geometry = Geometry.of("8x7")
    hashes = {"111111": 72340172838076757, "111888": 720858519179428109, "811185": 504685741360611594}
    assert {moves: steininger.hashes_of(geometry, code(moves, geometry))[0][0] for moves in hashes} == hashes


@pytest.mark.parametrize(
    ("board", "root", "plies"),
    [("7x6", ROOT, 3), ("7x6", DRAWN_GAME[:27], 6), *((board, TOYS[board]["root"], 2) for board in ("6x5", "8x7"))],
)
def test_steininger_rows_give_a_best_move_from_either_side_deepest_first(tmp_path, solver, board, root, plies):
    depth, geometry = len(root) + plies, Geometry.of(board)
    export_book("steininger", tmp_path / "out", book_of(proven(root, depth, board=board), root, depth, board=board))
    header, *lines, end = (tmp_path / "out").read_text().split("\n")
    rows = {hash: (move, score) for hash, move, score in (map(int, line.split(",")) for line in lines)}
    assert (header, end, len(rows)) == ("hash,move,score", "", len(lines))
    ply_of = {}
    for position in [side for p in games(root, depth - 1, board=board) for side in (p, p.mirror())]:
        (hash,), (mirrored,) = steininger.hashes_of(geometry, code_of(position))
        move, score = rows[hash]
        move = geometry.width - 1 - move if mirrored else move
        assert solver.score(position) == solver.columns(position)[move].score == score
        ply_of[hash] = position.ply
    assert [ply_of[hash] for hash in rows] == sorted(ply_of.values(), reverse=True)


def test_uci_rows_are_the_published_ones_and_leave_out_threats(tmp_path):
    scores = {"44444433": 16, "11111122": 0, "12121233": 18, "12123272": 1}
    export_book("uci", tmp_path / "out", book_of({Position.from_moves(m).key: s for m, s in scores.items()}, "", 8))
    assert sorted((tmp_path / "out").read_text().splitlines()) == [
        ",".join("b" * 12 + "xobbbb" + "xoxoxo" + "b" * 18) + ",win",
        ",".join("xoxoxo" + "xobbbb" + "b" * 30) + ",draw",
    ]


@pytest.mark.parametrize(
    ("format", "root", "book_depth", "exact", "depth", "message"),
    [
        ("pons", "", 10, False, None, "needs exact scores.*`c4book build --depth 10 --exact`"),
        ("rall", "44", 6, False, None, "`c4book build --depth 6 --exact --root 44`"),
        ("bitbully-12", "", 10, True, None, "needs a book of depth 12.*`c4book build --depth 12`"),
        ("bitbully-8", "44", 10, True, None, "missing position as a win.*`c4book build --depth 8`"),
        ("bitbully-12-distances", "", 12, False, None, "`c4book build --depth 12 --exact`"),
        ("steininger", "", 4, True, 4, "`c4book build --depth 5 --exact`"),
        ("steininger", "", 0, True, None, "`c4book build --depth 1 --exact`"),
        ("csv", "", 4, False, 6, "`c4book build --depth 6`"),
        ("csv", "", 4, False, 30, "lower --depth"),
        ("csv", "44", 4, False, 1, "starts at 2 discs"),
        ("uci", ROOT, DEPTH, False, None, "starts at 14.*`c4book build --depth 8`"),
        ("uci", "", 10, False, 10, "exactly 8 discs"),
        ("pons", DRAWN_GAME[:30], 33, True, None, "add --depth 31"),
    ],
)
def test_an_export_that_would_be_misread_is_refused(tmp_path, format, root, book_depth, exact, depth, message):
    with pytest.raises(ExportError, match=message):
        export_book(format, tmp_path / "out", book_of({}, root, book_depth, exact), depth=depth)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("format", "board", "message"),
    [
        *((format, "6x5", f"{format} is only for the 7x6 board.* for 6x5") for format in ("rall", "uci", "bitbully-8")),
        ("pons", "10x4", "up to 9 columns"),
        ("pons", "8x8", "at most 64"),
        ("steininger", "10x6", "at most 64"),
        ("steininger", "6x5", "`c4book build --depth 1 --exact --board 6x5`"),
    ],
)
def test_a_board_that_a_format_cannot_hold_is_refused_by_name(tmp_path, format, board, message):
    with pytest.raises(ExportError, match=message):
        export_book(format, tmp_path / "out", book_of({}, "", 0, board=board))


def test_an_unknown_format_is_answered_with_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="choose one of pons, "):
        export_book("xlsx", tmp_path / "out", proven_book())


def test_not_even_force_writes_over_the_book(tmp_path):
    path = save(proven_book(), tmp_path / "book.c4b")
    with pytest.raises(OutputError, match="also the input"):
        export_book("csv", path, Book(path), force=True)
