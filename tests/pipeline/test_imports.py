import csv
import gzip
import struct

import numpy as np
import pytest

from c4book import export_book, import_book
from c4book.exports import bitbully
from c4book.exports.formats import ForeignFileError
from c4solver import InputError, Position
from toy_books import ROOT, batch, book_of, proven, proven_book

DEPTH = len(ROOT) + 3
HEADER = ",".join(f"{column}{row}" for column in "abcdefg" for row in range(1, 7)) + ",class"
WIN = ",".join("b" * 12 + "xobbbb" + "xoxoxo" + "b" * 18) + ",win"
LOSS = ",".join("xbbbbb" + "obbbbb" + "bbbbbb" + "xoxoxo" + "b" * 18) + ",loss"
EIGHT_DISCS = {"44444433": 16, "44444412": -1, "11111122": 0}


def by_key(scores):
    return {Position.from_moves(moves).key: score for moves, score in scores.items()}


@pytest.fixture
def imported(tmp_path):
    def run(format, content, book=None, name="in", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        book = book or book_of(by_key(EIGHT_DISCS), "", 8)
        comparison = import_book(format, tmp_path / name, tmp_path / "out.csv", book, force=True, **options)
        with (tmp_path / "out.csv").open() as file:
            return comparison, list(csv.DictReader(file))

    return run


def exported(tmp_path, format, book):
    export_book(format, tmp_path / "exported", book)
    return (tmp_path / "exported").read_bytes()


def test_our_own_export_comes_back_as_rows_that_agree(tmp_path, imported):
    comparison, rows = imported("rall", exported(tmp_path, "rall", proven_book()), proven_book())
    assert {Position.from_moves(row["moves"]).key: int(row["score"]) for row in rows} == proven(ROOT, DEPTH)
    assert comparison.verdicts == {"agrees": len(rows)}


@pytest.mark.parametrize(("exact", "differing"), [(True, 2), (False, 1)])
def test_a_wrong_value_is_reported_as_far_as_our_book_can_tell(tmp_path, imported, exact, differing):
    theirs = by_key({"44444433": 15, "44444412": 0, "11111122": 0, "444": 1})
    content = exported(tmp_path, "rall", book_of(theirs, "", 8))
    comparison, _ = imported("rall", content, book_of(by_key(EIGHT_DISCS), "", 8, exact))
    assert comparison.verdicts == {"differs": differing, "agrees": 3 - differing, "unchecked": 1}
    assert ("draw", "loss") in [(row["outcome"], row["our_outcome"]) for row in comparison.examples]


def test_a_loss_that_a_bitbully_book_lacks_is_a_disagreement(imported):
    comparison, rows = imported("bitbully-8", bitbully.EIGHT.encode(*batch(by_key({"11111122": 0}))).tobytes())
    assert comparison.verdicts == {"agrees": 2, "missing": 1}
    assert Position.from_moves(rows[-1]["moves"]).key == Position.from_moves("44444412").key
    assert (rows[-1]["outcome"], rows[-1]["our_outcome"]) == ("win", "loss")


def reversed_fields(line):
    return ",".join(reversed(line.split(",")))


@pytest.mark.parametrize(
    "text",
    [
        f"{WIN}\n{LOSS}",
        f"\ufeff{HEADER}\r\n{WIN}\r\n\r\n{LOSS}\r\n",
        f"Connect 4, by outcome\n\n{HEADER}\n{WIN}\n,,,\n{LOSS},,\n".upper(),
        f"{HEADER}\n{WIN}\n{LOSS}\n".replace(",", "; "),
        f"{WIN}\n{LOSS}\n".replace(",", "\t"),
        f",{HEADER}\n0,{WIN}\n1,{LOSS}\n",
        "\n".join(map(reversed_fields, (HEADER, WIN, LOSS))),
        f"Connect 4 data\n{WIN}\n{LOSS}\n".replace(",", " "),
        f"0,{WIN}\n1,{LOSS}\n",
    ],
    ids=["bare", "windows", "title", "semicolons", "tabs", "index", "reordered", "spaces", "bare index"],
)
def test_uci_rows_are_read_however_they_were_saved(imported, text):
    comparison, rows = imported("uci", text)
    assert comparison.verdicts == {"agrees": 2}
    assert [row["outcome"] for row in rows] == ["win", "loss"]


def test_a_gzipped_uci_file_is_read(imported):
    assert imported("uci", gzip.compress(WIN.encode()), name="in.csv.gz")[0].verdicts == {"agrees": 1}


def test_a_file_past_the_limit_is_refused_even_when_packed(imported):
    with pytest.raises(ForeignFileError, match="larger than 64 MB"):
        imported("bitbully-8", gzip.compress(bytes(1 << 20)) * 65, name="in.dat.gz")


def test_a_table_takes_the_options_of_label_and_no_other_file_does(imported):
    assert imported("uci", f"{LOSS[:30]}\n{WIN}", skip_rows=1)[0].verdicts == {"agrees": 1}
    with pytest.raises(InputError, match="no table"):
        imported("rall", b"", skip_rows=1)


def test_the_rows_are_gzipped_if_their_name_says_so_and_never_called_parquet(tmp_path):
    (tmp_path / "in").write_text(WIN)
    import_book("uci", tmp_path / "in", tmp_path / "out.csv.gz")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).endswith(b",agrees\n")
    with pytest.raises(InputError, match=r"end it in \.csv"):
        import_book("uci", tmp_path / "in", tmp_path / "out.parquet")


def test_a_book_may_be_given_by_its_path(tmp_path):
    export_book("c4b", tmp_path / "ours.c4b", depth=1)
    export_book("rall", tmp_path / "theirs.bin", tmp_path / "ours.c4b")
    comparison = import_book("rall", tmp_path / "theirs.bin", tmp_path / "out.csv", str(tmp_path / "ours.c4b"))
    assert comparison.verdicts == {"agrees": 5}


def test_a_book_of_another_board_is_refused_by_name(imported):
    with pytest.raises(InputError, match=r"uci is only for the 7x6 board.* 6x5"):
        imported("uci", WIN, book_of({}, "", 0, board="6x5"))


def test_a_uci_outcome_is_the_first_players_even_when_the_second_is_to_move(imported):
    _, rows = imported("uci", ",".join("b" * 18 + "x" + "b" * 23) + ",win")
    assert [(row["moves"], row["outcome"]) for row in rows] == [("4", "loss")]


def test_a_board_that_no_game_reaches_has_no_moves(imported):
    _, rows = imported("uci", ",".join("ox" + "b" * 40) + ",win\n" + WIN)
    assert [(len(row["moves"]), row["verdict"]) for row in rows] == [(0, "unchecked"), (8, "agrees")]


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("uci", HEADER, "no row of 42 cells"),
        ("uci", f"{WIN}\n{WIN[2:]}", "line 2: the row has 42 fields"),
        ("uci", f"{WIN[:30]}\n{WIN}", "line 1: the row has 16 fields"),
        ("uci", WIN[:-4], "needs one outcome"),
        ("uci", f"{WIN}\nq{WIN[1:]}", "line 2: cell a1 is 'q'"),
        ("uci", WIN.replace("win", "1"), "the outcome is '1'"),
        ("uci", f"{WIN}\nx{WIN[1:]}".replace("x,o,b", "x,b,o"), "line 1: a disc floats"),
        ("uci", WIN.encode("utf-16"), "not UTF-8"),
        ("rall", b"", "is empty"),
        ("rall", struct.pack("<QQb", 2, 0, 1), "does not fit the count"),
        ("rall", struct.pack("<QQbQb", 2, 0, 1, 1 << 55, 1), "record 2 "),
        ("rall", struct.pack("<QQb", 1, 0, 50), "record 1 "),
        ("bitbully-12", bytes.fromhex("997762ecba"), "no multiple of 4"),
        ("bitbully-12", bytes.fromhex("177669" * 4), "record 1 "),
        ("bitbully-12-distances", bytes.fromhex("997762ecbb"), "record 1 "),
        ("bitbully-8", np.random.default_rng(0).bytes(3000), "not BitBully's 8-ply book"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_of_another_kind_is_refused_and_nothing_is_written(tmp_path, imported, format, content, message):
    with pytest.raises(ForeignFileError, match=message):
        imported(format, content)
    assert [file.name for file in tmp_path.iterdir()] == ["in"]
