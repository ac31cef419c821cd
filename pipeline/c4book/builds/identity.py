"""What a build proves."""

from dataclasses import dataclass

from c4book.book import Header
from c4book.book.index import deepest_book
from c4solver import GameOverError, InputError, Position
from c4solver.geometry import STANDARD

DEFAULT_DEPTH = 10


@dataclass(frozen=True)
class Identity:
    """The unfinished positions that follow `root` and have up to `depth` discs, with exact scores or only outcomes."""

    depth: int
    exact: bool = False
    root: str = ""
    width: int = STANDARD.width
    height: int = STANDARD.height

    def __post_init__(self) -> None:
        if (self.width, self.height) != (STANDARD.width, STANDARD.height):
            raise InputError(
                f"the board is {self.width}x{self.height}, and this version plays {STANDARD.width}x{STANDARD.height}"
            )
        if self.position.finished:
            raise GameOverError(f'the game is over after the root "{self.root}"')
        deepest = deepest_book(len(self.root))
        if not len(self.root) <= self.depth <= deepest:
            counting = f", as it counts the {len(self.root)} discs of the root" if self.root else ""
            raise InputError(f"the depth must be from {len(self.root)} to {deepest}{counting}, not {self.depth}")

    @property
    def position(self) -> Position:
        return Position.from_moves(self.root)

    @property
    def plies(self) -> range:
        return range(len(self.root), self.depth + 1)

    @property
    def header(self) -> Header:
        """That of the build's book."""
        return Header(self.depth, self.exact, self.root)

    @property
    def mode(self) -> str:
        return "exact" if self.exact else "wdl"

    @property
    def name(self) -> str:
        """Such as "depth-10-wdl" or "root-44-depth-12-exact"."""
        return f"{f'root-{self.root}-' if self.root else ''}depth-{self.depth}-{self.mode}"

    def differences(self, other: "Identity") -> list[str]:
        """How this build differs from another, such as "depth 10, not 8"."""
        pairs = {
            "root": (f'"{self.root}"', f'"{other.root}"'),
            "depth": (self.depth, other.depth),
            "mode": (self.mode, other.mode),
        }
        return [f"{setting} {ours}, not {theirs}" for setting, (ours, theirs) in pairs.items() if ours != theirs]
