"""The sizes of board that the service offers. They are fixed at its start, so requests cannot make it grow."""

from collections.abc import Sequence
from pathlib import Path

from c4book.analysis import Analyst
from c4book.analysis.books import open_book, table_size
from c4book.proving.book import BookOrProof
from c4jobs.service.answers import BoardDetails, BoardList
from c4jobs.service.compiling import BackgroundCompiler, OnDemandSolver
from c4solver import InputError, Solver
from c4solver.geometry import Geometry


class OfferedBoards:
    """An analyst for each board, with a table of its own that takes no memory until the board is first searched.

    The default board is that of a book which was named, or else the first of `sizes`.
    """

    def __init__(self, sizes: Sequence[str], book: Path | bool, memory: str | None) -> None:
        geometries = list(map(Geometry.of, sizes))
        books: dict[Geometry, BookOrProof | None] = {}
        if isinstance(book, Path):
            named, geometry = open_book(book, None)
            books[geometry] = named
        for geometry in geometries:
            if geometry not in books:
                books[geometry], _ = open_book(bool(book), geometry)
        self._compiler = BackgroundCompiler()
        self._solvers = {
            geometry: OnDemandSolver(table, geometry, self._compiler)
            for geometry, table in zip(books, _table_sizes(memory, list(books.values())), strict=True)
        }
        self._analysts = {own: Analyst(books[own], solver, own) for own, solver in self._solvers.items()}
        self.default = next(iter(self._analysts.values()))

    def analyst(self, size: str | None) -> Analyst:
        if not size:
            return self.default
        if (geometry := Geometry.of(size)) not in self._analysts:
            offered = ", ".join(own.name for own in self._analysts)
            raise InputError(f"this service offers {offered}: for {geometry}, start it with --board {geometry}")
        return self._analysts[geometry]

    def describe(self) -> BoardList:
        boards = [BoardDetails.of(own, self._solvers[own].ready, self._analysts[own].book) for own in self._analysts]
        return BoardList(self.default.geometry.name, boards)

    def load_default(self) -> None:
        self._solvers[self.default.geometry].load()

    def close(self) -> None:
        self._compiler.close()


def _table_sizes(memory: str | None, books: list[BookOrProof | None]) -> list[int]:
    """Half of the memory for the default board, and equal parts of the rest for the others, if there are any.

    Without a limit, the default board has the table that it would have alone, and the others share a usual one.
    """
    others = len(books) - 1
    if memory:
        first = rest = Solver(memory).memory // (2 if others else 1)  # A solver refuses more than the machine has.
    else:
        first, rest = Solver(table_size(books[0])).memory, Solver().memory
    return [first, *(rest // others for _ in range(others))]
