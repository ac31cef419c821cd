"""Tells whether two machines have the same code. A version number cannot: many commits share one."""

import hashlib
from pathlib import Path

import c4book
import c4solver


def fingerprint() -> str:
    """A short digest of the sources that a worker can run, wherever they are installed."""
    digest = hashlib.sha256()
    for package in (c4solver, c4book):
        folder = Path(package.__path__[0])
        for name in sorted(source.relative_to(folder).as_posix() for source in folder.rglob("*.py")):
            if name.removesuffix(".py").replace("/", "_").isidentifier():  # not an editor's or a notebook's copy
                digest.update(f"{name}\0{(folder / name).read_text('utf-8')}\0".encode())
    return digest.hexdigest()[:12]
