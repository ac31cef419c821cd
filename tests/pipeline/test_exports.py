import csv
import json
import sqlite3
import struct
from contextlib import closing

import numpy as np
import pyarrow.parquet as pq
import pytest

from c4book import Book, export_book
from c4book.exports import bitbully, pons, steininger
from c4book.exports.formats import ExportError
from c4book.files import OutputError
from c4solver import InputError, Outcome, Position, bitboard
from c4solver.geometry import STANDARD
from c4solver.scores import win_now
from toy_books import DRAWN_GAME, ROOT, book_of, games, made_up, proven, proven_book, save

DEPTH = len(ROOT) + 3


def code(moves):
    position = Position.from_moves(moves)
    return np.array([bitboard.encode(STANDARD, position.mover, position.discs)])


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
            {name: (int(text) if name.startswith(numeric) else text) if text else None for name, text in row.items()}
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


def test_depth_cuts_an_export_short_and_keeps_its_column_scores(tmp_path):
    export_book("jsonl", tmp_path / "out", book_of(made_up("", 3), "", 3), depth=1)
    rows = read_table(tmp_path / "out", "jsonl")
    assert sorted(row["moves"] for row in rows) == ["", "1", "2", "3", "4"]
    assert all(row["score_1"] is not None for row in rows)


def pons_key(position):
    def spelled(columns):
        digits = ""
        for column in columns:
            cells = [STANDARD.cell(column, row) for row in STANDARD.rows if position.discs & STANDARD.cell(column, row)]
            digits += "".join("1" if position.mover & bit else "2" for bit in cells) + "0"
        return int(digits, 3)

    return min(spelled(STANDARD.columns), spelled(reversed(STANDARD.columns))) // 3


def pons_score(data, position):
    """A lookup as the solver does it; None for a miss."""
    width, size, key = data[3], pons.SIZES[data[5]], pons_key(position)
    assert len(data) == 6 + size * (width + 1)
    stored = int.from_bytes(data[6 + key % size * width :][:width], "little")
    value = data[6 + size * width + key % size]
    return value - 19 if value and stored == key % 256**width else None


@pytest.mark.parametrize(("moves", "key"), [("", 0), ("4", 54), ("4453", 2610), ("226744515337", 283469012)])
def test_pons_keys_are_the_published_ones(moves, key):
    assert pons.pons_keys(code(moves)).tolist() == [key]


@pytest.mark.parametrize(("root", "key_bytes"), [("44", 1), (ROOT, 2), (DRAWN_GAME[:25], 4)])
def test_pons_finds_every_position_and_no_other(tmp_path, root, key_bytes):
    depth = len(root) + 3
    values = made_up(root, depth)
    written = export_book("pons", tmp_path / "out", book_of(values, root, depth))
    data = memoryview((tmp_path / "out").read_bytes())
    assert (list(data[:5]), written) == ([7, 6, depth, key_bytes, 1], (len(values), 0))
    for position in games(root[:-1], depth - 1) | games(root, depth):
        assert pons_score(data, position) == values.get(position.key)


def test_a_crowded_pons_table_keeps_the_deeper_position_and_then_the_smaller_key(tmp_path, monkeypatch):
    monkeypatch.setattr(pons, "SIZES", {21: 53, 22: 101})
    scores = proven(ROOT, DEPTH)
    positions = [Position.from_key(key) for key in scores]
    needed = [p for p in positions if scores[p.key] not in (win_now(STANDARD, p.ply), -win_now(STANDARD, p.ply + 1))]
    kept = {pons_key(p) % 101: p for p in sorted(needed, key=lambda p: (p.ply, -pons_key(p)))}
    monkeypatch.setattr(pons, "_key_bytes", lambda size, depth: 4)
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

    def ray(across, up):
        cells = [(column + n * across, row + n * up) for n in range(1, STANDARD.width)]
        bits = [
            STANDARD.cell(*place)
            for place in cells
            if 1 <= place[0] <= STANDARD.width and 1 <= place[1] <= STANDARD.height
        ]
        return "".join("." if not position.discs & bit else "x" if position.mover & bit else "o" for bit in bits)

    lines = [(ray(across, up), ray(-across, -up)) for across, up in ((0, 1), (1, 0), (1, 1), (1, -1))]
    return all(
        len(one + other) < 3
        or (not (one and other) and (one + other)[:3:2] in ("xo", "ox"))
        or not any(side.startswith((".", "x.", "o.", "xx.", "oo.")) for side in (one, other))
        for one, other in lines
    )


def test_dead_discs_are_those_of_the_rule_applied_cell_by_cell():
    positions = [*games(ROOT, DEPTH), *games(DRAWN_GAME[:27], 30), *games("211123", 8)]
    expected = [
        sum(STANDARD.cell(*place) for place in STANDARD.cells_of(p.discs) if is_dead(p, *place)) for p in positions
    ]
    mover, discs = np.array([(position.mover, position.discs) for position in positions]).T
    assert any(expected)
    assert steininger.dead_discs(mover, discs).tolist() == expected


def test_steininger_hashes_are_the_published_ones():
    hashes = {
        "": 4432676798593,
        "4": 4432678895745,
        "43": 4432681009281,
        "45": 4432681009281,
        "21112333": 4432676946827,
    }
    assert {moves: steininger.hashes_of(code(moves))[0][0] for moves in hashes} == hashes


@pytest.mark.parametrize(("root", "plies"), [(ROOT, 3), (DRAWN_GAME[:27], 6)])
def test_a_steininger_row_gives_a_best_move_from_either_side_and_stops_one_ply_short(tmp_path, solver, root, plies):
    export_book("steininger", tmp_path / "out", proven_book(root, plies))
    header, *lines, end = (tmp_path / "out").read_text().split("\n")
    rows = {hash: (move, score) for hash, move, score in (map(int, line.split(",")) for line in lines)}
    assert (header, end, len(rows)) == ("hash,move,score", "", len(lines))
    used = set()
    for position in [side for p in games(root, len(root) + plies - 1) for side in (p, p.mirror())]:
        (hash,), (mirrored,) = steininger.hashes_of(
            np.array([bitboard.encode(STANDARD, position.mover, position.discs)])
        )
        move, score = rows[hash]
        assert solver.score(position) == solver.columns(position)[6 - move if mirrored else move].score == score
        used.add(hash)
    assert used == set(rows)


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


def test_an_unknown_format_is_answered_with_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="choose one of pons, "):
        export_book("xlsx", tmp_path / "out", proven_book())


def test_not_even_force_writes_over_the_book(tmp_path):
    path = save(proven_book(), tmp_path / "book.c4b")
    with pytest.raises(OutputError, match="also the input"):
        export_book("csv", path, Book(path), force=True)
