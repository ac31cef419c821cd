"""Times scoring arrays of boards beside bitbully-databases, and `label` on a file and on ten times its rows.

uv run python benchmarks/labels.py [--quick] [--book FILE]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from bitbully_databases import BitBullyDatabases

from c4book import Book, analyze_many
from c4solver import Position
from c4solver.sizes import format_size
from commands import measure

DISTINCT = 20_000


def random_positions(book: Book, ply: int) -> list[Position]:
    keys = np.concatenate([keys for keys, _ in book.batches(ply)])
    return [Position.from_key(key) for key in np.random.default_rng(0).choice(keys, DISTINCT).tolist()]


def grids(positions: list[Position]) -> np.ndarray:
    return np.array([[[".xo".index(cell) for cell in row] for row in each.rows()] for each in positions], np.int8)


def time_arrays(book: Book, count: int) -> None:
    deepest, above = (np.resize(grids(random_positions(book, ply)), (count, 6, 7)) for ply in (12, 11))
    table, sample = BitBullyDatabases("12-ply-dist"), deepest[:DISTINCT]
    start = time.perf_counter()
    for board in sample.tolist():
        table.get_book_value(board)
    theirs = (time.perf_counter() - start) / len(sample)
    print(f"Seconds a million boards of a (n, 6, 7) array, timed on {count:,} (target: 20x for the score)")
    print(f"  {'bitbully-databases, the score':<40}{1e6 * theirs:8.2f}")
    for name, boards, columns in (("the score", deepest, False), ("the score and seven columns", above, True)):
        start = time.perf_counter()
        analyze_many(boards, columns=columns, book=book)
        ours = (time.perf_counter() - start) / count
        print(f"  {f'c4book, {name}':<40}{1e6 * ours:8.2f}{theirs / ours:7.1f}x")


def time_files(book: Book, count: int, folder: Path) -> None:
    moves = [position.move_order() for position in random_positions(book, 11)]
    print("label on in-book move strings, start-up included (target: about 10x the time in the same memory)")
    for suffix, write in ((".csv", pyarrow.csv.write_csv), (".parquet", pyarrow.parquet.write_table)):
        runs = []
        for rows in (count, 10 * count):
            write(pa.table({"id": range(rows), "moves": np.resize(moves, rows)}), source := folder / f"in{suffix}")
            runs.append(run := measure("label", source, folder / f"out{suffix}", "--force", "--book", book.name))
            print(f"  {suffix:<9}{rows:>11,} rows{run.seconds:8.2f} s{format_size(run.peak_bytes):>10}")
        times, memory = (large / small for small, large in zip(*runs, strict=True))
        print(f"  {'':<9}{times:.1f}x the time, {memory:.2f}x the memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--book", help="an exact book of 12 discs, by default the one that ships")
    parser.add_argument("--quick", action="store_true", help="a tenth of the rows")
    arguments = parser.parse_args()
    book, count = Book(arguments.book), 100_000 if arguments.quick else 1_000_000
    time_arrays(book, count)
    with tempfile.TemporaryDirectory() as folder:
        time_files(book, count // 5, Path(folder))


if __name__ == "__main__":
    main()
