"""Where the files of a long job lie: a local folder, or a prefix on S3."""

import copy
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from pyarrow import fs

from c4book.builds import s3
from c4book.builds.errors import StorageError
from c4book.builds.patience import Patience
from c4book.files import DiskFullError, OutputError, atomic_output
from c4solver import InputError

Result = TypeVar("Result")


class FileInfo(NamedTuple):
    size: int
    modified: float


class Folder:
    """Whole files, named by their path within the folder. `filesystem` and `base` are its place as pyarrow sees it."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.location = os.fspath(location)
        self._s3 = s3.S3Place(self.location) if self.location.lower().startswith(s3.SCHEME) else None
        self.is_local = self._s3 is None
        if self._s3:
            self.filesystem, self.base = self._s3.filesystem, self._s3.base
        elif "://" in self.location or not self.location:
            raise InputError(f'"{self.location}" is neither a folder nor an address like s3://bucket/prefix')
        else:
            # pyarrow lists paths with forward slashes, on Windows too.
            self.filesystem, self.base = fs.LocalFileSystem(), Path(self.location).expanduser().resolve().as_posix()
        self._check_hold: Callable[[], None] = lambda: None
        self._patience: Patience | None = None

    def __str__(self) -> str:
        return self.location

    def held(self, check_hold: Callable[[], None], patience: Patience) -> Self:
        """The folder as the holder of its lock uses it: it checks the hold before each change, and waits for S3."""
        held = copy.copy(self)
        held._check_hold, held._patience = check_hold, patience
        if self._s3:  # A request that pyarrow sent again by itself could arrive after the lease has passed to another.
            held._s3 = self._s3.without_retries()
            held.filesystem = held._s3.filesystem
        return held

    def where(self, name: str) -> str:
        """A file's place as the user would write it."""
        return f"{self.location.rstrip('/')}/{name}"

    def path(self, name: str) -> str:
        """A file's path on `filesystem`."""
        return f"{self.base}/{name}"

    def info(self, name: str) -> FileInfo | None:
        found = self._do("read", name, self.filesystem.get_file_info)
        return FileInfo(found.size, found.mtime.timestamp()) if found.is_file else None

    def files(self, subfolder: str, recursive: bool = True) -> dict[str, FileInfo]:
        """The files in a subfolder, which need not exist."""

        def list_files(path: str) -> list[fs.FileInfo]:
            selector = fs.FileSelector(path.rstrip("/"), recursive=recursive, allow_not_found=True)
            return [file for file in self.filesystem.get_file_info(selector) if file.is_file]

        return {
            file.path.removeprefix(self.path("")): FileInfo(file.size, file.mtime.timestamp())
            for file in self._do("list", subfolder, list_files)
        }

    def read(self, name: str) -> bytes | None:
        """A file's content, or None if there is no such file."""

        def read_file(path: str) -> bytes | None:
            with suppress(FileNotFoundError, NotADirectoryError), self.filesystem.open_input_file(path) as file:
                return bytes(file.read())
            return None

        return self._do("read", name, read_file)

    def write(self, name: str, data: bytes | memoryview) -> None:
        """Makes or replaces a file, which appears whole or not at all."""

        def write_file(path: str) -> None:
            if self._s3:
                self._s3.upload(path, data, self._check_hold)
            else:
                with atomic_output(path, force=True) as temporary:
                    temporary.write_bytes(data)

        self._do("write", name, write_file)

    def delete(self, name: str) -> None:
        """Sees to it that there is no such file."""

        def delete_file(path: str) -> None:
            self._check_hold()
            with suppress(FileNotFoundError):
                self.filesystem.delete_file(path)

        self._do("delete", name, delete_file)

    def _do(self, action: str, name: str, operation: Callable[[str], Result]) -> Result:
        def attempt() -> Result:
            try:
                return operation(self.path(name))
            except (OutputError, DiskFullError) as error:
                raise StorageError(str(error)) from None
            except OSError as error:
                failure = f"cannot {action} {self.where(name)}"
                if self._s3:
                    raise self._s3.explain(error, failure) from None
                cause = os.strerror(error.errno) if error.errno else " ".join(str(error).split())
                raise StorageError(f"{failure}: {cause}") from None

        return self._patience.retry(attempt) if self._patience else attempt()
