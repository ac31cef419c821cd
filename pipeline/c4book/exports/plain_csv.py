"""CSV of numbers, move strings and fixed words, which need no quotes."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv


def csv_writer(path: Path, columns: pa.Schema) -> Any:
    options = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    return pyarrow.csv.CSVWriter(path, columns, write_options=options)
