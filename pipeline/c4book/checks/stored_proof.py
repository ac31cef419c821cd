"""Checks the folder of a proof. It backs the values up by its own means, over every legal move."""

import random
from typing import Any, NamedTuple

import numpy as np

from c4book.analysis.tactics import plain_bounds
from c4book.checks.report import CheckReport, Faults
from c4book.checks.second_search import SHARED_CODE, SecondSearch
from c4book.progress import Progress
from c4book.proving.published import SOURCE, published
from c4book.proving.reader import Proof
from c4solver import Bounds, Position, Solver, Stop
from c4solver.backing_up import column_bounds


class _Searched(NamedTuple):
    """A part of which a search proved more than a look at the board does."""

    position: Position
    bounds: Bounds


def check_proof(proof: Proof, report: CheckReport, search: SecondSearch, progress: Progress) -> None:
    damaged = [f"{file} does not match its checksum" for file in proof.damaged]
    report.add("checksums", damaged[:3], f"all files are sound: {len(proof.files) + 1:,}")
    if damaged:
        report.not_covered.append("The parts and their values, until `c4book prove` has repaired the folder.")
        return
    root, goal = proof.manifest.position, "score" if proof.manifest.exact else "outcome"
    value = _known(proof, root)
    is_settled = value.settled(proof.manifest.exact)
    unsettled = [] if is_settled else [f"the {goal} is not proven yet: run `c4book prove` again"]
    report.add("completeness", unsettled, f"the {goal} of {proof.manifest.subject} is settled")
    searched = _check_rows(proof, report, progress)
    theirs = published(root) if is_settled else None
    if theirs:
        differs = [] if theirs.agrees_with(value) else [f"it is not that of {SOURCE}"]
        report.add("published result", differs, f"it is that of {SOURCE}")
    sampled = _check_sample(searched, report, search, search.solver(proof.geometry))
    report.inconclusive = report.passed and not (theirs or sampled)


def _known(proof: Proof, position: Position) -> Bounds:
    return proof.bounds_by_key.get(position.key) or plain_bounds(position)


def _check_rows(proof: Proof, report: CheckReport, progress: Progress) -> list[_Searched]:
    faults, searched, done = Faults(proof.geometry), [], 0
    progress("back up", 0, len(proof.table))
    for batch in proof.table.to_batches(max_chunksize=1000):
        for row in batch.to_pylist():
            position = Position.from_moves(row["moves"], proof.geometry)
            own = Bounds(row["searched_low"], row["searched_high"])
            if fault := _fault(proof, position, row, own):
                faults.add(fault, np.array([position.key], proof.geometry.dtype))
            if own != plain_bounds(position):
                searched.append(_Searched(position, own))
        progress("back up", done := done + len(batch), len(proof.table))
    success = f"each of the {done:,} parts has its value from its own search or from its moves"
    report.add("values", faults.describe(), success)
    return searched


def _fault(proof: Proof, position: Position, row: dict[str, Any], searched: Bounds) -> str | None:
    stored = Bounds(row["low"], row["high"])
    described = (row["ply"], row["outcome"], row["score"], proof.bounds_by_key.get(position.key))
    if position.finished or described != (position.ply, stored.outcome, stored.score, stored):
        return "rows whose columns do not fit each other"
    lows, highs = zip(*filter(None, column_bounds(position, lambda child: _known(proof, child))), strict=True)
    proven = searched & Bounds(max(lows), max(highs))
    if proven.low > proven.high:
        return "values that their moves contradict"
    return None if proven & stored == proven else "values that do not follow from those beneath them"


def _check_sample(searched: list[_Searched], report: CheckReport, search: SecondSearch, solver: Solver) -> bool:
    """Returns whether the sample is as good as could be asked: it has a part, or none was searched or wanted."""
    drawn = random.Random(search.seed).sample(searched, len(searched))[: search.size]
    if search.size is None:  # The second search is far slower, and would not end in time on a part near the root.
        drawn.sort(key=lambda part: -part.position.ply)
    verdicts, keys = search.verdicts(solver, _holds, drawn), [part.position.key for part in drawn]
    search.add_finding(report, solver.geometry, keys, verdicts, "parts keep their bounds when proved again")
    if left := len(searched) - len(verdicts):
        report.not_covered.append(
            f"{left:,} of the {len(searched):,} searched parts were not proved again. "
            "--sample N proves N, drawn evenly, however long that takes."
        )
    report.not_covered.append(SHARED_CODE)
    return bool(verdicts) or not drawn


def _holds(solver: Solver, part: _Searched, stop: Stop) -> bool | None:
    """Whether the part's bounds hold; None if the stop comes first."""
    found = plain_bounds(part.position)
    for beta in (part.bounds.low, part.bounds.high + 1):
        if found.low < beta <= found.high and not stop.is_set():
            found &= solver.reaches(part.position, beta, stop=stop)[0]
    if found.high < part.bounds.low or found.low > part.bounds.high:
        return False
    return True if found & part.bounds == found else None
