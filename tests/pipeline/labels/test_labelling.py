"""What `label` adds to a row, how it tells which way columns count, and how it grades an agent."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from c4book.labels import DataFileError
from c4solver import InputError, Position
from random_games import naive_columns, naive_score
from sample_rows import GAMES, SCORES, A, lines
from toy_books import book_of, proven, save
from toy_builds import TOYS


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


@pytest.mark.usefixtures("tiny_batches")
def test_moves_that_count_from_zero_fail_the_whole_file(label, tmp_path):
    with pytest.raises(DataFileError, match=r"line 5 have a column 0.* add --zero-based"):
        label("in.csv", "moves\n3\n33\n34\n30\n", book=True)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("4457\n4053\n", '"0" is not a column'), ("4453\n4443335552221660\n", "spreadsheet has kept 15 digits")],
)
def test_a_zero_that_is_a_slip_is_one_bad_row_and_no_reason_to_advise_zero_based(label, content, cause):
    rows, _ = label("in.txt", content, book=True)
    assert (rows[0]["c4_error"], cause in rows[1]["c4_error"]) == (None, True)
    assert "zero-based" not in rows[1]["c4_error"]


def test_a_file_that_counts_both_ways_is_refused_without_that_advice(label):
    with pytest.raises(DataFileError, match=r"other rows count the other way, so bring all to one count$"):
        label("in.txt", "47\n74\n30\n03\n", book=True)


@pytest.mark.parametrize(
    ("content", "zero_based", "base"), [("4453,3\n4457,0\n", False, 0), ("3342,4\n3346,7\n", True, 1)]
)
def test_the_move_column_has_a_base_of_its_own(label, content, zero_based, base):
    options = {"book": True, "move_column": "action", "zero_based": zero_based}
    with pytest.raises(DataFileError, match=rf'column "action" has \d in line 3.* add --move-base {base}$'):
        label("in.csv", f"moves,action\n{content}", **options)
    rows, totals = label("in.csv", f"moves,action\n{content}", move_base=base, **options)
    assert (rows[0]["c4_score"], rows[0]["c4_move_is_best"], totals.moves) == (-2, False, 2)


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


def test_rates_count_only_the_rows_where_the_choice_mattered(label):
    # The columns score -2 -1 0 1 0 -1 -2 on the empty board, and -5 -5 -2 -3 -4 -2 -2 after 4453.
    content = "moves,action\n,4\n,3\n" + "4453,3\n4453,1\n4453,1\n"
    _, totals = label("in.csv", content, book=True, move_column="action")
    assert totals.kept_results == 4
    kept = {group: rate for group, rate in totals.keeping_rates.items() if rate.rows}
    assert kept == dict.fromkeys(["all", "win", "opening"], (2, 1, pytest.approx(2 / 7)))
    assert totals.best_rates["loss"] == (3, 1, pytest.approx(9 / 7))
    assert totals.best_rates["all"] == (5, 2, pytest.approx(11 / 7))


@pytest.mark.parametrize("board", ["6x5", "8x7", "10x6"])
def test_any_board_is_labelled_and_a_book_supplies_its_own(label, tmp_path, solver, board):
    root = TOYS[board]["root"]
    position = Position.from_moves(root, board)
    cells = ",".join(str(".xo".index(cell)) for cell in "".join(position.rows()))
    expected, last = [bounds and bounds.score for bounds in solver.columns(position)], position.legal_columns[-1]
    book = save(book_of(proven(root, len(root) + 1, board=board), root, len(root) + 1, board=board), tmp_path / "book")
    for content, options in [
        (f"moves,action\n{root},{last}\n", {"board": board, "move_column": "action"}),
        (f"{cells},{last}\n", {"book": book, "move_column": str(position.geometry.cell_count + 1)}),
    ]:
        (row,), _ = label("in.csv", content, **options)
        assert [value for name, value in row.items() if name.startswith("c4_column_")] == expected
        assert row["c4_move_is_best"] == (expected[last - 1] == solver.score(position))
    with pytest.raises(InputError, match=board):
        label("in.txt", root, book=book, board="5x4")


def test_a_grid_of_another_size_names_the_board_that_reads_it(label):
    assert "--board 6x5" in label("in.jsonl", str([[0] * 6] * 5))[0][0]["c4_error"]


def test_outcomes_alone_are_never_written_as_scores(label):
    rows, _ = label("in.txt", lines("{}\n"), exact=False)
    assert {row["c4_score"] for row in rows} == {None}
    assert {row["c4_column_1"] for row in rows} <= {"win", "draw", "loss", None}
    assert [row["c4_outcome"] == "win" for row in rows] == [score > 0 for score in SCORES]


def test_duplicates_and_mirrors_are_proven_once(label, monkeypatch):
    from c4solver import Solver

    asked, prove = [], Solver.prove
    monkeypatch.setattr(Solver, "prove", lambda self, keys, **how: asked.extend(keys) or prove(self, keys, **how))
    label("in.txt", lines("{}\n") * 3 + lines("{}\n").translate(str.maketrans("1234567", "7654321")))
    assert 0 < len(asked) == len(set(asked))
