"""The inputs of interfaces.py. Files are made in the working folder when a row first needs them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import c4book
from c4book.book import SHIPPED
from c4book.samples.games import play_games
from c4solver import STANDARD, Geometry, Position, bitboard

WIDE = Geometry.of("10x6")

# Best play from 38 and from 34 empty cells on. Most random positions of a wide board are won in a few moves.
_CLOSE_GAMES = {STANDARD: "445367344433613777555572734111", WIDE: "fheefdhhbhddjghbdaigbiffdaiheaadifiifbbbjejjejae"}
_EMPTY_CELLS_TO_SEARCH = range(14, 26)
_EMPTY_CELLS_AT_ROOT = 26
_MOST_DISTINCT = 2000


@dataclass(frozen=True)
class Inputs:
    """Those of one board, at the `scale` of 1 or 10. Those for `warming_up` leave other positions to search."""

    geometry: Geometry
    scale: int
    seed: int
    warming_up: bool = False

    @property
    def board(self) -> str:
        return self.geometry.name

    def sized(self, small: int, large: int) -> int:
        return small if self.scale == 1 else large

    def path(self, name: str) -> str:
        return f"{self.board}-{self.scale}-{name}"

    def games(self, plies: range, count: int, stream: int = 0) -> list[str]:
        """Random games in which nobody allows a win in one."""
        chance = np.random.default_rng([self.seed, plies.start, count, stream])
        played = play_games(self.geometry, chance.choice(plies, count + 10), chance, blunder=False)
        return played["moves"][:count].astype(str).tolist()

    def opening(self, empty_cells: int) -> str:
        return _CLOSE_GAMES[self.geometry][: self.geometry.cell_count - empty_cells]

    @property
    def late_plies(self) -> range:
        cells = self.geometry.cell_count
        return range(cells - _EMPTY_CELLS_TO_SEARCH[-1], cells - _EMPTY_CELLS_TO_SEARCH[0] + 1)

    def to_search(self, count: int) -> list[str]:
        return self.games(self.late_plies, count * self.scale, int(self.warming_up))

    def in_book(self, count: int) -> list[str]:
        """Positions whose columns `book` has. Past 2,000 they repeat."""
        count *= self.scale
        if self.geometry is STANDARD:
            games = self.games(range(4, 12), min(count, _MOST_DISTINCT))
        else:
            games = self._games_past_the_root()
        return [games[number % len(games)] for number in range(count)]

    def _games_past_the_root(self) -> list[str]:
        if not (file := Path(f"{self.board}-in-book.txt")).exists():
            with c4book.connect(book=self.book) as database:
                held = database.execute("select distinct moves from moves order by moves").fetchnumpy()["moves"]
            file.write_text("\n".join(np.random.default_rng(self.seed).choice(held, _MOST_DISTINCT)))
        return file.read_text().split()

    def grids(self, count: int) -> np.ndarray:
        """Those positions as cells, top row first."""
        games = Inputs(self.geometry, 1, self.seed).in_book(_MOST_DISTINCT)
        rows = [Position.from_moves(game, self.geometry).rows() for game in games]
        cells = np.array([[list(map(".xo".index, row)) for row in board] for board in rows], np.int8)
        return np.resize(cells, (count * self.scale, *cells.shape[1:]))

    def planes(self, count: int) -> np.ndarray:
        cells = self.grids(count)
        return np.stack([cells == 1, cells == 2], axis=1).astype(np.int8)

    def observations(self, count: int) -> list[dict]:
        """As Kaggle gives them."""
        return [{"board": grid.ravel().tolist(), "mark": 1 + int((grid > 0).sum()) % 2} for grid in self.grids(count)]

    def codes(self, count: int) -> np.ndarray:
        games = Inputs(self.geometry, 1, self.seed).in_book(_MOST_DISTINCT)
        positions = [Position.from_moves(game, self.geometry) for game in games]
        codes = [bitboard.encode(self.geometry, position.mover, position.discs) for position in positions]
        return np.resize(np.array(codes, self.geometry.dtype), count * self.scale)

    def numbered_record(self, game: str) -> str:
        """Such as `1. d1 2. d2`."""
        columns = [self.geometry.symbols.index(symbol) for symbol in game]
        cells = [f"{WIDE.symbols[column]}{columns[: ply + 1].count(column)}" for ply, column in enumerate(columns)]
        return " ".join(f"{number}. {cell}" for number, cell in enumerate(cells, 1))

    def episode(self, game: str) -> dict:
        """As Kaggle records a game."""
        boards = ["".join(Position.from_moves(game[:ply], self.geometry).rows()) for ply in range(len(game) + 1)]
        return {"steps": [[{"observation": {"board": list(map(".xo".index, board))}}] for board in boards]}

    def file(self, name: str, rows: list) -> str:
        """A row a line: text as it is, and anything else as JSON."""
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        Path(self.path(name)).write_text("\n".join(lines) + "\n")
        return self.path(name)

    @property
    def root(self) -> str:
        return self.opening(_EMPTY_CELLS_AT_ROOT)

    @property
    def depth(self) -> int:
        """Two more discs make ten to twenty times the positions."""
        return len(self.root) + self.sized(4, 6)

    @property
    def build(self) -> str:
        if not Path(folder := self.path("build")).exists():
            c4book.build(self.depth, root=self.root, board=self.board, exact=True, out=folder)
        return folder

    @property
    def book(self) -> str:
        """The one that ships or, on another board, that of the larger build."""
        return str(SHIPPED) if self.geometry is STANDARD else f"{Inputs(self.geometry, 10, self.seed).build}/book.c4b"

    @property
    def ply(self) -> int:
        """One that `book` has, with its moves."""
        return self.sized(7, 9) if self.geometry is STANDARD else self.depth - 1

    @property
    def hard_position(self) -> str:
        empty_cells = self.sized(38, 40) if self.geometry is STANDARD else self.sized(30, 34)
        return self.late_position if self.warming_up else self.opening(empty_cells)

    @property
    def proof(self) -> str:
        if not Path(folder := self.path("proof")).exists():
            c4book.prove(self.hard_position, board=self.board, exact=True, out=folder)
        return folder

    @property
    def late_position(self) -> str:
        return self.opening(self.sized(20, 26))

    @property
    def certificate(self) -> str:
        if not Path(folder := self.path("certificate")).exists():
            c4book.certify(self.late_position, folder, board=self.board)
        return folder

    @property
    def foreign_book(self) -> str:
        c4book.export_book("rall", self.path("rall.bin"), depth=self.ply, force=True)
        return self.path("rall.bin")
