"""Every command, Python call and route, on a small input and on one about ten times as large, on 7x6 and on 10x6.

    uv run python benchmarks/interfaces.py --write             # all rows, into interfaces.md, in about five minutes
    uv run python benchmarks/interfaces.py query /api/batch    # the rows whose names hold one of these words

interface_rows.py has the rows, and interfaces.md explains the table.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

import c4book
from c4solver import STANDARD, Geometry
from c4solver.sizes import format_size
from commands import measure
from interface_inputs import WIDE, Inputs
from interface_rows import CALLS, COMMANDS, ONE_SIZE, ONLY_7X6, PEER, ROUTES, Work, emptied

PAGE = Path(__file__).resolve().with_suffix(".md")
HEAD = "| Work, with the small input | 7x6 small | Large | Memory | 10x6 small | Large | Memory | Against BitBully |"
RULE = "|---|--:|--:|--:|--:|--:|--:|--:|"


class Timing(NamedTuple):
    """Of one row on one board: the seconds at each scale."""

    seconds: list[float]
    peak_bytes: int

    def cells(self) -> list[str]:
        small, *large = (f"{seconds:.3f}" for seconds in self.seconds)
        return [small, "".join(large), format_size(self.peak_bytes)]


class Service(NamedTuple):
    client: httpx.Client
    process: psutil.Process


def timed(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def scaled(name: str, geometry: Geometry, seed: int) -> list[Inputs]:
    return [Inputs(geometry, scale, seed) for scale in ((1,) if name.startswith(ONE_SIZE) else (1, 10))]


def time_command(name: str, inputs: list[Inputs]) -> Timing:
    environment = os.environ | ({"NUMBA_CACHE_DIR": emptied("kernels")} if "compile" in name else {})
    runs = [measure(*COMMANDS[name](given), input="\n".join(given.to_search(300)), env=environment) for given in inputs]
    return Timing([run.seconds for run in runs], runs[-1].peak_bytes)


def time_call(name: str, inputs: list[Inputs]) -> Timing:
    """In a process of its own, for the sake of its memory."""
    for given in inputs:  # Makes the builds that the row needs, which are not to count.
        CALLS[name](given)
    arguments = ["--call", name, inputs[0].board, "--seed", inputs[0].seed]
    peak = measure(*arguments, module="interfaces", env=os.environ | {"PYTHONPATH": str(PAGE.parent)}).peak_bytes
    return Timing(list(map(float, Path("seconds").read_text().split())), peak)


def run_call(name: str, board: str, seed: int) -> None:
    """A first call pays for the imports. So that it leaves no answers in the table, its input is a third one."""
    geometry = Geometry.of(board)
    CALLS[name](Inputs(geometry, 1, seed, warming_up=True))()
    seconds = [timed(CALLS[name](given)) for given in scaled(name, geometry, seed)]
    Path("seconds").write_text(" ".join(map(str, seconds)))


@contextmanager
def serving(given: Inputs) -> Iterator[Service]:
    command = [sys.executable, "-m", "c4jobs", "serve", "--port", "0", "--board", given.board, "--book", given.book]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().split()[-1], timeout=60, trust_env=False) as client:
                client.get("/api/reason", params={"pos": given.late_position}).raise_for_status()
                yield Service(client, psutil.Process(server.pid))
        finally:
            server.terminate()


def time_route(name: str, inputs: list[Inputs], service: Service) -> Timing:
    def ask(path: str, positions: list) -> None:
        if path == "/api/batch":
            service.client.post(path, json={"positions": positions}).raise_for_status()
        else:
            for game in positions:
                service.client.get(path + game if path.endswith("=") else path).raise_for_status()

    return Timing([timed(partial(ask, *ROUTES[name](given))) for given in inputs], service.process.memory_info().rss)


def peer_seconds(name: str, seed: int) -> float:
    from bitbully import bitbully_core
    from bitbully_databases import BitBullyDatabases

    peer = bitbully_core.BitBullyCore(BitBullyDatabases.get_database_path("12-ply-dist"))
    method, games_of = PEER[name]
    games = games_of(Inputs(STANDARD, 10, seed))

    def answer(game: str) -> None:
        board = bitbully_core.BoardCore()
        board.setBoard([int(column) - 1 for column in game])
        peer.mtdf(board, 0) if method == "score" else peer.scoreMoves(board)

    return timed(lambda: list(map(answer, games)))


def compile_kernels(given: Inputs) -> None:
    """Those of the search, the plans, the charts, a proof's parts and the move finder, unless the machine has them."""
    c4book.analyze(given.late_position, board=given.board, why=True)
    c4book.certify(given.opening(26), emptied("compiled"), board=given.board)
    c4book.prove(given.hard_position, board=given.board, exact=True, out=emptied("compiled"))
    c4book.export_book("csv", "compiled.csv", given.book, depth=given.ply, force=True)


def table_rows(names: list[str], seed: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), ExitStack() as running:
        services = {}
        for geometry in (STANDARD, WIDE):
            compile_kernels(Inputs(geometry, 1, seed))

        def timing(name: str, geometry: Geometry) -> Timing:
            inputs = scaled(name, geometry, seed)
            if name not in ROUTES:
                return (time_command if name in COMMANDS else time_call)(name, inputs)
            if geometry not in services:
                services[geometry] = running.enter_context(serving(inputs[0]))
            return time_route(name, inputs, services[geometry])

        for name in names:
            standard = timing(name, STANDARD)
            wide = [""] * 3 if name.startswith(ONLY_7X6) else timing(name, WIDE).cells()
            beside = f"{peer_seconds(name, seed) / standard.seconds[-1]:.1f}x" if name in PEER else ""
            yield f"| {' | '.join([name, *standard.cells(), *wide, beside])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD", help="time only the rows whose names hold one of these")
    parser.add_argument("--write", action="store_true", help="put the timed rows into interfaces.md")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--call", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.call:
        run_call(*options.call, options.seed)
        return
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Else each command would compile all that it imports.
    names = [*COMMANDS, *CALLS, *ROUTES]
    chosen = [name for name in names if any(word in name for word in options.words or [""])]
    if not chosen:
        parser.error("no row has any of those words: see interfaces.md")
    text, _, table = PAGE.read_text().partition(f"{HEAD}\n{RULE}\n")
    rows = {row.split(" | ")[0].removeprefix("| "): row for row in table.splitlines()}
    print(HEAD, RULE, sep="\n")
    for name, row in zip(chosen, table_rows(chosen, options.seed), strict=True):
        print(row, flush=True)
        rows[name] = row
        if options.write:
            PAGE.write_text(text + "\n".join([HEAD, RULE, *(rows[name] for name in names if name in rows), ""]))


if __name__ == "__main__":
    main()
