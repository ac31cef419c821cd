"""The reader in docs/book.md, run by the Node.js that comes with Playwright."""

import json
import re
import subprocess
from pathlib import Path

import playwright
import pytest

from c4book.book import SHIPPED, Book
from random_games import random_games
from toy_books import book_of, made_up, save

NODE = Path(playwright.__file__).parent / "driver" / "node"
(READER,) = re.findall(r"^```js\n(.*?)^```", (Path(__file__).parents[2] / "docs/book.md").read_text(), re.M | re.S)
CALLER = """
const { readFileSync } = require("fs");
const score = openBook(Uint8Array.from(readFileSync(process.argv[1])).buffer);
console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(score)));
"""


def ask(file, games):
    command = [NODE, "-e", READER + CALLER, file]
    return subprocess.run(command, input=json.dumps(games), capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("board", ["7x6", "10x6"])
def test_it_gives_the_books_values_and_none_where_the_book_has_none(board, tmp_path):
    file = SHIPPED if board == "7x6" else save(book_of(made_up("", 3, board), "", 3, board=board), tmp_path / "b.c4b")
    book = Book(file)
    symbols = book.geometry.symbols
    games = [*random_games(300, range(book.depth + 2), board=board), (symbols[:2] * 4)[:7]]
    expected = [bounds and bounds.score for bounds in map(book.get, games)]
    assert len(set(expected)) > 20
    assert json.loads(ask(file, [[symbols.index(move) + 1 for move in moves] for moves in games]).stdout) == expected


def test_it_refuses_a_book_with_a_root(tmp_path):
    file = save(book_of(made_up("4", 2), "4", 2), tmp_path / "b.c4b")
    assert "Error: not a book without a root" in ask(file, [[4]]).stderr
