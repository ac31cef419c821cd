"""What `prove` and `status` print about a proof."""

from c4book.analysis.words import in_words, score_label
from c4book.proving.published import SOURCE
from c4book.proving.summary import ProofSummary, Work
from c4jobs.build_report import time_spent
from c4solver import Bounds, Colour, Setup
from c4solver.plurals import counted


def proof_text(proof: ProofSummary, mover: Colour | None = None) -> str:
    """Unless the `mover` is given, Red began."""
    mover = mover or Setup.red_began(proof.position).to_move
    name, goal = mover.title(), "score" if proof.exact else "outcome"
    state = "proven"
    if proof.work:
        state = "being proven" if proof.running else "not proven yet. Run the same `c4book prove` to resume"
    lines = {
        "Result": _verdict(proof.value, proof, mover),
        "Move": proof.column and f"column {proof.column}",
        "Columns": "  ".join(f"{column}: {score_label(own)}" for column, own in enumerate(proof.columns, 1) if own),
        **(_work(proof.work, name) if proof.work else {"Published": _comparison(proof, mover)}),
        "Search": f"{counted(proof.nodes, 'node')} in {counted(proof.parts, 'part')}",
        "Time": time_spent(proof.runs),
        "Folder": proof.folder,
    }
    heading = f"The {goal} of {proof.subject}, with {name} to move, is {state}.\n"
    return "\n".join([heading, *(f"{f'{subject}:':<11}{text}" for subject, text in lines.items() if text)])


def _verdict(bounds: Bounds, proof: ProofSummary, mover: Colour) -> str:
    if bounds.low < 0 < bounds.high:
        return "open"
    score = f" (score {score_label(bounds)})" if bounds.score else ""
    return f"{mover.title()} {in_words(bounds, proof.position, mover)}{score}"


def _comparison(proof: ProofSummary, mover: Colour) -> str | None:
    if not (theirs := proof.published):
        return None
    result = theirs.outcome if theirs.score is None else _verdict(Bounds(theirs.score, theirs.score), proof, mover)
    return f"{result}, by {SOURCE}. This {'agrees' if theirs.agrees_with(proof.value) else 'DISAGREES'}"


def _work(work: Work, mover: str) -> dict[str, str]:
    question = {0: "holds a draw", 1: "wins"}.get(work.beta, f"scores at least {work.beta:+}")
    return {
        "Settled": f"roughly {work.share:.1%} of whether {mover} {question}",
        "At work": " ".join(f"{step.column} ({step.settled}/{step.moves})" for step in work.line),
    }
