"""A JSON file that names its format and carries a checksum, as the manifests of builds and proofs do."""

import hashlib
import json
from typing import ClassVar, Self

from pydantic import BaseModel

from c4book.builds.errors import DamagedBuildError, NotABuildError
from c4book.builds.folder import Folder


class Checksummed(BaseModel):
    FILE: ClassVar[str]
    FORMAT: ClassVar[str]
    FORMAT_VERSION: ClassVar[int]
    COMMAND: ClassVar[str]
    """The one that writes the file."""

    def encode(self) -> bytes:
        content = {"format": self.FORMAT, "format_version": self.FORMAT_VERSION, **self.model_dump(mode="json")}
        return json.dumps({**content, "checksum": _checksum(content)}, indent=1).encode() + b"\n"

    @classmethod
    def read(cls, folder: Folder) -> Self:
        try:
            return cls._read_once(folder)
        except DamagedBuildError:
            # S3 is asked for a file's size and then for its bytes, and a running job may replace it in between.
            return cls._read_once(folder)

    @classmethod
    def _read_once(cls, folder: Folder) -> Self:
        data = folder.read(cls.FILE)
        if data is None:
            raise NotABuildError(f"{folder} holds no {cls.FORMAT.removeprefix('c4book ')}: it has no {cls.FILE}")
        return cls.decode(data, folder.where(cls.FILE))

    @classmethod
    def decode(cls, data: bytes, where: str) -> Self:
        remedy = f"Delete it and run the same `{cls.COMMAND}` again, which keeps what is proven"
        if cls.FORMAT.encode() not in data:
            raise NotABuildError(f"{where} is not the manifest of a {cls.FORMAT}")
        try:
            content = dict(json.loads(data))
        except (ValueError, TypeError):
            raise DamagedBuildError(f"{where} is damaged: it is not a JSON object. {remedy}") from None
        if (version := content.get("format_version")) != cls.FORMAT_VERSION:
            raise NotABuildError(f"{where} has format {version}, and this c4book reads format {cls.FORMAT_VERSION}")
        if content.pop("checksum", None) != _checksum(content):
            raise DamagedBuildError(f"{where} is damaged: it does not match its checksum. {remedy}")
        return cls.model_validate(content)


def _checksum(content: dict[str, object]) -> str:
    return "sha256:" + hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
