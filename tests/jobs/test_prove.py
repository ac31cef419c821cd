"""`c4book prove`, and the commands that take its folder."""

import json
import re

import pytest


def test_the_empty_board_is_the_default_and_is_set_beside_the_published_result(c4book, tmp_path):
    text = c4book("prove", "--board", "5x4", cwd=tmp_path, input="4453").stdout
    assert text.startswith("The outcome of the empty 5x4 board, with Red to move, is proven.\n")
    assert re.search(r"Result: +Red draws\nMove: +column \d\n", text)
    assert "Red draws, by Tromp and Steininger. This agrees" in text
    proof = json.loads(c4book("prove", "--board", "5x4", "--json", cwd=tmp_path).stdout)
    assert (proof["outcome"], proof["score"], proof["runs"], proof["folder"]) == ("draw", 0, 2, "outputs/proof-5x4")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["1212121"], "the game is over"),
        (["4444444"], "column 4 is full"),
        (["--board", "99x99"], "99x99"),
        (["--memory", "1"], "too small"),
        (["--out", "ftp://somewhere"], "neither a folder"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_folder(arguments, cause, c4book, tmp_path):
    result = c4book("prove", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())
