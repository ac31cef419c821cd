"""What a strategy sets out to prove."""

from typing import NamedTuple

from c4solver import Colour, Geometry, Outcome, Position


class Claim(NamedTuple):
    """After the moves `start`, of which `first` made the first, the `prover` wins or at least does not lose."""

    geometry: Geometry
    start: str
    prover: Colour
    wins: bool
    first: Colour = Colour.RED

    @property
    def position(self) -> Position:
        return Position.from_moves(self.start, self.geometry)

    @property
    def prover_moves_next(self) -> bool:
        return (self.prover is self.first) == (len(self.start) % 2 == 0)

    @property
    def promise(self) -> str:
        return f"{self.prover.title()} {'wins' if self.wins else 'does not lose'}"

    @property
    def file_name(self) -> str:
        return f"{f'after {self.start} ' if self.start else ''}{self.promise}.txt".lower().replace(" ", "-")

    def __str__(self) -> str:
        return f"After {self.start}, {self.promise}" if self.start else self.promise


def claims_of(geometry: Geometry, start: str, outcome: Outcome, first: Colour = Colour.RED) -> list[Claim]:
    """What must be proven to show that the side to move has this outcome. A draw takes a claim for each side."""
    if outcome is Outcome.DRAW:
        return [Claim(geometry, start, prover, False, first) for prover in Colour]
    mover = first.other if len(start) % 2 else first
    return [Claim(geometry, start, mover if outcome is Outcome.WIN else mover.other, True, first)]
