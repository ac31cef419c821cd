"""Which leaf to search next, to learn whether the root's score reaches beta.

One thread would try a position's moves in order, and stop at the first that works. So it needs a leaf only if, at each
position on the way there, all earlier moves fail. The frontier estimates that chance for every leaf, and hands out the
likeliest. The one thread's own next leaf is certain. Next come the other moves of positions where the best have
failed, as probably all will. A second candidate where the first looks good comes last.

These chances only order the work. No bound depends on them.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from c4book.proving.tree import Part, Tree
from c4solver import scores

# If some move works, the chance that the first is the earliest to do so; and what share of the rest each next one has.
_FIRST_WORKS, _NEXT_WORKS = 0.7, 0.4
_ROOT_REACHES, _LEAST_DOUBT = 0.5, 0.01
# A machine's table helps most where it has searched before, and another's table would help more where that one has.
# A stronger pull than this keeps machines at lines that are no longer likely, and costs more than it saves.
_OWN, _UNTOUCHED, _FOREIGN = 1.0, 0.95, 0.8


class _Outlook(NamedTuple):
    reaches: float
    """The chance that the part's mover reaches beta."""
    offer: float
    """The chance that its likeliest free leaf is needed, if the part itself is. Zero if none is free."""
    offers: dict[Part, float]
    """The same, for the leaves beneath each open child."""


class Frontier:
    """The parts of a tree that bear on one question, and are still open."""

    def __init__(self, tree: Tree, beta: int, busy: Iterable[Part] = ()) -> None:
        self.root, self.beta = tree.root, beta
        self._busy = set(busy)
        self._outlooks: dict[Part, _Outlook] = {}
        self._machines: defaultdict[Part, set[Hashable]] = defaultdict(set)

    def beta_of(self, part: Part) -> int:
        """The mover reaches beta by a move after which the opponent does not reach 1 - beta."""
        return 1 - self.beta if (len(part.moves) - len(self.root.moves)) % 2 else self.beta

    def is_open(self, part: Part) -> bool:
        return part.bounds.low < self.beta_of(part) <= part.bounds.high

    def is_split(self, part: Part) -> bool:
        return part.split_for == self.beta_of(part)

    def open_children(self, part: Part) -> list[Part]:
        """Those that the part waits for."""
        return list(filter(self.is_open, part.children)) if self.is_open(part) and self.is_split(part) else []

    def chance_to_reach(self, part: Part) -> float:
        """For an open part that an open line leads to."""
        self._outlook(self.root)
        return self._outlooks[part].reaches

    @property
    def offer(self) -> float:
        """The chance that the likeliest free leaf is needed."""
        return self._outlook(self.root).offer if self.is_open(self.root) else 0

    def take(self, machine: Hashable) -> Part:
        """A leaf for this machine, which is busy until its `release`. There must be an `offer`."""
        part = self.root
        while offers := self._outlook(part).offers:
            part, _ = max(offers.items(), key=lambda offer: offer[1] * self._nearness(offer[0], machine))
            self._machines[part].add(machine)
        self._busy.add(part)
        self._forget(part)
        return part

    def release(self, part: Part, tightened: Iterable[Part]) -> None:
        """To be called once the tree has taken in the search of a part."""
        self._busy.discard(part)
        for changed in (part, *tightened):
            self._forget(changed)

    def needless(self) -> list[Part]:
        """The busy leaves that no open line leads to any more."""
        known: dict[Part, bool] = {}

        def is_needed(part: Part) -> bool:
            if part not in known:
                parents = filter(self.is_split, part.parents)
                known[part] = self.is_open(part) and (part is self.root or any(map(is_needed, parents)))
            return known[part]

        return [part for part in self._busy if not is_needed(part)]

    def _nearness(self, part: Part, machine: Hashable) -> float:
        machines = self._machines.get(part)
        return _UNTOUCHED if not machines else _OWN if machine in machines else _FOREIGN

    def _outlook(self, part: Part, prior: float = _ROOT_REACHES) -> _Outlook:
        """It is kept until something beneath the part changes, so a step costs only the lines that lead to it."""
        if part in self._outlooks:
            return self._outlooks[part]
        if self.is_split(part):
            offers, all_fail = {}, 1.0
            for child, own_prior in zip(part.children, _priors_of_children(prior, len(part.children)), strict=True):
                if child in self._outlooks or self.is_open(child):  # Only open parts have an outlook.
                    outlook = self._outlook(child, own_prior)
                    offers[child] = all_fail * outlook.offer
                    all_fail *= outlook.reaches
            self._outlooks[part] = _Outlook(_doubting(1 - all_fail), max(offers.values()), offers)
        else:
            self._outlooks[part] = _Outlook(prior, 0.0 if part in self._busy else 1.0, {})
        return self._outlooks[part]

    def _forget(self, part: Part) -> None:
        self._outlooks.pop(part, None)
        for parent in part.parents:
            if parent in self._outlooks:
                self._forget(parent)


@lru_cache(1 << 14)
def _priors_of_children(some_works: float, moves: int) -> list[float]:
    """Shares a position's chance out among its moves. Gives each one's chance to fail, if all earlier ones do."""
    priors, left, earlier_fail = [], some_works, 1.0
    for rank in range(1, moves + 1):
        is_earliest = left * (1 if rank == moves else _FIRST_WORKS if rank == 1 else _NEXT_WORKS)
        priors.append(_doubting(1 - is_earliest / earlier_fail))
        left, earlier_fail = left - is_earliest, earlier_fail - is_earliest
    return priors


def _doubting(chance: float) -> float:
    return min(max(chance, _LEAST_DOUBT), 1 - _LEAST_DOUBT)


def next_beta(root: Part) -> int:
    """What to ask next, as the search itself would: whether the leader wins, and then ever more of the winner."""
    return scores.next_beta(root.position.geometry, root.position.ply, *root.bounds, exact=False)
