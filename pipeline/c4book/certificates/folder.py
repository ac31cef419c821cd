"""A certificate's folder, which appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from c4book.certificates.text import TITLE
from c4book.files import OutputError, atomic_output, naming_a_full_disk, temporary_name

CHECKER = Path(__file__).with_name("check.py")


def strategy_files(folder: Path) -> list[Path]:
    """The files that the checker would read."""
    return sorted(folder.glob("*.txt"))


def is_certificate(folder: Path) -> bool:
    return (folder / CHECKER.name).is_file() or any(map(_is_strategy, strategy_files(folder)))


@contextmanager
def new_certificate(folder: str | os.PathLike[str], force: bool) -> Iterator[dict[str, bytes]]:
    """Gives a dict to fill with strategies by file name. They and the checker become the folder as the block ends."""
    _refuse_existing(Path(folder), force)
    target = Path(folder).resolve()
    new, old = (target.with_name(temporary_name(target.name)) for _ in range(2))
    try:
        new.mkdir(parents=True)
        new.rmdir()  # It could be made, and a run that is killed should leave nothing behind.
    except OSError as error:
        raise OutputError(f"cannot write {folder}: {error.strerror}") from None
    files = {CHECKER.name: CHECKER.read_bytes()}
    yield files
    try:
        with naming_a_full_disk(folder):
            for name, content in files.items():
                with atomic_output(new / name) as file, naming_a_full_disk(folder):
                    file.write_bytes(content)
            _refuse_existing(Path(folder), force)
            if target.exists():
                target.rename(old)
            new.rename(target)
    finally:
        shutil.rmtree(new, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)


def _refuse_existing(folder: Path, force: bool) -> None:
    """Even `force` replaces nothing but a certificate."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise OutputError(f"{folder} is not a folder: name a new one for the certificate")
    if folder.samefile(Path.cwd()) or os.path.ismount(folder):
        raise OutputError(f"{folder} cannot be replaced while it is in use: name a new folder inside it")
    names = sorted(path.name for path in folder.iterdir())
    strategies = [file.name for file in strategy_files(folder) if _is_strategy(file)]
    own = [*strategies, CHECKER.name, "__pycache__"] if strategies else []
    if foreign := [name for name in names if name not in own]:
        raise OutputError(f"{folder} holds {foreign[0]}, which is no part of a certificate: name a new folder")
    if names and not force:
        raise OutputError(f"{folder} holds a certificate: add --force to replace it")


def _is_strategy(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        return text.read(len(TITLE)) == TITLE
