from c4jobs.build_options import Config, Depth, Exact, Root
from c4jobs.build_report import table_by_ply, title
from c4jobs.options import Address, Cpus, Memory
from c4jobs.progress import format_duration, progress_display
from c4solver.sizes import format_size


def plan(
    depth: Depth = None,
    exact: Exact = None,
    root: Root = None,
    cpus: Cpus = None,
    memory: Memory = None,
    address: Address = None,
    config: Config = None,
) -> None:
    """Estimate the disk, memory and time that a build needs.

    Counts the positions of each ply, and times the search on a sample. Writes nothing.

    Example: c4book plan --depth 12 --exact
    """
    from c4book.builds import planning
    from c4book.builds.identity import Identity
    from c4book.builds.settings import load_settings
    from c4book.cluster import on_ray

    settings = load_settings(config, depth=depth, exact=exact, root=root, cpus=cpus, memory=memory, address=address)
    identity = Identity(settings.depth, settings.exact, settings.root)
    workers = on_ray(settings.address, settings.cpus, settings.memory, identity.geometry)
    with workers, progress_display() as progress:
        found = planning.plan(identity, workers, progress)
    deepest, about = found.plies[-1], "more than" if found.is_lower_bound else "about"
    print(f"{title(identity)}. Positions are unfinished games; mirror images count once.\n")
    rows = ((ply.ply, ply.positions, ply.boards) for ply in found.plies)
    print(table_by_ply(["positions", "with mirrors and finished games"], rows))
    print(f"""
Search:  {deepest.to_search:,} positions of ply {deepest.ply}, in {len(deepest.shard_rows):,} shards
Disk:    about {format_size(found.parquet_bytes)} of Parquet, and a book of {format_size(found.book_bytes)}
Memory:  about {format_size(found.node_bytes)} on each machine, with a table of {format_size(found.table_bytes)}, \
and {format_size(found.driver_bytes)} for the command itself
Time:    {about} {found.core_seconds / 3600:,.{3 if found.core_seconds < 3600 else 1}f} core-hours, \
or {format_duration(found.core_seconds / found.threads)} on {found.threads} core{"s" * (found.threads > 1)} \
(from a sample of {found.sampled:,} positions)""")
