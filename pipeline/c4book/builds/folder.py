"""Where a build's files lie: a local folder, or a prefix on S3."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pyarrow import fs

from c4book.builds.errors import StorageError
from c4book.files import OutputError, atomic_output
from c4solver import InputError

_S3 = "s3://"


class FileInfo(NamedTuple):
    size: int
    modified: float


class Folder:
    """Whole files, named by their path within the folder. `filesystem` and `base` are its place as pyarrow sees it."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.location = os.fspath(location)
        self.is_local = not self.location.lower().startswith(_S3)
        if self.is_local:
            if "://" in self.location or not self.location:
                raise InputError(f'"{self.location}" is neither a folder nor an address like s3://bucket/prefix')
            self.filesystem, self.base = fs.LocalFileSystem(), str(Path(self.location).expanduser().resolve())
        else:
            self.base = self.location[len(_S3) :].strip("/")
            if not self.base:
                raise InputError(f'"{self.location}" names no bucket: write s3://bucket/prefix')
            with self._naming("open", ""):
                self.filesystem = _s3(self.base.partition("/")[0])

    def __str__(self) -> str:
        return self.location

    def where(self, name: str) -> str:
        """A file's place as the user would write it."""
        return f"{self.location.rstrip('/')}/{name}"

    def path(self, name: str) -> str:
        """A file's path on `filesystem`."""
        return f"{self.base}/{name}"

    def info(self, name: str) -> FileInfo | None:
        with self._naming("read", name):
            found = self.filesystem.get_file_info(self.path(name))
        return FileInfo(found.size, found.mtime.timestamp()) if found.is_file else None

    def files(self, subfolder: str, recursive: bool = True) -> dict[str, FileInfo]:
        """The files in a subfolder, which need not exist."""
        with self._naming("list", subfolder):
            found = self.filesystem.get_file_info(
                fs.FileSelector(self.path(subfolder).rstrip("/"), recursive=recursive, allow_not_found=True)
            )
        return {
            file.path.removeprefix(self.path("")): FileInfo(file.size, file.mtime.timestamp())
            for file in found
            if file.is_file
        }

    def read(self, name: str) -> bytes | None:
        """A file's content, or None if there is no such file."""
        with self._naming("read", name):
            try:
                with self.filesystem.open_input_file(self.path(name)) as file:
                    return bytes(file.read())
            except (FileNotFoundError, NotADirectoryError):
                return None

    def write(self, name: str, data: bytes | memoryview) -> None:
        """Makes or replaces a file, which appears whole or not at all."""
        with self._naming("write", name):
            if self.is_local:
                with atomic_output(self.path(name), force=True) as temporary:
                    temporary.write_bytes(data)
            else:
                # One call: leaving this block between two would publish half an object.
                with self.filesystem.open_output_stream(self.path(name), compression=None) as file:
                    file.write(data)

    def delete(self, name: str) -> None:
        with self._naming("delete", name):
            self.filesystem.delete_file(self.path(name))

    @contextmanager
    def _naming(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except OutputError as error:
            raise StorageError(str(error)) from None
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else " ".join(str(error).split())
            raise StorageError(f"cannot {action} {self.where(name)}: {cause}") from None


def _s3(bucket: str) -> fs.FileSystem:
    """Keys come from where the AWS tools look for them."""
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    region = region or ("us-east-1" if endpoint else fs.resolve_s3_region(bucket))
    return fs.S3FileSystem(endpoint_override=endpoint, region=region, allow_delayed_open=True)
