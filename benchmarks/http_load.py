"""A bounded load test of `c4book serve`, which it starts on loopback: lookups against an empty route, lookups while
the search pool is saturated or a costly body is read, and the server's memory. Exits 1 if a target is missed.

    uv run python benchmarks/http_load.py [--quick] [--book FILE]
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice, repeat, takewhile

import psutil

from c4book.book import Book
from c4solver import Position

CLIENTS = 50
ROUNDS = 10
LEAST_RATE_SHARE, MOST_P99_MS, MOST_GROWTH_MB = 0.6, 50, 2

MOST_STALL_MS = 100

# Each is close to 4 MB, and as slow to read as such a body can be.
COSTLY_BODIES = [
    {f"k{number}": 0 for number in range(280_000)},
    {"positions": [[{"": {}}] * 400_000]},
    {"positions": [[{"": {}}] * 24_000] * 16},
    {"positions": ["x\n" * 4_990] * 260},
    {"positions": [[[0] * 7] * 6] * 10_000, "time": 0},
]

_LENGTH = re.compile(rb"content-length: (\d+)")


class Load:
    """Clients that each keep one connection and one request open. They are bare, so that the server sets the pace."""

    def __init__(self, port: int) -> None:
        self.port, self.statuses = port, Counter[int]()

    async def client(self, paths: Iterator[str], seconds: list[float]) -> bytes:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        body = b""
        try:
            for path in paths:
                start = time.perf_counter()
                writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(_LENGTH.findall(head)[0]))
                seconds.append(time.perf_counter() - start)
                self.statuses[int(head.split()[1])] += 1
        finally:
            writer.close()
        return body

    async def run(self, paths: list[str], clients: int = CLIENTS) -> tuple[float, list[float]]:
        """The requests a second, and the seconds that each took."""
        shared, seconds, start = iter(paths), list[float](), time.perf_counter()
        await asyncio.gather(*(self.client(shared, seconds) for _ in range(clients)))
        return len(paths) / (time.perf_counter() - start), seconds

    async def longest_wait_beside(self, body: bytes) -> float:
        """The most seconds that an empty request takes while a batch is sent and answered."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(b"POST /api/batch HTTP/1.1\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        answer, seconds = asyncio.create_task(reader.readline()), [0.0]
        await self.client(takewhile(lambda _: not answer.done(), repeat("/api/health")), seconds)
        writer.close()
        return max(seconds)

    async def health(self) -> dict[str, int]:
        return json.loads(await self.client(iter(["/api/health"]), []))


def openings(root: str, ply: int) -> Iterator[str]:
    """Random unfinished positions with this many discs, no two alike."""
    chance, seen = random.Random(ply), set[Position]()
    for _ in range(1_000_000):
        moves, position = root, Position.from_moves(root)
        while position.ply < ply and not position.finished:
            column = chance.choice(position.legal_columns)
            moves, position = f"{moves}{column}", position.play(column)
        if not position.finished and position not in seen:
            seen.add(position)
            yield moves
    sys.exit(f"the book has too few positions of {ply} discs for this test")


async def measure(load: Load, server: psutil.Process, book: Book, requests: int) -> dict[str, bool]:
    in_book = openings(book.root, book.depth - 1)
    rounds = [[f"/api/lookup?pos={next(in_book)}" for _ in range(requests // ROUNDS)] for _ in range(ROUNDS + 2)]
    searches = [f"/api/analysis?pos={moves}" for moves in islice(openings(book.root, book.depth), requests // 5)]

    await load.run(rounds.pop())
    empty, lookups, memory = [], [], [server.memory_info().rss / 2**20]
    for paths in rounds[:ROUNDS]:
        empty.append((await load.run(["/api/health"] * len(paths)))[0])
        lookups.append((await load.run(paths))[0])
        memory.append(server.memory_info().rss / 2**20)
    share = statistics.median(own / bare for own, bare in zip(lookups, empty, strict=True))

    stall = 1000 * max([await load.longest_wait_beside(json.dumps(body).encode()) for body in COSTLY_BODIES])

    pool = await load.health()
    saturation = asyncio.create_task(load.run(searches, clients=pool["capacity"]))
    await asyncio.sleep(1)
    busy = [(await load.health())["searches"]]
    busy_rate, seconds = await load.run(rounds.pop())
    busy.append((await load.health())["searches"])
    saturation.cancel()
    p50, p99 = (1000 * statistics.quantiles(seconds, n=100)[percent - 1] for percent in (50, 99))

    return {
        f"lookups {statistics.median(lookups):,.0f}/s, empty route {statistics.median(empty):,.0f}/s: {share:.0%} "
        f"(target {LEAST_RATE_SHARE:.0%})": share >= LEAST_RATE_SHARE,
        f"with {min(busy)} searches on {pool['threads']} threads: lookups {busy_rate:,.0f}/s, median {p50:.1f} ms, "
        f"99th percentile {p99:.1f} ms (target {MOST_P99_MS})": p99 < MOST_P99_MS and min(busy) >= pool["threads"],
        f"memory over {requests:,} lookups: {memory[0]:.1f} MB, then at most {max(memory):.1f} MB": (
            max(memory) - memory[0] < MOST_GROWTH_MB
        ),
        f"longest wait beside a costly body: {stall:.0f} ms (target {MOST_STALL_MS})": stall < MOST_STALL_MS,
        f"statuses: {dict(load.statuses)}": set(load.statuses) <= {200, 503},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true", help="10,000 lookups instead of 100,000")
    parser.add_argument("--book", help="an exact book, instead of the one that ships")
    options = parser.parse_args()
    book = Book(options.book)
    command = [sys.executable, "-m", "c4jobs", "serve", "--port", "0", "--book", book.name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            load = Load(int(server.stdout.readline().rpartition(":")[2]))
            results = asyncio.run(measure(load, psutil.Process(server.pid), book, 10_000 if options.quick else 100_000))
        finally:
            server.terminate()
    for line, met in results.items():
        print("ok    " if met else "MISSED", line)
    sys.exit(not all(results.values()))


if __name__ == "__main__":
    main()
