"""What `build`, `compact`, `plan` and `status` print."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from c4solver.sizes import format_size

if TYPE_CHECKING:
    from c4book.builds.compaction import Built
    from c4book.builds.identity import Identity


def title(identity: "Identity") -> str:
    opening = f" after {identity.root}" if identity.root else ""
    return f"Depth {identity.depth}{opening}, {'exact scores' if identity.exact else 'win/draw/loss'}"


def table_by_ply(header: Sequence[str], rows: Iterable[Sequence[int]]) -> str:
    """Rows of counts that each begin with their ply, and their totals."""
    rows = list(rows)
    totals = [f"{sum(column):,}" for column in zip(*rows, strict=True)][1:]
    lines = [["ply", *header], *([f"{count:,}" for count in row] for row in rows), ["all", *totals]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


def print_built(built: "Built") -> None:
    print(f"{title(built.identity)}. Results are the mover's; mirror images count once.\n")
    rows = ((ply, sum(results), *results) for ply, results in built.results.items())
    print(table_by_ply(["positions", "wins", "draws", "losses"], rows))
    print(f"\nBook:    {built.book} ({format_size(built.book_bytes)})")
    print(f"Parquet: {built.folder.rstrip('/')}/positions")
