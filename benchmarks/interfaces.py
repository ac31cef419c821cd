"""Every command, Python call and route, on a small input and on one about ten times as large, drawn from the seed.

"First" is the small input on a machine that has not compiled the search, for a command; in a new process, for a
Python call; and the first request, for a route. Memory is the peak of the calling process, or of the server.
BitBully, with its 12-ply book, is timed on the large input where it does the same job.

    uv run python benchmarks/interfaces.py [--seed N] [commands] [python] [routes]
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import psutil
from bitbully import bitbully_core
from bitbully_databases import BitBullyDatabases

import c4book
from c4solver import Position, Solver, read_position
from c4solver.sizes import format_size
from commands import measure
from search import fresh_game

SCALES = (1, 10)
IN_BOOK, BEYOND = range(4, 12), range(13, 25)


def games(seed: int, plies: range, count: int) -> list[str]:
    chance = random.Random(f"{seed} {plies} {count}")
    return [fresh_game(plies, chance) for _ in range(count)]


def opening(seed: int) -> str:
    return games(seed, range(8, 9), 1)[0]


def depth(scale: int, smaller: int) -> int:
    """Two more discs make about ten times the positions."""
    return smaller + 2 * (scale > 1)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peer_seconds(method: str, moves: list[str]) -> float:
    peer = bitbully_core.BitBullyCore(BitBullyDatabases.get_database_path("12-ply-dist"))

    def answer(game: str) -> None:
        board = bitbully_core.BoardCore()
        board.setBoard([int(column) - 1 for column in game])
        peer.mtdf(board, 0) if method == "score" else peer.scoreMoves(board)

    return timed(lambda: [answer(game) for game in moves])


def report(name: str, first: float, small: float, large: float, peak: int, peer: float | None = None) -> None:
    beside = f"{peer / large:.1f}x" if peer else ""
    print(f"| {name} | {first:.3f} | {small:.3f} | {large:.3f} | {format_size(peak)} | {beside} |", flush=True)


def emptied(folder: str) -> str:
    shutil.rmtree(folder, ignore_errors=True)
    return str(Path(folder).resolve())


def commands(seed: int) -> None:
    root = opening(seed)
    for scale in SCALES:
        Path(f"games{scale}.txt").write_text("\n".join(games(seed, BEYOND, 300 * scale)) + "\n")
    long_game = games(seed, range(30, 31), 1)[0]
    rooted = {n: ["--root", root, "--depth", depth(n, 12)] for n in SCALES}
    cases = {
        "`--help`": lambda n: ["--help"],
        "`solve`, 4 and 11 discs": lambda n: ["solve", long_game[: 4 if n == 1 else 11]],
        "`solve --no-book`, 8 and 4 discs": lambda n: ["solve", root[: 8 if n == 1 else 4], "--no-book"],
        "`review`, 3 and 30 moves": lambda n: ["review", long_game[: 3 * n]],
        "`label`, 300 rows to search": lambda n: ["label", f"games{n}.txt", "labelled.csv", "--force"],
        "`pipe`, 300 lines to search": lambda n: ["pipe", "--cpus", 1],
        "`plan`, 4 and 6 discs past a root": lambda n: ["plan", *rooted[n]],
        "`build`, the same": lambda n: ["build", *rooted[n], "--out", emptied(f"build{n}")],
        "`status`": lambda n: ["status", f"build{n}"],
        "`compact`": lambda n: ["compact", f"build{n}"],
        "`check --sample 20`": lambda n: ["check", f"build{n}", "--sample", 20, "--seed", seed],
        "`query`, all rows": lambda n: ["query", "from positions", "--format", "csv", "--build", f"build{n}"],
        "`export csv`, depth 8 and 10": lambda n: ["export", "csv", "book.csv", "--depth", depth(n, 8), "--force"],
        "`export rall`, the same": lambda n: ["export", "rall", f"book{n}.bin", "--depth", depth(n, 8), "--force"],
        "`import rall`": lambda n: ["import", "rall", f"book{n}.bin", "rows.csv", "--force"],
        "`verify`, on 2 cores and 1": lambda n: ["verify", "--cpus", 2 if n == 1 else 1],
        "`train --quick`, on 2 cores and 1": lambda n: [
            "train",
            "w.npy",
            "--quick",
            "--force",
            "--cpus",
            2 if n == 1 else 1,
        ],
    }
    lines = {n: Path(f"games{n}.txt").read_text() for n in SCALES}
    for name, arguments in cases.items():
        first = measure(*arguments(1), input=lines[1], env=os.environ | {"NUMBA_CACHE_DIR": emptied("kernels")})
        small, large = (measure(*arguments(n), input=lines[n]) for n in SCALES)
        method = {"pipe": "score", "label": "columns"}.get(name.split("`")[1])
        peer = method and peer_seconds(method, lines[10].split())
        report(name, first.seconds, small.seconds, large.seconds, large.peak_bytes, peer)


def each(call: Callable[[str], object], moves: list[str]) -> Callable[[], object]:
    return lambda: [call(game) for game in moves]


def boards(moves: list[str], count: int) -> np.ndarray:
    rows = [Position.from_moves(game).rows() for game in moves]
    return np.resize(
        np.array([[[".xo".index(cell) for cell in row] for row in board] for board in rows], np.int8), (count, 6, 7)
    )


def scores(moves: list[str]) -> Callable[[], object]:
    solver = Solver()
    return each(lambda game: solver.score(Position.from_moves(game)), moves)


def built(seed: int, n: int) -> str:
    return c4book.build(depth(n, 12), root=opening(seed), out=f"python{n}").folder


# Each takes the seed and the scale, prepares its input, and gives the work to time.
CALLS: dict[str, Callable[[int, int], Callable[[], object]]] = {
    "`read_position`, 2,000": lambda s, n: each(read_position, games(s, BEYOND, 2000 * n)),
    "`Book.probe`, 2,000": lambda s, n: each(c4book.Book().probe, games(s, IN_BOOK, 2000 * n)),
    "`Book.columns`, 2,000": lambda s, n: each(c4book.Book().columns, games(s, IN_BOOK, 2000 * n)),
    "`Solver.score`, 300": lambda s, n: scores(games(s, BEYOND, 300 * n)),
    "`analyze`, 100 in the book": lambda s, n: each(c4book.analyze, games(s, IN_BOOK, 100 * n)),
    "`analyze`, 30 to search": lambda s, n: each(c4book.analyze, games(s, BEYOND, 30 * n)),
    "`Analyst.move`, 5 at hard": lambda s, n: each(
        partial(c4book.Analyst().move, level="hard"), games(s, IN_BOOK, 5 * n)
    ),
    "`Analyst.review`, 3 games": lambda s, n: each(c4book.Analyst().review, games(s, range(25, 31), 3 * n)),
    "`analyze_many`, 100,000 boards": lambda s, n: partial(
        c4book.analyze_many, boards(games(s, IN_BOOK, 2000), 100_000 * n)
    ),
    "`analyze_many`, 300 to search": lambda s, n: partial(c4book.analyze_many, games(s, BEYOND, 300 * n)),
    "`label`, 10,000 in the book": lambda s, n: partial(c4book.label, f"early{n}.txt", "labelled.csv", force=True),
    "`build`, 4 and 6 discs past a root": lambda s, n: partial(built, s, n),
    "`check`, no sample": lambda s, n: partial(c4book.check, built(s, n), sample=0),
    "`connect`, and all moves": lambda s, n: (
        lambda: c4book.connect(f"python{n}").execute("from moves").to_arrow_table()
    ),
    "`export_book`, depth 8 and 10": lambda s, n: partial(
        c4book.export_book, "rall", f"{n}.bin", depth=depth(n, 8), force=True
    ),
    "`import_book`": lambda s, n: partial(c4book.import_book, "rall", f"{n}.bin", "rows.csv", force=True),
}
PEER_CALLS = {
    "`Book.probe`, 2,000": ("score", IN_BOOK, 20_000),
    "`Book.columns`, 2,000": ("columns", IN_BOOK, 20_000),
    "`Solver.score`, 300": ("score", BEYOND, 3000),
    "`analyze`, 30 to search": ("columns", BEYOND, 300),
    "`analyze_many`, 300 to search": ("columns", BEYOND, 3000),
}


def time_call(name: str, seed: int) -> None:
    """In a process of its own. The first call has other input, so that it leaves no answers in the table."""
    runs = ((seed + 1, 1, "first"), (seed, 1, "warm"), (seed, 10, "warm"))
    seconds = []
    for own_seed, scale, folder in runs:
        os.chdir(Path(os.environ["SCRATCH"], folder))
        seconds.append(timed(CALLS[name](own_seed, scale)))
    Path("seconds").write_text(" ".join(map(str, seconds)))


def python(seed: int) -> None:
    for folder in map(Path, ("first", "warm")):
        folder.mkdir()
        for scale in SCALES:
            (folder / f"early{scale}.txt").write_text("\n".join(games(seed, IN_BOOK, 10_000 * scale)))
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent), "SCRATCH": str(Path.cwd())}
    for name in CALLS:
        peak = measure("--call", name, "--seed", seed, module="interfaces", env=environment).peak_bytes
        method, *inputs = PEER_CALLS.get(name, [None])
        peer = method and peer_seconds(method, games(seed, *inputs))
        first, small, large = map(float, Path("warm/seconds").read_text().split())
        report(name, first, small, large, peak, peer)


def routes(seed: int) -> None:
    cases = {
        "/": (IN_BOOK, 100),
        "/api/health": (IN_BOOK, 100),
        "/api/book": (IN_BOOK, 100),
        "/api/lookup?pos=": (IN_BOOK, 100),
        "/api/check?pos=": (IN_BOOK, 100),
        "/api/analysis?pos=": (BEYOND, 20),
        "/api/analysis/stream?pos=": (BEYOND, 20),
        "/api/move?pos=": (BEYOND, 20),
        "/api/review?pos=": (range(25, 31), 3),
        "/api/review/stream?pos=": (range(25, 31), 3),
        "/solve?pos=": (BEYOND, 20),
        "/solve/connect4?level=10&position=": (BEYOND, 20),
        "/api/batch": (IN_BOOK, 1000),
    }
    command = [sys.executable, "-m", "c4jobs", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            client = httpx.Client(base_url=server.stdout.readline().split()[-1], timeout=60, trust_env=False)

            def ask(path: str, moves: list[str]) -> None:
                if path == "/api/batch":
                    client.post(path, json={"positions": moves}).raise_for_status()
                else:
                    for game in moves:
                        client.get(path + game if path.endswith("=") else path).raise_for_status()

            for number, (path, (plies, count)) in enumerate(cases.items()):
                inputs = (games(seed * 100 + number, plies, size) for size in (1, count, 10 * count))
                first, small, large = (timed(partial(ask, path, moves)) for moves in inputs)
                name = f"`{path.partition('?')[0]}`, {count:,}{' to search' * (plies is not IN_BOOK)}"
                report(name, first, small, large, psutil.Process(server.pid).memory_info().rss)
        finally:
            server.terminate()


def main() -> None:
    parts = {part.__name__: part for part in (commands, python, routes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--call", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.call:
        time_call(options.call, options.seed)
        return
    print("| Work, with the small input | First s | Small s | Large s | Memory | Speed against BitBully |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in options.parts or parts:
            parts[name](options.seed)


if __name__ == "__main__":
    main()
