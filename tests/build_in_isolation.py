"""Calls `c4book.build` as a program would, in a new network namespace, and prints as JSON what could be seen of Ray.

The namespace has only loopback. So any attempt to address another host finds no route, which the kernel counts.
"""

import fcntl
import json
import os
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

import psutil

import c4book
from toy_builds import TOY

SET_INTERFACE_FLAGS, UP = 0x8914, 1


def stray_attempts():
    """Those without a route, and datagrams to a closed port, such as a question to a name server on loopback."""
    lines = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {
        names[0].rstrip(":") + name: value
        for names, values in zip(lines[::2], lines[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
    }
    with suppress(FileNotFoundError):
        counts |= dict(line.split() for line in Path("/proc/net/snmp6").read_text().splitlines())
    return sum(int(counts.get(name, 0)) for name in ("IpOutNoRoutes", "Ip6OutNoRoutes", "UdpNoPorts", "Udp6NoPorts"))


def main(out):
    assert [name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup] == [], "not isolated"
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        with suppress(OSError):
            probe.connect(("127.0.0.1", 9))  # Loopback is still down, so this shows that the count works.
        before = stray_attempts()
        fcntl.ioctl(probe, SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP))
    hosts, environment = set(), dict(os.environ)

    def look(stage, done, total):
        if stage == "prove" and not hosts:
            hosts.update(end.ip for link in psutil.net_connections() for end in (link.laddr, link.raddr) if end)
            os.environ["SET_MEANWHILE"] = "yes"

    c4book.build(**TOY, out=out, memory="16MB", progress=look)
    seen = {
        "counted the probe": before > 0,
        "stray attempts": stray_attempts() - before,
        "hosts": sorted(hosts),
        "changed variables": sorted({name for name, _ in os.environ.items() ^ environment.items()}),
        "imported Ray": "ray" in sys.modules,
    }
    print(json.dumps(seen))


if __name__ == "__main__":
    main(sys.argv[1])
