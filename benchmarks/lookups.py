"""Times opening a book and looking positions up in it, beside BitBully's 12-ply table of distances.

uv run python benchmarks/lookups.py [--quick] [--book FILE]
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from bitbully import bitbully_core
from bitbully_databases import BitBullyDatabases

from c4book import Book
from c4solver import Position

PLY = 12


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def core_board(position: Position) -> bitbully_core.BoardCore:
    board = bitbully_core.BoardCore()
    board.setBoard([int(column) - 1 for column in position.move_order() or ""])
    return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--book", help="a book of 12 discs, by default the one that ships")
    parser.add_argument("--quick", action="store_true", help="a hundredth of the lookups")
    arguments = parser.parse_args()
    many, few = (10_000, 200) if arguments.quick else (1_000_000, 20_000)

    book, path = Book(arguments.book), BitBullyDatabases.get_database_path("12-ply-dist")
    keys = np.random.default_rng(0).choice(np.concatenate([keys for keys, _ in book.batches(PLY)]), many)
    positions = [Position.from_key(key) for key in keys[:few].tolist()]
    parents = [Position.from_moves((position.move_order() or "")[:-1]) for position in positions]
    boards = [core_board(position) for position in positions]
    grids = [[[".xo".index(symbol) for symbol in row] for row in position.rows()] for position in positions]

    start = time.perf_counter()
    package = BitBullyDatabases("12-ply-dist")
    package_opening, core = time.perf_counter() - start, bitbully_core.OpeningBookCore(path)
    print("Opening, in ms")
    print(f"  {'c4book, checksum included':<38}{1e3 * seconds(lambda: Book(arguments.book).probe('4453')):10.1f}")
    print(f"  {'BitBully, C++ reader':<38}{1e3 * seconds(lambda: bitbully_core.OpeningBookCore(path)):10.1f}")
    print(f"  {'bitbully-databases':<38}{1e3 * package_opening:10.1f}")

    each = {
        "c4book, an array": seconds(lambda: book.probe_many(keys)) / many,
        "c4book, one by one": seconds(lambda: [book.probe(position) for position in positions]) / few,
        "c4book, seven columns, one by one": seconds(lambda: [book.columns(parent) for parent in parents]) / few,
        "BitBully, C++ reader, one by one": seconds(lambda: [core.getBoardValue(board) for board in boards]) / few,
        "bitbully-databases, one by one": seconds(lambda: [package.get_book_value(grid) for grid in grids]) / few,
    }
    print(f"Seconds a million random positions (timed on {many:,} as an array, on {few:,} one by one)")
    for name, taken in each.items():
        print(f"  {name:<38}{1e6 * taken:10.3f}{taken / each['c4book, an array']:8.0f}x")


if __name__ == "__main__":
    main()
