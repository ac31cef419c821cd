import json
import os
import pty
import re
import subprocess
import sys

import pytest

from c4book import Analyst
from c4jobs.analysis_text import analysis_text
from c4solver import Position, Stop, read_position
from random_games import naive_columns, naive_score, random_games
from toy_books import ROOT, proven_book, save

SEARCH = ("--no-book", "--memory", "16MB")
LATE = random_games(5, range(33, 38))
COMMAND = [sys.executable, "-m", "c4jobs"]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return save(proven_book(), tmp_path_factory.mktemp("book") / "book.c4b")


def test_solve_draws_the_board_and_says_whose_view_the_scores_take(c4book):
    lines = c4book("solve", "55466554422442623", *SEARCH).stdout.splitlines()
    assert lines[0].split() == ["-4", "0", "-4", "-4", "0", "-7", "-12"]
    assert ["".join(line.split()) for line in lines[1:7]] == Position.from_moves("55466554422442623").rows()
    for expected in ("Scores are Yellow's", "Best: column 2 or 5.", "Do not play column 7", "0 on odd rows, 2 on even"):
        assert any(expected in line for line in lines)


def test_solve_reads_arguments_files_and_standard_input(c4book, book, tmp_path):
    grid = str(Position.from_moves(ROOT))
    (file := tmp_path / "board.txt").write_bytes(f"\ufeff{grid}\n".replace("\n", "\r\n").encode())
    asked = [(list(ROOT), ""), ([file], ""), ([], grid), (["-"], ROOT)]
    answers = [json.loads(c4book("solve", *words, "--json", "-b", book, input=text).stdout) for words, text in asked]
    assert [answer["columns"] for answer in answers] == [answers[0]["columns"]] * 4
    assert answers[0]["score"] == proven_book().probe(ROOT).score
    assert [len(answer["notes"]) for answer in answers] == [0, 1, 1, 0]


def test_an_in_book_solve_loads_nothing_slow(book):
    command = [sys.executable, "-X", "importtime", "-m", "c4jobs", "solve", ROOT, "--book", book]
    loaded = set(re.findall(r"\| +(\w+)", subprocess.run(command, capture_output=True, text=True, check=True).stderr))
    assert "numpy" in loaded
    assert not loaded & {"numba", "llvmlite", "ray", "pyarrow", "duckdb", "rich", "fastapi"}


def test_solve_marks_an_estimate_as_one(c4book):
    text = c4book("solve", "44", "--time", "0", *SEARCH).stdout
    assert text.count("(estimate") == 7
    assert "4 discs ahead: a guess, not a proof" in text
    assert "Best" not in text


@pytest.mark.parametrize("board", ["7x6", "5x4", "10x6"])
def test_what_solve_prints_reads_as_its_position(solver, board, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    analyst = Analyst(solver=solver, board=board)
    for moves in ("", "abababa", "cabababa", "aaaa", "ababbaba", *random_games(10, range(20), board=board)):
        for to_move in ("red", "yellow"):
            setup = read_position(moves, to_move=to_move, board=board)
            analysis = analyst.analyze(setup, stop=Stop(0))
            text, data = analysis_text(analysis), json.dumps(analysis.as_json())
            for pasted in (text, data):
                found = read_position(pasted, board=board)
                assert (found.position, found.to_move) == (setup.position, to_move), pasted
            top = text.split("\n\n")[0].strip()
            assert read_position(top, to_move=to_move, board=board).position == setup.position, top


def test_the_commands_take_another_board(c4book):
    moves = random_games(1, [54], board="10x6")[0]
    columns, options = naive_columns(Position.from_moves(moves, "10x6")), ("--board", "10x6", "--memory", "16MB")
    lines = c4book("solve", moves, *options).stdout.splitlines()
    assert ["".join(line.split()) for line in lines[7:9]] == ["12345678910", "abcdefghij"]
    answer = c4book("pipe", "-a", *options, input=moves).stdout.split()
    assert answer == [moves, *(str(-1000 if score is None else score) for score in columns)]
    review = json.loads(c4book("review", "10", "1", "--json", "--time", "0", *options).stdout)
    assert (review["size"], review["moves"], review["grades"][0]["column"]) == ("10x6", "ja", 10)


def test_solve_says_who_won(c4book):
    done = c4book("solve", "1212121", *SEARCH)
    assert (done.returncode, done.stdout.count("[x]")) == (0, 4)
    assert "Red has won." in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "4444444"], 'move 7 of "4444444": column 4 is full'),
        (["solve", "304"], "--zero-based"),
        (["solve", "nowhere.txt"], "cannot read nowhere.txt"),
        (["solve", "4", "--time", "soon"], "not a time limit"),
        (["solve", "4", "--book", "book.c4b"], "contradict"),
        (["review", "12121212"], "the game ended with move 7"),
        (["pipe", "-a", "--stats"], "has no -a"),
        (["solve", "...x..." + "/......." * 5], "add --notation bottom-first"),
        (["solve", "......../" * 7], "add --board 8x7"),
        (["pipe", "--board", "7x6x5"], "always four in a row"),
    ],
)
def test_bad_input_gets_one_line(c4book, tmp_path, arguments, message):
    done = c4book(*arguments, *SEARCH, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_a_terminal_sees_what_is_proven_so_far_and_that_pipe_waits():
    def on_terminal(*arguments, typed=b""):
        ours, theirs = pty.openpty()
        os.write(ours, typed)
        subprocess.run([*COMMAND, *arguments, *SEARCH], stdin=theirs, stderr=theirs, stdout=theirs, timeout=300)
        shown = os.read(ours, 1 << 16).decode()
        os.close(ours)
        os.close(theirs)
        return shown

    assert re.search(r"Proven so far:[^\r]*-\?", on_terminal("solve", "55466554422442623"))
    assert "Waiting for input" in on_terminal("pipe", typed=b"\x04")


def test_review_says_what_the_time_did_not_allow(c4book):
    text = c4book("review", "1212131", "--time", "0", *SEARCH).stdout
    assert re.search(r"7 +Red +1 +\+18 +best", text)
    assert "The time ran out" in text


def test_pipe_answers_valid_lines_and_reports_the_others(c4book):
    given = f"\ufeff{LATE[0]}\r\n1212121\n12121213\n48\n4444444\n{'4' * 30_000}\n{LATE[1]}  \n121212"
    done = c4book("pipe", *SEARCH, input=given)
    expected = [f"{moves} {naive_score(Position.from_moves(moves))}" for moves in LATE[:2]]
    assert (done.stdout.splitlines(), done.returncode) == ([*expected, "121212 18"], 1)
    assert done.stderr.splitlines()[:4] == [
        'Line 2: Invalid move 7 "1212121"',
        'Line 3: Invalid move 7 "12121213"',
        'Line 4: Invalid move 2 "48"',
        'Line 5: Invalid move 7 "4444444"',
    ]
    assert done.stderr.count("\n") == 5


def test_pipe_gives_seven_columns_or_their_signs(c4book):
    columns = [naive_columns(Position.from_moves(moves)) for moves in LATE]
    for flags, shown in ((["-a"], int), (["-a", "-w"], lambda score: (score > 0) - (score < 0))):
        done = c4book("pipe", *flags, *SEARCH, input="\n".join(LATE))
        expected = [[-1000 if score is None else shown(score) for score in row] for row in columns]
        assert [list(map(int, line.split()[1:])) for line in done.stdout.splitlines()] == expected
        assert done.returncode == 0


def test_pipe_answers_each_line_before_it_gets_the_next(book):
    command = [*COMMAND, "pipe", "--stats", "-b", book]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["timeout", "60", *command], text=True, bufsize=1, **pipes) as process:
        process.stdin.write(f"{ROOT}\n")
        assert re.fullmatch(rf"{ROOT} {proven_book().probe(ROOT).score} 0 \d+\n", process.stdout.readline())
        process.stdin.write("8\n")
        assert process.stdout.readline() == "\n"


def test_each_score_stands_apart_even_beside_full_columns(solver):
    analysis = Analyst(solver=solver).analyze("444444333333", stop=Stop(0))
    labels = [column.label if column else "n/a" for column in analysis.columns]
    assert analysis_text(analysis).splitlines()[0].split() == labels
    assert labels.count("n/a") == 2
