from c4jobs.build_options import Config, Depth, Exact, From, Root
from c4jobs.build_report import print_forecast
from c4jobs.options import Address, BoardSize, Cpus, Memory
from c4jobs.progress import progress_display


def plan(
    depth: Depth = None,
    exact: Exact = None,
    root: Root = None,
    board: BoardSize = None,
    from_: From = None,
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
    from c4book.builds.seeding import seed_for
    from c4book.builds.settings import load_settings
    from c4book.cluster import on_ray

    settings = load_settings(
        config, depth=depth, exact=exact, root=root, board=board, from_=from_, cpus=cpus, memory=memory, address=address
    )
    identity = Identity.of(settings.depth, settings.exact, settings.root, settings.board)
    seed = None if settings.from_ is None else seed_for(identity, settings.from_)
    workers = on_ray(settings.address, settings.cpus, settings.memory, identity.geometry)
    with workers, progress_display() as progress:
        forecast = planning.plan(identity, workers, progress, seed)
    print_forecast(forecast)
