from typing import Annotated

import typer

from c4jobs.options import BookFile, Cpus, NoBook

COMMON_BOARDS = ("7x6", "5x4", "6x5", "8x7", "8x8", "9x7")


def serve(
    host: Annotated[
        str, typer.Option("--host", metavar="HOST", help="Listen on this address. Anyone who reaches it may search.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, metavar="PORT", help="Listen on this port; 0 picks a free one.")
    ] = 8000,
    max_time: Annotated[
        str, typer.Option("--max-time", metavar="SECONDS", help="The longest that any request may search.")
    ] = "30",
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-origin",
            metavar="ORIGIN",
            help="Also serve pages, or a proxy, at this address, such as https://example.com; * for all. Repeatable.",
        ),
    ] = None,
    board: Annotated[
        list[str] | None,
        typer.Option(
            "--board",
            metavar="WxH",
            help=f"Offer this size. Repeatable; the first is the default board. [default: {' '.join(COMMON_BOARDS)}]",
        ),
    ] = None,
    book: BookFile = None,
    no_book: NoBook = False,
    cpus: Cpus = None,
    memory: Annotated[
        str | None,
        typer.Option("--memory", metavar="SIZE", help="Size of all boards' search tables together, such as 4GB."),
    ] = None,
) -> None:
    """Serve the web page and the HTTP API, until Ctrl-C.

    Prints the address once it is ready. The routes are described at /openapi.json.

    Example: c4book serve --port 8080
    """
    from c4book.analysis import parse_time
    from c4jobs.analysis_options import chosen_book
    from c4jobs.service import server
    from c4jobs.service.app import create_app
    from c4jobs.service.boards import OfferedBoards
    from c4jobs.service.origins import OriginPolicy
    from c4jobs.service.pool import SearchPool
    from c4solver.machine import available_cpus

    pool = SearchPool(cpus or available_cpus(), parse_time(max_time))
    boards = OfferedBoards(board or COMMON_BOARDS, chosen_book(book, no_book), memory)

    def stop_work() -> None:
        pool.close()
        boards.close()

    with server.listen(host, port) as listener:
        app = create_app(boards, pool, OriginPolicy(allow_origin or [], listening_on=listener.getsockname()[0]))
        boards.load_default()
        ready = f"Serving on {server.url_of(listener)}"
        server.run(app, listener, on_start=lambda: typer.echo(ready), on_stop=stop_work)
