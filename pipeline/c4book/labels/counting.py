"""Whether a file counts columns as it was taken to. Most rows read both ways, so the few that do not speak for all."""

from contextlib import suppress
from dataclasses import dataclass

from c4book.datafiles.rows import DataFileError, RowBatch, cells
from c4solver import NotationError
from c4solver.notation.records import stated_zero_based
from c4solver.notation.rules import bare_name

# Rows that contradict the count pass for slips if there is only one, or if this many confirm it for each.
_CONFIRMING_FOR_A_SLIP = 20


def own_counts(rows: RowBatch) -> dict[int, bool]:
    """The rows that have a "zero_based" field of their own, and what it says."""
    stated = {}
    for name, column in zip(rows.names, rows.columns, strict=True):
        if bare_name(name) == bare_name("zero_based"):
            for index, cell in enumerate(cells(column)):
                with suppress(NotationError):  # The reader of the row's position reports it.
                    if (zero_based := stated_zero_based(cell)) is not None:
                        stated[index] = zero_based
    return stated


@dataclass
class CountingEvidence:
    """How many rows have a column that only the assumed count has, and how many one that only the other has."""

    confirming: int = 0
    contradicting: int = 0

    def weigh(self, confirming: int, contradicting: int, first: str, advice: str) -> None:
        """Adds a batch's rows, and ends the run unless those that contradict are slips. `first` describes one."""
        self.confirming += confirming
        self.contradicting += contradicting
        slips = max(1, self.confirming // _CONFIRMING_FOR_A_SLIP) if self.confirming else 0
        if contradicting and self.contradicting > slips:
            mixed = "other rows count the other way, so bring all to one count"
            raise DataFileError(f"{first}, so nothing was written: {mixed if self.confirming else advice}")
