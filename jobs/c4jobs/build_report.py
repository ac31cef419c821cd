"""What `build`, `compact`, `plan` and `status` print, and what `prove` prints alike."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from c4jobs.progress import format_duration, format_rate
from c4solver.geometry import STANDARD
from c4solver.plurals import counted
from c4solver.sizes import format_size

if TYPE_CHECKING:
    from c4book.builds.compaction import Built
    from c4book.builds.identity import Identity
    from c4book.builds.manifest import Run
    from c4book.builds.planning import Forecast
    from c4book.builds.status import BuildStatus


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


def print_status(found: "BuildStatus") -> None:
    if found.stage is None:
        state = "finished"
    elif found.running:
        state = f'running, in the stage "{found.stage}"'
    else:
        state = f'stopped in the stage "{found.stage}". Run the same `c4book build` to resume'
    print(f"{title(found.identity)}: {state}.\n")
    if found.plies:
        print(
            table_by_ply(["stored", "positions"], ((ply, *counts) for ply, counts in found.plies.items())), end="\n\n"
        )
    if found.stage == "prove":
        stored, total = found.plies[found.identity.depth]
        print(f"Proved:  {stored / max(total, 1):.1%} of ply {found.identity.depth}")
    if found.rate and found.seconds_left is not None:
        print(f"Rate:    {format_rate(found.rate)}, at which {format_duration(found.seconds_left)} are left")
    if found.stage and found.idle_seconds is not None:
        print(f"Newest:  a shard written {format_duration(found.idle_seconds)} ago")
    print(f"Time:    {time_spent(found.runs)}")


def time_spent(runs: "list[Run]") -> str:
    seconds, search = sum(run.seconds for run in runs), sum(run.search_seconds for run in runs)
    return (
        f"{format_duration(seconds)} in {counted(len(runs), 'run')}, "
        f"with {format_duration(search)} of search in all threads"
    )


@contextmanager
def saying_that_it_resumes() -> Iterator[None]:
    """For Ctrl-C in a build or a proof."""
    try:
        yield
    except KeyboardInterrupt:
        print("Stopped. What is proven is kept: run the same command to resume.", file=sys.stderr)
        raise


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
        f"or {format_duration(forecast.core_seconds / threads)} on {counted(threads, 'core')}"
    )
