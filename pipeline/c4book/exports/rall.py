"""The `.bin` book of Rall's connect-four-ai: a count, then a key and an exact score for each position."""

from pathlib import Path

import numpy as np

from c4book.exports.formats import Excerpt, Exported, ForeignFileError, Records
from c4book.exports.records import possible, read_file, require
from c4solver.geometry import STANDARD

_LARGEST_FILE = 1 << 30
_COUNT_BYTES = 8
# Its key is ours without the bottom row.
_RECORD = np.dtype([("key", "<i8"), ("score", "i1")])
_KIND = "a connect-four-ai book"


def write(excerpt: Excerpt, path: Path) -> Exported:
    count = 0
    with path.open("wb") as file:
        file.seek(_COUNT_BYTES)
        for _, keys, scores in excerpt.batches():
            records = np.empty(len(keys), _RECORD)
            records["key"], records["score"] = keys - STANDARD.bottom, scores
            file.write(records.tobytes())
            count += len(records)
        file.seek(0)
        file.write(count.to_bytes(_COUNT_BYTES, "little"))
    return Exported(count)


def read(path: Path) -> Records:
    data = read_file(path, _LARGEST_FILE)
    count = int.from_bytes(data[:_COUNT_BYTES], "little")
    if len(data) != _COUNT_BYTES + count * _RECORD.itemsize:
        raise ForeignFileError(
            f"{path} is not {_KIND}, or not all of one: its size does not fit the count at its start"
        )
    records = np.frombuffer(data, _RECORD, offset=_COUNT_BYTES)
    boards = records["key"] + STANDARD.bottom
    require(possible(boards, records["score"]), path, _KIND)
    return Records(boards, records["score"])
