"""The analysis commands with their default, the shipped book."""

import csv
import json

import pytest

GRID = ".......\n" * 4 + "...o...\n...xx.."


@pytest.mark.parametrize(
    ("position", "columns"),
    [
        ("", [-2, -1, 0, 1, 0, -1, -2]),
        ("4453", [-5, -5, -2, -3, -4, -2, -2]),
        ("444444", [-1, 0, 1, None, 1, 0, -1]),
        ("44445", [-17, -17, 2, -17, -17, 2, -17]),
        (GRID, [-18, -18, 2, -18, -18, 2, -18]),
    ],
)
def test_early_positions_come_from_the_book(c4book, position, columns):
    answer = json.loads(c4book("solve", position, "--json").stdout)
    assert [column and column["score"] for column in answer["columns"]] == columns
    assert answer["score"] == max(score for score in columns if score is not None)
    assert (answer["searched"], answer["ply"] + len(answer["line"])) == (False, 12)


def test_pipe_speaks_the_published_examples(c4book):
    assert c4book("pipe", input="\n4453\n").stdout == " 1\n4453 -2\n"
    assert c4book("pipe", "-a", input="444444\n").stdout == "444444 -1 0 1 -1000 1 0 -1\n"


def test_pipe_gives_the_published_scores_of_the_hardest_set(c4book, shared_data):
    published = (shared_data / "pons" / "begin-hard.txt").read_text().splitlines()
    assert c4book("pipe", input="\n".join(line.split()[0] for line in published)).stdout.splitlines() == published


def test_review_finds_where_the_result_turned(c4book):
    review = json.loads(c4book("review", "4453627", "--json").stdout)
    assert (review["turning_points"], review["winner"], review["complete"]) == ([3, 6], "red", True)
    assert [(move["grade"], move["better"]) for move in review["grades"][1:3]] == [("best", []), ("loses", [4])]
    assert "The result turned at move 3, where Red went from a win to a loss." in c4book("review", "4453627").stdout


def test_label_agrees_with_every_row_of_the_uci_data(c4book, shared_data, tmp_path):
    assert c4book("label", shared_data / "uci-connect4.csv.gz", tmp_path / "out.csv").returncode == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert len(rows) == 67_557
    assert all(row["outcome"] == row["c4_outcome"] for row in rows)
