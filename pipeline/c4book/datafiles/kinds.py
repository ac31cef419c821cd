"""What the ending of a file's name promises, and outputs that keep that promise."""

import gzip
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from c4book.files import OutputError, atomic_output

GZIP_LEVEL = 4


class FileKind(Enum):
    """Each kind has its endings, the usual one first. Any ending that is not listed promises nothing."""

    UNSPECIFIED = ()
    CSV = (".csv",)
    TSV = (".tsv",)
    JSON = (".jsonl", ".ndjson", ".json")
    PARQUET = (".parquet", ".pq")
    NPZ = (".npz",)
    SQLITE = (".db", ".sqlite", ".sqlite3")
    BOOK = (".c4b",)
    NEVER_WRITTEN = (
        *(".xlsx", ".xls", ".ods", ".arff", ".npy", ".feather", ".arrow", ".h5", ".pkl", ".duckdb"),
        *(".zip", ".tar", ".tgz", ".7z", ".bz2", ".xz", ".zst"),
    )

    @classmethod
    def of(cls, path: Path) -> "FileKind":
        return next((kind for kind in cls if ending(path) in kind.value), cls.UNSPECIFIED)


def ending(path: Path) -> str:
    """In lower case, and without a .gz after it."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def refuse_false_ending(path: Path, content: FileKind, *alternatives: FileKind) -> None:
    """Refuses a name that promises other content. The `alternatives` are kinds that could be written as well."""
    if FileKind.of(path) not in (content, FileKind.UNSPECIFIED):
        endings = " or ".join(dict.fromkeys(kind.value[0] for kind in (content, *alternatives) if kind.value))
        advice = f"end it in {endings}" if endings else "give it the ending that the other program expects"
        raise OutputError(f"{path} would not hold what its ending {ending(path)} promises: {advice}")
    if content in (FileKind.PARQUET, FileKind.NPZ) and is_gzipped(path):
        name = "Parquet" if content is FileKind.PARQUET else "NPZ"
        raise OutputError(f"{name} is compressed already: leave .gz off {path}")


@contextmanager
def gzip_writer(path: Path) -> Iterator[gzip.GzipFile]:
    """With no name and no time in its head, the same content gives the same bytes."""
    with path.open("wb") as file, gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as packed:
        yield packed


@contextmanager
def packed_output(path: str | PathLike[str], *, force: bool) -> Iterator[Path]:
    """Like `atomic_output`, but what was written is gzipped if the name ends in .gz."""
    with atomic_output(path, force=force) as temporary:
        if not is_gzipped(Path(path)):
            yield temporary
            return
        with TemporaryDirectory(prefix=temporary.name, dir=temporary.parent) as folder:
            yield (plain := Path(folder, "plain"))
            with plain.open("rb") as content, gzip_writer(temporary) as packed:
                shutil.copyfileobj(content, packed)
