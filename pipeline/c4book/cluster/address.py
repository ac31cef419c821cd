"""The address of a Ray cluster."""

import os
import re
import socket

from c4book.cluster.background import in_background
from c4book.cluster.errors import ClusterError
from c4solver import InputError

_ANSWER_SECONDS = 3


def reachable_address(address: str) -> str:
    """The HOST:PORT at which something listens. Ray itself would retry for minutes, and name no cause."""
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS", "")
        if not address:
            raise InputError('the address "auto" needs RAY_ADDRESS, which `ray job submit` sets: give HOST:PORT')
    parts = re.fullmatch(r"(?:\[([0-9a-fA-F:]+)\]|([\w.-]+)):(\d{4,5})", address)
    if not parts or not 1024 <= int(parts[3]) < 1 << 16:
        raise InputError(f'"{address}" is not the address of a Ray cluster: write HOST:PORT, such as 10.0.0.1:6379')
    place = parts[1] or parts[2], int(parts[3])
    try:
        # The socket's own limit does not cover looking the name up.
        in_background(lambda: socket.create_connection(place, _ANSWER_SECONDS).close()).result(_ANSWER_SECONDS)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "no answer"
        raise ClusterError(f"cannot reach a cluster at {address}: {cause}") from None
    return address
