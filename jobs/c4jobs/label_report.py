"""What `label` says at its end: what was written, and how good an agent's moves were."""

from collections.abc import Iterator

from c4book.labels.totals import Labelled, Rate, stages
from c4solver.plurals import counted

_POSITIONS = {"win": "won positions", "draw": "drawn positions", "loss": "lost positions"}


def summary(done: Labelled, output: object, prefix: str) -> Iterator[str]:
    yield f"Wrote {_rows(done.rows)} to {output}."
    if done.turns_assumed:
        yield (
            f"In {_rows(done.turns_assumed)} both colours have as many discs, so Red was taken to be on turn. "
            "--to-move says otherwise."
        )
    elif done.rows > done.bad_rows:
        yield "Whose turn it is was assumed in no row."
    if done.bad_rows:
        yield f"{_rows(done.bad_rows)} could not be used: see the column {prefix}error. The first is {done.first_fault}"


def agent_record(done: Labelled, exact: bool) -> Iterator[str]:
    """A table for keeping the result and, if scores are exact, one for playing a best move."""
    names = {"all": "all", **_POSITIONS}
    names |= {stage: f"{stage}, {own[0]}-{own[-1]} discs" for stage, own in stages(done.geometry).items()}
    yield f"Graded the move in {_rows(done.moves)}."
    tables = {"kept the result": done.keeping_rates} | ({"was best": done.best_rates} if exact else {})
    for did, rates in tables.items():
        if not (overall := rates.get("all", Rate())).rows:
            yield f"\nIn none of them did the choice decide whether the move {did}."
            continue
        yield f"\nThe move {did} in {overall.right:,} of the {_rows(overall.rows)} where the choice mattered:"
        yield f"  {'':<22}{'rows':>11}{'agent':>9}{'random':>9}"
        for group, (rows, right, by_chance) in rates.items():
            if rows:
                yield f"  {names[group]:<22}{rows:>11,}{right / rows:>9.1%}{by_chance / rows:>9.1%}"


def _rows(count: int) -> str:
    return counted(count, "row")
