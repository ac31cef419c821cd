"""Parquet files that are sealed, so that any changed bit shows.

Page checksums leave a Parquet file's footer unguarded. So the footer also holds a SHA-256 of the whole file, taken with
zeros in the place of the digest. A name goes into it too: a file from another place, build or proof does not pass.
"""

import hashlib
import importlib.metadata

import pyarrow as pa
import pyarrow.parquet as pq

_VERSION = importlib.metadata.version("c4book")
_SEAL = "sha256:"
_BLANK = "0" * 64


def encode(name: str, table: pa.Table, notes: dict[str, str], **encodings: object) -> bytes:
    """`notes` go into the footer, and `encodings` are for pyarrow's writer."""
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink, table.schema, compression="zstd", write_page_checksum=True, store_schema=False, **encodings
    ) as writer:
        writer.write_table(table)
        footer = {"version": _VERSION, **notes, "checksum": _SEAL + _BLANK}
        writer.add_key_value_metadata({f"c4book.{subject}": note for subject, note in footer.items()})
    return _sealed(name, sink.getvalue().to_pybytes())


def is_intact(name: str, data: bytes) -> bool:
    return _sealed(name, data) == data


def decode(data: bytes, columns: list[str] | None = None) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(data)).read(columns, use_threads=False)


def _sealed(name: str, data: bytes) -> bytes:
    """The file with the right digest in its footer."""
    head, seal, rest = data.rpartition(_SEAL.encode())
    tail = rest[len(_BLANK) :]
    digest = hashlib.sha256(f"{name}\n".encode() + head + seal + _BLANK.encode() + tail)
    return head + seal + digest.hexdigest().encode() + tail
