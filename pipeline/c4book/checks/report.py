"""What a check found."""

from dataclasses import dataclass, field
from typing import NamedTuple

from c4solver import Position
from c4solver.bitboard import Bitboards
from c4solver.geometry import Geometry
from c4solver.keys import BadKeyError


class Finding(NamedTuple):
    name: str
    passed: bool
    detail: str


@dataclass
class CheckReport:
    """The findings on the build or book `name`, and what they leave unproven.

    It is `inconclusive` if nothing failed, but neither a published count nor a second search bore out a searched value.
    """

    name: str
    findings: list[Finding] = field(default_factory=list)
    not_covered: list[str] = field(default_factory=list)
    inconclusive: bool = False

    @property
    def passed(self) -> bool:
        return not self.inconclusive and all(finding.passed for finding in self.findings)

    def add(self, name: str, faults: list[str], success: str) -> None:
        self.findings.append(Finding(name, not faults, "; ".join(faults) or success))


class Faults:
    """Counts faulty positions by kind, and keeps the first of each kind to show."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._found: dict[str, tuple[int, int]] = {}

    def add(self, kind: str, keys: Bitboards) -> None:
        if len(keys):
            count, first = self._found.get(kind, (0, int(keys[0])))
            self._found[kind] = count + len(keys), first

    def describe(self) -> list[str]:
        return [f"{kind}: {count:,}, such as {self._name(first)}" for kind, (count, first) in self._found.items()]

    def _name(self, key: int) -> str:
        try:
            moves = Position.from_key(key, self._geometry).move_order()
        except BadKeyError:
            moves = None
        return f"key {key}" if moves is None else f'"{moves}"'
