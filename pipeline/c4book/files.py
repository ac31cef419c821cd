"""Local output files, which appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from c4solver import InputError


class OutputError(InputError):
    """An output file may not or cannot be written."""


@contextmanager
def atomic_output(path: str | os.PathLike[str], *, force: bool = False) -> Iterator[Path]:
    """Gives an empty temporary file to write and close, which takes the name `path` if the block ends without error.

    Missing folders are made. An existing file is replaced only with `force`.
    """
    _refuse_existing(Path(path), force)
    target = Path(path).resolve()
    # Parquet readers pass over a name that both starts with a dot and ends in .tmp.
    temporary = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(exist_ok=False)
    except OSError as error:
        cause = f"{error.filename} is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise OutputError(f"cannot write {path}: {cause}") from None
    try:
        yield temporary
        _sync(temporary)
        _refuse_existing(Path(path), force)
        temporary.replace(target)
        _sync(target.parent)
    finally:
        temporary.unlink(missing_ok=True)


def refuse_own_input(output: str | os.PathLike[str], source: str | os.PathLike[str]) -> None:
    """Keeps even `force` from replacing the file that the output is made from."""
    if Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
        raise OutputError(f"{output} is also the input: name another file to write")


def _refuse_existing(path: Path, force: bool) -> None:
    if path.exists() and not path.is_file():
        raise OutputError(f"{path} is {'a folder' if path.is_dir() else 'not a regular file'}: name a file to write")
    if path.exists() and not force:
        raise OutputError(f"{path} exists: add --force to replace it")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
