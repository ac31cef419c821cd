"""What interfaces.py times. Each row is a function of the `Inputs`."""

import shutil
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import c4book
from c4book.book import cut_book
from c4solver import Position, Solver, read_position
from interface_inputs import Inputs

Work = Callable[[], object]


def emptied(folder: str) -> str:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def solve(given: Inputs, position: str, *flags: object) -> list[object]:
    return ["solve", position, "--board", given.board, *flags]


def rooted(given: Inputs) -> list[object]:
    return ["--board", given.board, "--root", given.root, "--depth", given.depth, "--exact"]


def draw(given: Inputs, count: int, output: str, *flags: object) -> list[object]:
    where = ["--board", given.board, "--plies", f"{given.late_plies[0]}-{given.late_plies[-1]}"]
    return ["sample", count * given.scale, output, *where, "--seed", given.seed, "--force", *flags]


def export(given: Inputs, kind: str) -> list[object]:
    return ["export", kind, f"exported.{kind}", "--book", given.book, "--depth", given.ply, "--force"]


def query(sql: str, *flags: object) -> list[object]:
    return ["query", sql, "--output", "rows.parquet", "--force", *flags]


# Each gives a command's arguments. Standard input has 300 positions to search, times the scale.
COMMANDS: dict[str, Callable[[Inputs], list[object]]] = {
    "`--help`": lambda given: ["--help"],
    "`solve`, in the book": lambda given: ["solve", given.in_book(1)[0], "--book", given.book],
    "`solve`, with the first compile": lambda given: solve(given, given.late_position, "--wdl"),
    "`solve --no-book`, hard": lambda given: solve(given, given.hard_position, "--no-book"),
    "`solve --why --svg`, late": lambda given: solve(given, given.late_position, "--why", "--svg", "a.svg", "--force"),
    "`solve --certificate`, late": lambda given: solve(
        given, given.late_position, "--certificate", emptied(given.path("certificate"))
    ),
    "`check`, that certificate": lambda given: ["check", given.certificate],
    "`prove --exact`, hard": lambda given: [
        *("prove", given.hard_position, "--board", given.board, "--exact", "--out", emptied(given.path("proof")))
    ],
    "`status`, that proof": lambda given: ["status", given.proof],
    "`check --sample 1`, that proof": lambda given: ["check", given.proof, "--sample", 1, "--seed", given.seed],
    "`query`, that proof": lambda given: query("from parts", "--build", given.proof),
    "`solve --time 0 --book`, that proof": lambda given: solve(
        given, given.hard_position, "--time", 0, "--book", given.proof
    ),
    "`plan`": lambda given: ["plan", *rooted(given)],
    "`build`, 4 discs past a root": lambda given: ["build", *rooted(given), "--out", emptied(given.path("build"))],
    "`status`, that build": lambda given: ["status", given.build],
    "`compact`, that build": lambda given: ["compact", given.build],
    "`check --sample 20`, that build": lambda given: ["check", given.build, "--sample", 20, "--seed", given.seed],
    "`query`, that build": lambda given: query("from positions", "--build", given.build),
    "`query --book`, a ply's positions": lambda given: query(
        f"from positions where ply = {given.ply}", "--book", given.book
    ),
    "`export c4b`, to that ply": lambda given: export(given, "c4b"),
    "`export csv`, to that ply": lambda given: export(given, "csv"),
    "`import rall`, to that ply": lambda given: ["import", "rall", given.foreign_book, "rows.csv", "--force"],
    "`review`, 3 moves": lambda given: ["review", given.opening(12)[: 3 * given.scale]],
    "`label`, 100 to search": lambda given: [
        *("label", given.file("late.txt", given.to_search(100)), "labelled.csv", "--board", given.board, "--force")
    ],
    "`pipe`, 300 to search": lambda given: ["pipe", "--board", given.board, "--cpus", 1],
    "`sample --balanced`, 100": lambda given: draw(given, 100, "sample.npz", "--balanced"),
    "`sample --win-in 3`, 10": lambda given: draw(given, 10, "puzzles.csv", "--win-in", 3),
    "`verify`": lambda given: ["verify"],
    "`train --quick`": lambda given: ["train", "weights.npy", "--quick", "--force"],
}


def each(call: Callable[..., object], items: Iterable[object], **keywords: object) -> Work:
    return lambda: [call(item, **keywords) for item in items]


def read(given: Inputs, items: Iterable[object], **keywords: object) -> Work:
    return each(read_position, items, board=given.board, **keywords)


def analyst(given: Inputs) -> c4book.Analyst:
    return c4book.Analyst(given.book)


def scores(given: Inputs) -> Work:
    solver = Solver()
    return each(solver.score, [Position.from_moves(game, given.board) for game in given.to_search(100)])


def label(given: Inputs, name: str, rows: list[Any], **keywords: object) -> Work:
    output = f"labelled-{name}"
    return partial(c4book.label, given.file(name, rows), output, book=given.book, force=True, **keywords)


def select(given: Inputs, sql: str) -> Work:
    database = c4book.connect(book=given.book)
    return lambda: database.execute(sql.format(ply=given.ply)).to_arrow_table()


# Each prepares its input, and gives the work to time.
CALLS: dict[str, Callable[[Inputs], Work]] = {
    "`read_position`, 2,000 move strings": lambda given: read(given, given.in_book(2000)),
    "`read_position`, 200 numbered records": lambda given: read(
        given, list(map(given.numbered_record, given.in_book(200)))
    ),
    "`read_position`, 200 printed grids": lambda given: read(given, list(map(str, given.grids(200)))),
    "`read_position`, 200 planes": lambda given: read(given, given.planes(200), notation="red-planes"),
    "`read_position`, 200 Kaggle observations": lambda given: read(given, given.observations(200)),
    "`read_position`, 20 Kaggle episodes": lambda given: read(given, list(map(given.episode, given.in_book(20)))),
    "`Position.from_key`, 2,000": lambda given: each(Position.from_key, given.codes(2000).tolist(), board=given.board),
    "`Book.probe`, 2,000": lambda given: each(c4book.Book(given.book).probe, given.in_book(2000)),
    "`Book.columns`, 2,000": lambda given: each(c4book.Book(given.book).columns, given.in_book(2000)),
    "`Book.probe_many`, 100,000": lambda given: partial(c4book.Book(given.book).probe_many, given.codes(100_000)),
    "`cut_book`, to a ply": lambda given: partial(cut_book, c4book.Book(given.book), depth=given.ply),
    "`Solver.score`, 100": scores,
    "`analyze`, 100 in the book": lambda given: each(analyst(given).analyze, given.in_book(100)),
    "`analyze`, 10 to search": lambda given: each(analyst(given).analyze, given.to_search(10)),
    "`Analyst.reason`, 10 to search": lambda given: each(analyst(given).reason, given.to_search(10)),
    "`Analyst.move`, 3 at hard": lambda given: each(analyst(given).move, given.in_book(3), level="hard"),
    "`Analyst.review`, 1 game": lambda given: each(analyst(given).review, given.to_search(1)),
    "`analyze_many`, 20,000 boards": lambda given: partial(c4book.analyze_many, given.grids(20_000), book=given.book),
    "`analyze_many`, 100 to search": lambda given: partial(c4book.analyze_many, given.to_search(100), book=given.book),
    "`label`, 5,000 move strings": lambda given: label(given, "moves.txt", given.in_book(5000)),
    "`label`, 2,000 Kaggle observations": lambda given: label(given, "kaggle.jsonl", given.observations(2000)),
    "`connect`, a ply's outcomes": lambda given: select(given, "select outcome from positions where ply = {ply}"),
    "`connect`, a ply's moves": lambda given: select(given, "from moves where ply = {ply}"),
    "`connect`, a ply's boards": lambda given: select(given, "select board(key) from positions where ply = {ply} - 1"),
    "`sample`, 100": lambda given: partial(
        c4book.sample, 100 * given.scale, "a.csv", plies=given.late_plies, board=given.board, seed=1, force=True
    ),
    "`certify`, late": lambda given: partial(c4book.certify, given.late_position, "a", board=given.board, force=True),
    "`prove`, hard": lambda given: partial(c4book.prove, given.hard_position, board=given.board, out=emptied("b")),
    "`check`, a build with no sample": lambda given: partial(c4book.check, given.build, sample=0),
    "`export_book`, `rall` to a ply": lambda given: partial(
        c4book.export_book, "rall", "a.bin", depth=given.ply, force=True
    ),
    "`import_book`, the same": lambda given: partial(
        c4book.import_book, "rall", given.foreign_book, "a.csv", force=True
    ),
}

# Each gives an address and the positions to ask it about: one a request, or all in a batch.
ROUTES: dict[str, Callable[[Inputs], tuple[str, list[Any]]]] = {
    "`/`, 30": lambda given: ("/", given.in_book(30)),
    "`/api/health`, 30": lambda given: ("/api/health", given.in_book(30)),
    "`/api/book`, 30": lambda given: ("/api/book", given.in_book(30)),
    "`/api/boards`, 30": lambda given: ("/api/boards", given.in_book(30)),
    "`/api/lookup`, 30": lambda given: ("/api/lookup?pos=", given.in_book(30)),
    "`/api/check`, 30": lambda given: ("/api/check?pos=", given.in_book(30)),
    "`/api/analysis`, 10 to search": lambda given: ("/api/analysis?pos=", given.to_search(10)),
    "`/api/analysis/stream`, 11 to search": lambda given: ("/api/analysis/stream?pos=", given.to_search(11)),
    "`/api/reason`, 12 to search": lambda given: ("/api/reason?pos=", given.to_search(12)),
    "`/api/move`, 13 to search": lambda given: ("/api/move?pos=", given.to_search(13)),
    "`/solve`, 14 to search": lambda given: ("/solve?pos=", given.to_search(14)),
    "`/solve/connect4`, 15 to search": lambda given: ("/solve/connect4?level=10&position=", given.to_search(15)),
    "`/api/review`, 2 games": lambda given: ("/api/review?pos=", given.to_search(2)),
    "`/api/review/stream`, 3 games": lambda given: ("/api/review/stream?pos=", given.to_search(3)),
    "`/api/batch`, 1,000 move strings": lambda given: ("/api/batch", given.in_book(1000)),
    "`/api/batch`, 1,000 grids": lambda given: ("/api/batch", given.grids(1000).tolist()),
}

ONE_SIZE = ("`--help`", "`solve`, in", "`solve`, with", "`plan`", "`verify`", "`train")
"""How the names of those rows begin that have no larger input."""

ONLY_7X6 = (
    "`--help`",
    "`verify`",
    "`train",
    "`import",
    "`export_book`",
    "`review`",
    "`Analyst.review`",
    "`/api/review",
)
"""And of those with no wide board. A review there would have to solve the opening."""

# What BitBully is asked beside the large input on 7x6.
PEER: dict[str, tuple[str, Callable[[Inputs], list[str]]]] = {
    "`Book.probe`, 2,000": ("score", lambda given: given.in_book(2000)),
    "`Book.columns`, 2,000": ("columns", lambda given: given.in_book(2000)),
    "`Solver.score`, 100": ("score", lambda given: given.to_search(100)),
    "`analyze`, 10 to search": ("columns", lambda given: given.to_search(10)),
}
