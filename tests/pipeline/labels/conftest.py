import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import c4book
from c4book.datafiles import rows


def read(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    with path.open(newline="") as file:
        return list(map(json.loads, file) if path.suffix == ".jsonl" else csv.DictReader(file))


@pytest.fixture
def label(tmp_path):
    """Labels this content, and returns the rows that were written and the totals."""

    def run(name, content, out="out.jsonl", **options):
        source = tmp_path / name
        if isinstance(content, pa.Table):
            pq.write_table(content, source)
        else:
            source.write_bytes(content.encode() if isinstance(content, str) else content)
        totals = c4book.label(source, tmp_path / out, **{"book": False, "memory": "1MB", "force": True} | options)
        return read(tmp_path / out), totals

    return run


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr(rows, "BATCH_ROWS", 2)
