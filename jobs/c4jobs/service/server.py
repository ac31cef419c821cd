"""Opens the service's port, and runs it until a signal ends it."""

import os
import signal
import socket
import sys
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from c4jobs.service.connection import LimitedConnection
from c4solver import InputError

_GRACE_SECONDS = 3


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise InputError(f'"{host}" is not a host name or address: choose another --host') from None
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot listen on {host}, port {port}: {reason}; choose another --host or --port") from None


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(app: FastAPI, listener: socket.socket, on_start: Callable[[], None], on_stop: Callable[[], None]) -> None:
    """Serves until SIGTERM or Ctrl-C. Then calls `on_stop`, and lets the requests under way answer."""

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            on_start()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            on_stop()
            await super().shutdown(sockets)

    # Once uvicorn has shut down, it raises the signal again for the handler that was there before it.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    config = uvicorn.Config(
        app,
        http=LimitedConnection,
        ws="none",
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
        headers=[("Cache-Control", "no-cache")],  # Or a browser may mix the page's files from two versions.
    )
    Server(config).run([listener])
