import gzip
import json
from collections import Counter

import numpy as np
import pytest

import c4book
from c4book.samples import sampling, stock
from c4book.samples.plies import chosen_plies, spell_plies
from c4solver import Geometry, InputError, Position
from c4solver.notation import read_many
from random_games import naive_cells, naive_columns

SEARCH = {"memory": "32MB", "seed": 1, "force": True}


@pytest.fixture
def sample(tmp_path):
    """Returns the rows that were written, and the totals."""

    def run(count, **options):
        done = c4book.sample(count, tmp_path / "out.jsonl", **SEARCH | options)
        return [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()], done

    return run


def keys(rows):
    return {Position.from_moves(row["moves"]).key for row in rows}


@pytest.mark.parametrize(("board", "plies"), [("7x6", [34, 37, 41]), ("5x4", [12, 15, 19]), ("10x6", [53, 55, 58])])
def test_scores_are_the_naive_searchs_and_plies_are_even(sample, board, plies):
    rows, done = sample(30, board=board, plies=plies)
    assert Counter(len(row["moves"]) for row in rows) == done.plies == dict.fromkeys(plies, 10)
    assert Counter(row["c4_outcome"] for row in rows) == Counter(done.outcomes)
    for row in rows:
        position = Position.from_moves(row["moves"], board)
        assert [row[f"c4_column_{column}"] for column in position.geometry.columns] == naive_columns(position)


@pytest.mark.parametrize("ending", ["csv", "txt", "jsonl", "parquet", "csv.gz"])
@pytest.mark.parametrize("exact", [True, False])
def test_the_file_is_what_label_makes_of_its_moves(sample, tmp_path, ending, exact):
    rows, _ = sample(40, plies="0-9")
    (tmp_path / "moves.jsonl").write_text("".join(json.dumps({"moves": row["moves"]}) + "\n" for row in rows))
    sampled, labelled = tmp_path / f"sampled.{ending}", tmp_path / f"labelled.{ending}"
    c4book.sample(40, sampled, plies="0-9", exact=exact, prefix="x", **SEARCH)
    c4book.label(tmp_path / "moves.jsonl", labelled, exact=exact, prefix="x")
    if ending == "txt":
        assert sampled.read_text().startswith("moves\txoutcome\txscore\t")
    else:
        assert sampled.read_bytes() == labelled.read_bytes()
    if ending == "csv.gz":
        assert len(gzip.decompress(sampled.read_bytes()).splitlines()) == 41


def test_balance_spread_and_distinctness_hold_across_batches(sample, monkeypatch):
    monkeypatch.setattr(sampling, "BATCH_ROWS", 100)
    rows, done = sample(601, plies="1-6", balanced=True)
    assert len(keys(rows)) == done.rows == 601
    assert sorted(Counter(row["c4_outcome"] for row in rows).values()) == [200, 200, 201]
    draws = Counter(len(row["moves"]) for row in rows if row["c4_outcome"] == "draw")
    # The first three plies have no more draws than these.
    assert [draws[1], draws[2], draws[3], *sorted([draws[4], draws[5], draws[6]])] == [1, 6, 29, 54, 55, 55]
    assert len({(len(row["moves"]), row["c4_outcome"]) for row in rows[-30:]}) > 6


def test_a_request_for_all_positions_of_some_plies_is_filled(sample):
    rows, done = sample(1 + 4 + 25 + 121, plies="0-3")
    assert (len(keys(rows)), done.plies, done.shortfall) == (151, {0: 1, 1: 4, 2: 25, 3: 121}, None)


def test_a_request_that_cannot_be_filled_says_why_and_stays_balanced(sample, caplog):
    rows, done = sample(1000, plies="2-3", balanced=True)
    assert Counter(row["c4_outcome"] for row in rows) == dict.fromkeys(["win", "draw", "loss"], 5 + 18)
    assert done.shortfall.startswith("Found only 69 of the 1,000 positions")
    assert "no new lost position with 2-3 discs" in caplog.text


def test_the_seed_alone_decides_the_file(tmp_path):
    def content(**options):
        c4book.sample(12, tmp_path / "out.npz", plies="11,30", **SEARCH | options)
        return (tmp_path / "out.npz").read_bytes()

    first = content(cpus=1, balanced=True)
    assert content(cpus=3, balanced=True, book=False, memory="1MB") == first != content(seed=2, balanced=True)


def test_a_seed_that_was_chosen_draws_the_sample_again(sample):
    (rows, done), (others, _) = sample(20, plies=9, seed=None), sample(20, plies=9, seed=None)
    assert sample(20, plies=9, seed=done.seed)[0] == rows != others


@pytest.mark.parametrize(("board", "plies", "win_in"), [("7x6", "33-34", 1), ("7x6", "33-34", 3), ("10x6", "53", 2)])
def test_a_puzzle_has_one_fastest_move_and_a_solution_of_best_moves(sample, board, plies, win_in):
    rows, _ = sample(6, board=board, plies=plies, win_in=win_in)
    assert len(rows) == 6
    for row in rows:
        position = Position.from_moves(row["moves"], board)
        columns = [position.geometry.symbols.index(symbol) + 1 for symbol in row["c4_solution"]]
        assert (len(columns), row["c4_best"]) == (2 * win_in - 1, columns[:1])
        assert naive_columns(position).count(row["c4_score"]) == 1
        for column in columns:
            scores = naive_columns(position)
            assert scores[column - 1] == max(score for score in scores if score is not None)
            position = position.play(column)
        assert position.won


def test_arrays_hold_what_the_table_does(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "BATCH_ROWS", 16)
    rows, _ = sample(40, plies="0,7,8,36")
    c4book.sample(40, tmp_path / "out.npz", plies="0,7,8,36", **SEARCH)
    arrays = dict(np.load(tmp_path / "out.npz"))
    moves = [row["moves"] for row in rows]
    assert arrays["moves"].tolist() == moves
    assert arrays["board"].tolist() == list(map(naive_cells, moves))
    assert read_many(arrays["planes"], notation="planes").mover.tolist() == read_many(moves).mover.tolist()
    for index, row in enumerate(rows):
        columns = [row[f"c4_column_{column}"] for column in range(1, 8)]
        assert arrays["c4_columns"][index].tolist() == [-128 if score is None else score for score in columns]
        assert (np.flatnonzero(arrays["c4_best"][index]) + 1).tolist() == row["c4_best"]
        assert (arrays["c4_score"][index], arrays["c4_outcome"][index]) == (row["c4_score"], np.sign(row["c4_score"]))


def test_arrays_of_puzzles_on_a_wide_board(tmp_path):
    c4book.sample(4, tmp_path / "out.npz", board="10x6", plies=54, win_in=1, **SEARCH)
    arrays = dict(np.load(tmp_path / "out.npz"))
    for grid, moves, solution in zip(arrays["board"], arrays["moves"], arrays["c4_solution"], strict=True):
        assert ["".join(".xo"[cell] for cell in row) for row in grid] == list(Position.from_moves(moves, "10x6").rows())
        assert Position.from_moves(moves + solution, "10x6").won


@pytest.mark.parametrize(
    ("given", "board", "spelt"),
    [
        (None, "7x6", "0-41"),
        (None, "5x4", "0-19"),
        (None, "8x7", "26-55"),
        (" All", "8x7", "0-55"),
        ("38-, 4 ,8 - 9,9..10", "7x6", "4,8-10,38-41"),
        (np.arange(3), "7x6", "0-2"),
        (0, "7x6", "0"),
    ],
)
def test_plies_as_people_give_them(given, board, spelt):
    assert spell_plies(chosen_plies(given, Geometry.of(board))) == spelt


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"count": 0}, "1 or more, not 0"),
        ({"count": 2.5}, "whole number"),
        ({"seed": -1}, "the seed must be"),
        ({"plies": "8-42"}, "no ply 42: .* 0 to 41 discs"),
        ({"plies": "9-4"}, "write 4-9"),
        ({"plies": "4;5"}, "not a ply"),
        ({"plies": []}, "no plies"),
        ({"plies": [4.5]}, "no ply 4.5"),
        ({"plies": "40-", "balanced": True}, "no won position can be drawn with 40-41 discs: choose among plies 0-39"),
        ({"plies": 0, "balanced": True}, "gave no lost position with 0 discs"),
        ({"plies": 5, "win_in": 1}, "choose among plies 6-41"),
        ({"plies": 2, "win_in": 3}, "gave no win in 3"),
        ({"win_in": 22}, "no room for a win in 22"),
        ({"win_in": 2, "balanced": True}, "cannot be balanced"),
        ({"win_in": 2, "exact": False}, "need exact scores"),
        ({"output": "out.xlsx"}, r"end it in \.csv .* or \.npz"),
        ({"output": "out.npz.gz"}, "compressed already"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(stock, "PATIENCE", 1000)
    with pytest.raises(InputError, match=cause):
        c4book.sample(**{"count": 9, "output": "out.npz"} | options)
    assert not list(tmp_path.iterdir())
