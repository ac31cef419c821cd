"""What a build proves."""

from dataclasses import dataclass

from c4book.book import Header
from c4book.book.format import read_root
from c4book.book.index import check_depth
from c4solver import GameOverError, Position
from c4solver.geometry import STANDARD, BoardChoice, Geometry

DEFAULT_DEPTH = 10


@dataclass(frozen=True)
class Identity:
    """The unfinished positions that follow `root` and have up to `depth` discs, with exact scores or only outcomes."""

    depth: int
    exact: bool = False
    root: str = ""
    geometry: Geometry = STANDARD

    def __post_init__(self) -> None:
        if self.position.finished:
            raise GameOverError(f'the game is over after the root "{self.root}"')
        check_depth(self.position, self.depth)

    @classmethod
    def of(cls, depth: int, exact: bool = False, root: str = "", board: BoardChoice = None) -> "Identity":
        """From settings as people give them."""
        geometry = Geometry.of(board)
        return cls(depth, exact, read_root(root, geometry), geometry)

    @property
    def position(self) -> Position:
        return self.header.position

    @property
    def plies(self) -> range:
        return range(len(self.root), self.depth + 1)

    @property
    def header(self) -> Header:
        """That of the build's book."""
        return Header(self.depth, self.exact, self.root, self.geometry)

    @property
    def mode(self) -> str:
        return "exact" if self.exact else "wdl"

    @property
    def name(self) -> str:
        """Such as "depth-10-wdl" or "root-44-depth-12-exact" and, on other boards than 7x6, "6x5-depth-10-exact"."""
        board = "" if self.geometry is STANDARD else f"{self.geometry}-"
        root = f"root-{self.root}-" if self.root else ""
        return f"{board}{root}depth-{self.depth}-{self.mode}"

    def differences(self, other: "Identity") -> list[str]:
        """How this build differs from another, such as "depth 10, not 8"."""
        pairs = {
            "board": (self.geometry, other.geometry),
            "root": (f'"{self.root}"', f'"{other.root}"'),
            "depth": (self.depth, other.depth),
            "mode": (self.mode, other.mode),
        }
        return [f"{setting} {ours}, not {theirs}" for setting, (ours, theirs) in pairs.items() if ours != theirs]
