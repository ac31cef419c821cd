"""Adds proven scores to each row of a data file."""

from c4book.labels.labelling import Labelled, label
from c4book.labels.rows import DataFileError

__all__ = ["DataFileError", "Labelled", "label"]
