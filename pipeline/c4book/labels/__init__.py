"""Adds proven scores to each row of a data file."""

from c4book.datafiles.rows import DataFileError
from c4book.labels.labelling import label
from c4book.labels.totals import Labelled

__all__ = ["DataFileError", "Labelled", "label"]
