"""Local output files, which appear whole or not at all."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from c4solver import C4Error, InputError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class OutputError(InputError):
    """An output file may not or cannot be written."""


class DiskFullError(C4Error, OSError):
    """There is no room for an output file."""


@contextmanager
def atomic_output(path: str | os.PathLike[str], *, force: bool = False) -> Iterator[Path]:
    """Gives an empty temporary file to write and close, which takes the name `path` if the block ends without error.

    Missing folders are made. An existing file is replaced only with `force`.
    """
    _refuse_existing(Path(path), force)
    target = Path(path).resolve()
    temporary = target.with_name(temporary_name(target.name))
    try:
        with naming_a_full_disk(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary.touch(exist_ok=False)
    except DiskFullError:
        raise
    except OSError as error:
        cause = f"{error.filename} is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise OutputError(f"cannot write {path}: {cause}") from None
    try:
        with naming_a_full_disk(path):
            yield temporary
            _sync(temporary, os.O_WRONLY)  # Windows syncs only what is open for writing.
            _refuse_existing(Path(path), force)
            temporary.replace(target)
            if sys.platform != "win32":  # It cannot open a folder.
                _sync(target.parent, os.O_RDONLY)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def naming_a_full_disk(path: object) -> Iterator[None]:
    """Turns the system's error, which seldom names a file, into one with this path and the remedy."""
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM or isinstance(error, DiskFullError):
            raise
        cause = os.strerror(error.errno)
        full = DiskFullError(f"cannot write {path}: {cause}. Free some space there, or write to another disk")
        full.errno = error.errno
        raise full from None


def temporary_name(name: str) -> str:
    """For a file that is being written. Parquet readers pass over a name that starts with a dot and ends in .tmp."""
    return f".{name}.{os.urandom(4).hex()}.tmp"


def final_name(name: str) -> str | None:
    """The name that a temporary file was to take, or None if this is no temporary name."""
    parts = re.fullmatch(r"\.(.+)\.[0-9a-f]{8}\.tmp", name)
    return parts[1] if parts else None


def refuse_own_input(output: str | os.PathLike[str], source: str | os.PathLike[str]) -> None:
    """Keeps even `force` from replacing the file that the output is made from."""
    if Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
        raise OutputError(f"{output} is also the input: name another file to write")


def _refuse_existing(path: Path, force: bool) -> None:
    if path.exists() and not path.is_file():
        raise OutputError(f"{path} is {'a folder' if path.is_dir() else 'not a regular file'}: name a file to write")
    if path.exists() and not force:
        raise OutputError(f"{path} exists: add --force to replace it")


def _sync(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
