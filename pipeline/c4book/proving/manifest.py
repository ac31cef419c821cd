"""`proof.json`: which position a folder proves, and how the work went."""

from pydantic import Field

from c4book.builds.checksummed import Checksummed
from c4book.builds.manifest import Run
from c4solver import Position, bitboard

NAME = "proof.json"


class ProofManifest(Checksummed):
    FILE, FORMAT, FORMAT_VERSION, COMMAND = NAME, "c4book proof", 1, "c4book prove"

    board: str
    root: str
    exact: bool
    """Whether the latest run was to prove the score, or only the outcome."""
    runs: list[Run] = Field(default_factory=list)

    @property
    def position(self) -> Position:
        return Position.from_moves(self.root, self.board)

    @property
    def subject(self) -> str:
        """Such as "the empty 8x7 board" or '"44" on the 7x6 board'."""
        return f'"{self.root}" on the {self.board} board' if self.root else f"the empty {self.board} board"

    def seal_of(self, file: str) -> str:
        """What goes into a file's checksum, so that it passes only under its own name, in a proof of this position."""
        position = self.position
        return f"proof {self.board} {bitboard.encode(position.geometry, position.mover, position.discs)} {file}"
