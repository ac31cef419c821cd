"""Keeps other sites' pages from using the service through a visitor's browser.

Such a page has three ways in, and each shows in a header that it cannot set:

- `fetch` and forms that post name it in `Origin`.
- An image, a script or a frame sends no origin, but `Sec-Fetch-Site` tells that another site asked for it.
- A site may point its own name at 127.0.0.1, and so pass for the service's own page. That name is then the `Host`.
"""

from collections.abc import Iterable
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Receive, Scope, Send

from c4jobs.service.problems import ForbiddenError, refusal
from c4solver import InputError

_ANY = "*"
_NAMELESS = "null"  # The origin of a page that was opened from a file, or is in a sandbox.
_USUAL_PORTS = {"http": 80, "https": 443}


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int | None

    @property
    def on_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost" or self.host.endswith(".localhost")


class OriginPolicy:
    """Welcomes programs, the service's own page, pages on loopback, and pages at the `allowed` origins."""

    def __init__(self, allowed: Iterable[str], listening_on: str) -> None:
        given = set(allowed)
        self._any, self._nameless = _ANY in given, _NAMELESS in given
        self._origins = {_allowed_origin(own) for own in given - {_ANY, _NAMELESS}}
        self._hosts = {origin.host for origin in self._origins}
        self._on_loopback = ip_address(listening_on).is_loopback

    def check(self, path: str, headers: dict[bytes, bytes]) -> None:
        if self._any:
            return
        host = headers.get(b"host", b"localhost").decode("latin-1")
        if self._on_loopback and not self._is_ours(host):
            raise ForbiddenError(
                f'this service is not "{host}": if that is a proxy for it, add its address with --allow-origin'
            )
        page = headers.get(b"origin")
        if page is None and headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site"):
            follows_link = path == "/" and headers.get(b"sec-fetch-dest") == b"document"
            page = None if follows_link else headers.get(b"referer", _NAMELESS.encode())
        if page is not None and not self._welcomes(address := page.decode("latin-1"), host):
            raise ForbiddenError(f'a page at "{address}" may not use this service: add it with --allow-origin')

    def _is_ours(self, host: str) -> bool:
        return _is_loopback_host(host) or bool((named := _origin_of(f"http://{host}")) and named.host in self._hosts)

    def _welcomes(self, page: str, host: str) -> bool:
        if (origin := _origin_of(page)) is None:
            return self._nameless and page == _NAMELESS
        return origin.on_loopback or origin in self._origins or origin == _origin_of(f"{origin.scheme}://{host}")


class OriginGuard:
    """Refuses what the policy does not welcome, before any route sees it."""

    def __init__(self, app: ASGIApp, policy: OriginPolicy) -> None:
        self._app, self._policy = app, policy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            try:
                self._policy.check(scope["path"], dict(scope["headers"]))
            except ForbiddenError as error:
                app = refusal(error)
        await app(scope, receive, send)


def _origin_of(url: str) -> Origin | None:
    try:
        parts = urlsplit(url)
        port = parts.port or _USUAL_PORTS.get(parts.scheme)
    except ValueError:
        return None
    return Origin(parts.scheme, parts.hostname, port) if parts.scheme and parts.hostname else None


@lru_cache(maxsize=16)  # Every request asks, and nearly always about the same host.
def _is_loopback_host(host: str) -> bool:
    return bool((named := _origin_of(f"http://{host}")) and named.on_loopback)


def _allowed_origin(given: str) -> Origin:
    origin = _origin_of(given)
    if not origin or _ANY in origin.host or not origin.host.isascii() or urlsplit(given).path.strip("/"):
        raise InputError(
            f'"{given}" is not an origin: give --allow-origin a scheme and one host, as in https://example.com, or *'
        )
    return origin
