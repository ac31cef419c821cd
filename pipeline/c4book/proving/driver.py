"""Keeps every thread at work on a leaf of the tree, until the root is settled."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from c4book.cluster import Job, Workers
from c4book.proving import tasks
from c4book.proving.frontier import Frontier
from c4book.proving.tasks import Answer, PartSearch
from c4book.proving.tree import Part, Tree

MOST_NODES = 100_000_000
"""About a minute of search, which is all that a kill or a lost node may cost."""
LEAST_NODES_A_THREAD = 20_000
"""More threads need larger parts, as one process hands them all out."""
_PARTS_A_THREAD = 128

_OVERDUE_FACTOR, _OVERDUE_SECONDS, _LOOK_SECONDS = 4, 2.0, 0.2
_LAST_WAIT_SECONDS = 2.0


class _Search(NamedTuple):
    part: Part
    started: float


class Driver:
    """Searches each leaf up to a limit of nodes, and splits those that need more.

    Little is lost by that: the machine's table keeps what the search had proven, and the leaf's children go on from it.
    """

    def __init__(self, tree: Tree, workers: Workers) -> None:
        self._tree, self._workers = tree, workers
        self._searches: dict[Job[Answer], _Search] = {}
        self._stopped: set[Part] = set()
        self._next_look = 0.0
        self.nodes, self.seconds = 0, 0.0
        """Of the searches that have ended, in all threads together."""

    def decide(self, beta: int) -> Iterator[None]:
        """Proves whether the root's score reaches beta. Yields after each step, and at least once a second."""
        frontier = Frontier(self._tree, beta, (search.part for search in self._searches.values()))
        while frontier.is_open(frontier.root):
            self._collect(frontier)
            self._hand_out(frontier)
            yield
        deadline = time.monotonic() + _LAST_WAIT_SECONDS
        while self._searches and time.monotonic() < deadline:  # They are stopped, but their nodes count.
            self._collect(frontier)
            yield

    def _hand_out(self, frontier: Frontier) -> None:
        self._repeat_overdue()
        for thread in self._workers.idle:
            if not frontier.offer:
                break
            part = frontier.take(thread.machine)
            # The root is never searched whole, so that the move that achieves its value is known.
            nodes = 0 if part is self._tree.root else part_nodes(self._tree.nodes, self._workers.threads)
            asked = PartSearch(self._tree.geometry, part.moves, frontier.beta_of(part), nodes)
            self._searches[self._workers.submit(tasks.search, asked, on=thread)] = _Search(part, time.monotonic())

    def _collect(self, frontier: Frontier) -> None:
        may_be_needless = False
        for job in self._workers.wait(self._searches):
            part, answer = self._searches.pop(job).part, job.result()
            tightened = self._tree.record(part, job.item.beta, answer)
            frontier.release(part, tightened)
            self._stopped.discard(part)
            self.nodes, self.seconds = self.nodes + answer.nodes, self.seconds + answer.seconds
            may_be_needless |= any(own.children and not frontier.is_open(own) for own in tightened)
        if may_be_needless and (needless := set(frontier.needless()) - self._stopped):
            self._stopped |= needless
            for job, search in self._searches.items():
                if search.part in needless:
                    self._workers.stop(job)

    def _repeat_overdue(self) -> None:
        """Searches that should have ended long ago go to another machine too: Ray is slow to notice a lost node."""
        now = time.monotonic()
        if not (self.nodes and self._workers.idle) or now < self._next_look:
            return
        self._next_look, pace = now + _LOOK_SECONDS, self.seconds / self.nodes
        self._workers.repeat(
            [
                job
                for job, search in self._searches.items()
                if now - search.started > _OVERDUE_SECONDS + _OVERDUE_FACTOR * pace * job.item.nodes
            ]
        )


def part_nodes(nodes_so_far: int, threads: int) -> int:
    """The limit for the next leaf. It grows with the proof, which keeps the parts few and each a small share of it."""
    return min(max(nodes_so_far // (_PARTS_A_THREAD * threads), LEAST_NODES_A_THREAD * threads), MOST_NODES)
