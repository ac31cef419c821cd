"""What `build`, `compact`, `plan` and `status` print."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from c4jobs.progress import format_duration
from c4solver.geometry import STANDARD
from c4solver.sizes import format_size

if TYPE_CHECKING:
    from c4book.builds.compaction import Built
    from c4book.builds.identity import Identity
    from c4book.builds.planning import Forecast


def title(identity: "Identity") -> str:
    opening = f" after {identity.root}" if identity.root else ""
    board = "" if identity.geometry is STANDARD else f" on {identity.geometry}"
    return f"Depth {identity.depth}{opening}{board}, {'exact scores' if identity.exact else 'win/draw/loss'}"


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


def print_forecast(forecast: "Forecast") -> None:
    print(f"{title(forecast.identity)}. Positions are unfinished games; mirror images count once.\n")
    rows = ((ply, census.positions, census.boards) for ply, census in forecast.plies.items())
    print(table_by_ply(["positions", "with mirrors and finished games"], rows))
    if forecast.estimated_plies:
        print(f"\nThe counts from ply {forecast.estimated_plies[0]} on are estimates, as counting would take long.")
    depth, roughly = forecast.identity.depth, "about " if forecast.estimated_plies else ""
    parquet, book = format_size(forecast.parquet_bytes), format_size(forecast.book_bytes)
    node, table, driver = map(format_size, (forecast.node_bytes, forecast.table_bytes, forecast.driver_bytes))
    print(f"""
Search:  {roughly}{forecast.plies[depth].to_search:,} positions of ply {depth}, in {forecast.shards:,} shards
Disk:    about {parquet} of Parquet, and a book of {book}
Memory:  about {node} on each machine, with a table of {table}, and {driver} for the command itself
Time:    {_time_needed(forecast)} (from a sample of {forecast.sampled:,} positions)""")
    if forecast.unfinished:
        print(f"         Searches of {forecast.unfinished:,} of them were cut short, so it may take vastly longer.")


def _time_needed(forecast: "Forecast") -> str:
    hours, threads = forecast.core_seconds / 3600, forecast.threads
    return (
        f"{'more than' if forecast.unfinished else 'about'} {hours:,.{3 if hours < 1 else 1}f} core-hours, "
        f"or {format_duration(forecast.core_seconds / threads)} on {threads} core{'s' * (threads > 1)}"
    )
