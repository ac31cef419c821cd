"""What a proof has shown so far, and where its work stands."""

import os
from dataclasses import dataclass
from typing import Any, NamedTuple

from c4book.analysis.estimate import centre_first
from c4book.builds import lock
from c4book.builds.manifest import Run
from c4book.proving.frontier import Frontier, next_beta
from c4book.proving.manifest import ProofManifest
from c4book.proving.published import Published, published
from c4book.proving.reader import Proof
from c4book.proving.tree import Part, Tree
from c4solver import Bounds, Outcome, Position
from c4solver.backing_up import column_bounds


class Step(NamedTuple):
    """A move of the line at work, and how many of the `moves` that its position has are settled."""

    column: int
    settled: int
    moves: int


class Work(NamedTuple):
    """Where the question stands of whether the root's score reaches `beta`. The `share` that is settled is a guess."""

    beta: int
    share: float
    line: list[Step]


@dataclass(frozen=True)
class ProofSummary:
    """`value` is the mover's after the moves `root`, and `columns` what each column scores; None for a full one."""

    folder: str
    subject: str
    root: str
    position: Position
    exact: bool
    value: Bounds
    columns: list[Bounds | None]
    work: Work | None
    """None once the proof is finished."""
    parts: int
    nodes: int
    runs: list[Run]
    running: bool = False

    @classmethod
    def of(cls, folder: str, manifest: ProofManifest, tree: Tree, running: bool = False) -> "ProofSummary":
        root = tree.root
        return cls(
            folder=folder,
            subject=manifest.subject,
            root=root.moves,
            position=root.position,
            exact=manifest.exact,
            value=root.bounds,
            columns=column_bounds(root.position, tree.bounds_of),
            work=None if root.bounds.settled(manifest.exact) else work_at(Frontier(tree, next_beta(root))),
            parts=tree.searched_parts,
            nodes=tree.nodes,
            runs=manifest.runs,
            running=running,
        )

    @property
    def outcome(self) -> Outcome | None:
        return self.value.outcome

    @property
    def score(self) -> int | None:
        return self.value.score

    @property
    def column(self) -> int | None:
        """One that is proven to achieve the value, counted from 1. A loss has one only if its score is proven."""
        if self.outcome is None or (self.outcome is Outcome.LOSS and self.score is None):
            return None
        columns = ((column, self.columns[column - 1]) for column in centre_first(self.position.geometry))
        return next(column for column, own in columns if own and own.low >= self.value.low)

    @property
    def seconds(self) -> float:
        return sum(run.seconds for run in self.runs)

    @property
    def search_seconds(self) -> float:
        """In all threads together."""
        return sum(run.search_seconds for run in self.runs)

    @property
    def published(self) -> Published | None:
        return published(self.position)

    def as_json(self) -> dict[str, Any]:
        theirs = self.published
        return {
            "board": self.position.geometry.name,
            "moves": self.root,
            "outcome": self.outcome,
            "score": self.score,
            **self.value._asdict(),
            "column": self.column,
            "nodes": self.nodes,
            "parts": self.parts,
            "seconds": round(self.seconds, 3),
            "search_seconds": round(self.search_seconds, 3),
            "runs": len(self.runs),
            "published": theirs and {**theirs._asdict(), "agrees": theirs.agrees_with(self.value)},
            "folder": self.folder,
        }


def proof_status(folder: str | os.PathLike[str]) -> ProofSummary:
    """From the folder alone. It disturbs no running proof."""
    proof = Proof(folder)
    return ProofSummary.of(proof.name, proof.manifest, proof.tree(), lock.is_held(proof.folder))


def work_at(frontier: Frontier) -> Work:
    """Follows the line that one thread would be searching."""
    line, part, position = [], frontier.root, frontier.root.position
    while children := frontier.open_children(part):
        # A part may be the mirror image of what the line has reached.
        columns = part.columns if part.position == position else position.legal_columns
        column = next(column for column in columns if position.play(column).key == children[0].key)
        line.append(Step(column, len(part.children) - len(children), len(part.children)))
        part, position = children[0], position.play(column)
    return Work(frontier.beta, _settled_share(frontier, frontier.root, {}), line)


def _settled_share(frontier: Frontier, part: Part, known: dict[Part, float]) -> float:
    """Where one move will probably do, as much as of the first that is open. Elsewhere all moves count alike."""
    if part not in known:
        if not (children := frontier.open_children(part)):
            known[part] = 0 if frontier.is_open(part) else 1
        else:
            needed = children[:1] if frontier.chance_to_reach(part) > 0.5 else part.children
            known[part] = sum(_settled_share(frontier, child, known) for child in needed) / len(needed)
    return known[part]
