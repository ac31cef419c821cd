"""Draws, scores and writes a sample, a batch at a time."""

import logging
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral
from os import PathLike
from pathlib import Path

from c4book.analysis.arrays import ArrayScorer
from c4book.analysis.books import BookChoice, open_book
from c4book.cluster import on_machines
from c4book.datafiles.rows import BATCH_ROWS
from c4book.files import atomic_output, refuse_own_input
from c4book.progress import Progress, no_progress
from c4book.samples.outputs import SampleBatch, sample_writer
from c4book.samples.plies import PlyChoice, chosen_plies, spell_plies
from c4book.samples.selections import AnyPosition, EachOutcome, Puzzle, Selection
from c4book.samples.solutions import solutions
from c4book.samples.stock import PATIENCE, Stock
from c4solver import InputError, Outcome
from c4solver.geometry import BoardChoice, Geometry

log = logging.getLogger("c4book")


@dataclass
class Sampled:
    """What was written. `shortfall` says why, if that is fewer `rows` than were asked for."""

    seed: int
    rows: int = 0
    plies: dict[int, int] = field(default_factory=dict)
    outcomes: dict[str, int] = field(default_factory=lambda: {outcome.value: 0 for outcome in Outcome})
    shortfall: str | None = None


def sample(
    count: int,
    output: str | PathLike[str],
    *,
    plies: PlyChoice = None,
    balanced: bool = False,
    win_in: int | None = None,
    seed: int | None = None,
    board: BoardChoice = None,
    prefix: str = "c4_",
    exact: bool = True,
    book: BookChoice = True,
    force: bool = False,
    cpus: int | None = None,
    memory: int | str | None = None,
    address: str | None = None,
    progress: Progress = no_progress,
) -> Sampled:
    """Writes `count` distinct positions with their scores. If it finds some but not all, that is logged, not raised."""
    count = _whole_number("the number of positions", count, least=1)
    done = Sampled(secrets.randbits(32) if seed is None else _whole_number("the seed", seed, least=0))
    selection = _selection(balanced, win_in, exact)
    opened, geometry = open_book(book, board)
    chosen = chosen_plies(plies, geometry)
    _refuse_the_impossible(geometry, chosen, selection)
    if opened:
        refuse_own_input(output, opened.name)
    write = sample_writer(Path(output), geometry, exact, prefix)

    def show(rows: int, share: float) -> None:
        progress("sample", done.rows + min(int(share * rows), rows - 1), count)

    def batches(stock: Stock, scorer: ArrayScorer) -> Iterator[SampleBatch]:
        progress("sample", 0, count)
        while done.rows < count and not stock.run_out and len(games := stock.take(min(count - done.rows, BATCH_ROWS))):
            scores = scorer.score(games["mover"], games["discs"], exact=exact, progress=partial(show, len(games)))
            yield SampleBatch(games, scores, solutions(games, win_in, scorer) if win_in else None)
            done.rows += len(games)
            for sign in (1, 0, -1):
                done.outcomes[Outcome.of(sign)] += int((scores.outcome == sign).sum())
            progress("sample", done.rows, count)

    with atomic_output(output, force=force) as temporary, on_machines(address, cpus, memory, geometry) as workers:
        scorer = ArrayScorer(geometry, opened, workers)
        stock = Stock(scorer, chosen, selection, done.seed, BATCH_ROWS)
        write(temporary, batches(stock, scorer))
        if not done.rows:
            raise InputError(f"{PATIENCE:,} games a ply gave no {stock.run_out} {_with(chosen)}: choose other plies")
    done.plies = {ply: rows for ply, rows in zip(chosen, stock.taken.sum(axis=0).tolist(), strict=True) if rows}
    if done.rows < count:
        done.shortfall = (
            f"Found only {done.rows:,} of the {count:,} positions: {PATIENCE:,} more games a ply gave no new "
            f"{stock.run_out} {_with(chosen)}. Ask for fewer, or for more plies."
        )
        log.warning("%s", done.shortfall)
    return done


def _selection(balanced: bool, win_in: int | None, exact: bool) -> Selection:
    if win_in is None:
        return EachOutcome() if balanced else AnyPosition()
    if balanced:
        raise InputError("puzzles are all wins, so they cannot be balanced: ask for one or the other")
    if not exact:
        raise InputError("puzzles need exact scores, as outcomes do not tell the fastest win: ask for one or the other")
    return Puzzle(_whole_number("the number of moves to win in", win_in, least=1))


def _refuse_the_impossible(geometry: Geometry, plies: list[int], selection: Selection) -> None:
    for index, group in enumerate(selection.groups):
        possible = [ply for ply in range(geometry.cell_count) if selection.possible(geometry, ply)[index]]
        if not possible:
            raise InputError(f"the {geometry} board has no room for a {group}")
        if set(possible).isdisjoint(plies):
            raise InputError(f"no {group} can be drawn {_with(plies)}: choose among plies {spell_plies(possible)}")


def _with(plies: list[int]) -> str:
    return "with 1 disc" if plies == [1] else f"with {spell_plies(plies)} discs"


def _whole_number(name: str, given: object, least: int) -> int:
    if not isinstance(given, Integral) or int(given) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {given!r:.40}")
    return int(given)
