"""What a check found."""

from dataclasses import dataclass, field
from typing import NamedTuple

from c4solver import Position
from c4solver.bitboard import Bitboards


class Finding(NamedTuple):
    name: str
    passed: bool
    detail: str


@dataclass
class Report:
    """The findings on the build or book `name`, and what they leave unproven."""

    name: str
    findings: list[Finding] = field(default_factory=list)
    not_covered: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)

    def add(self, name: str, faults: list[str], success: str) -> None:
        self.findings.append(Finding(name, not faults, "; ".join(faults) or success))


class Faults:
    """Counts faulty positions by kind, and keeps the first of each kind to show."""

    def __init__(self) -> None:
        self._found: dict[str, tuple[int, int]] = {}

    def add(self, kind: str, keys: Bitboards) -> None:
        if len(keys):
            count, first = self._found.get(kind, (0, int(keys[0])))
            self._found[kind] = count + len(keys), first

    def describe(self) -> list[str]:
        return [f"{kind}: {count:,}, such as {_name(first)}" for kind, (count, first) in self._found.items()]


def _name(key: int) -> str:
    position = Position.from_key(key)
    moves = position.move_order() if position.key == key and position.mover.bit_count() == position.ply // 2 else None
    return f"key {key}" if moves is None else f'"{moves}"'
