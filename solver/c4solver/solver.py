"""The solver: checks what it is given, then runs the compiled search so that it can always be stopped."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from c4solver import bitboard
from c4solver.bitboard import Boards
from c4solver.errors import GameOverError, InputError, SearchStoppedError
from c4solver.geometry import BOARD, COLUMNS
from c4solver.machine import available_memory
from c4solver.position import Position
from c4solver.scores import Bounds, Outcome, win_now
from c4solver.sizes import format_size, parse_size
from c4solver.stop import Stop

Result = TypeVar("Result")

WEIGHTS = Path(__file__).with_name("ordering.npy")
_CACHE_LINE = 64
_POLL_SECONDS = 0.01
_ALL_STEPS = 64
_QUICK_LIMIT = np.array([50_000])


class Proofs(NamedTuple):
    values: NDArray[np.int8]
    nodes: NDArray[np.int64]


def default_memory() -> int:
    """A table of 1 GB, or a quarter of the available memory if that is less."""
    return max(min(1 << 30, available_memory() // 4), 1 << 20)


class Solver:
    """Proves the value of positions. Any number of threads may call one solver, and they share its table."""

    def __init__(self, memory: int | str | None = None, *, threads: int = 1, plain: bool = False) -> None:
        self.memory = default_memory() if memory is None else parse_size(memory)
        if not _CACHE_LINE <= self.memory <= available_memory():
            raise InputError(
                f"a table of {format_size(self.memory)} does not fit: {format_size(available_memory())} is available"
            )
        self.threads, self.plain, self.nodes = threads, plain, 0
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        """Loads the search, or compiles it if this machine has not done so yet."""
        with self._lock:
            self._engine  # noqa: B018

    def outcome(self, position: Position, stop: Stop | None = None) -> Outcome:
        outcome = self.bounds(position, exact=False, stop=stop).outcome
        if outcome is None:
            raise SearchStoppedError("the search was stopped before it had proven the outcome")
        return outcome

    def score(self, position: Position, stop: Stop | None = None) -> int:
        score = self.bounds(position, stop=stop).score
        if score is None:
            raise SearchStoppedError("the search was stopped before it had proven the score")
        return score

    def columns(self, position: Position, exact: bool = True, stop: Stop | None = None) -> list[Bounds | None]:
        """What the mover scores by playing each of the seven columns; None for a full one."""
        if position.finished:
            raise GameOverError("the game is over")
        found: list[Bounds | None] = [None] * len(COLUMNS)
        for column in position.legal_columns:
            child = position.play(column)
            score = win_now(position.ply) if child.won else 0
            found[column - 1] = Bounds(score, score) if child.finished else -self.bounds(child, exact=exact, stop=stop)
        return found

    def narrow(
        self, position: Position, *, exact: bool = True, known: Bounds | None = None, stop: Stop | None = None
    ) -> Iterator[Bounds]:
        """Ever tighter bounds on the score, until it is settled or the search is stopped."""
        known = known or Bounds.widest(position.ply)
        while not known.settled(exact) and not (stop and stop.is_set()):
            known = self._search(position, known, exact, 1, stop)
            yield known

    def bounds(
        self, position: Position, *, exact: bool = True, known: Bounds | None = None, stop: Stop | None = None
    ) -> Bounds:
        """What is proven about the score once it is settled or the search is stopped."""
        return self._search(position, known or Bounds.widest(position.ply), exact, _ALL_STEPS, stop)

    def prove(self, keys: Boards, *, exact: bool, stop: Stop | None = None) -> Proofs:
        """The values of many positions: scores, or their signs if not `exact`. Sorted keys share the most work."""
        keys = np.array(keys, np.int64)
        mover, discs = bitboard.decode(keys)
        if (bitboard.fours(mover ^ discs) | (discs == BOARD)).any():
            raise GameOverError("the game is over")
        self.warm_up()
        search, *state = self._engine
        proofs = Proofs(np.zeros(len(keys), np.int8), np.zeros(len(keys), np.int64))
        finished = _stoppable(lambda limit: search.prove(*state, limit, keys, exact, *proofs), stop)
        self.nodes += int(proofs.nodes.sum())
        if not finished:
            raise SearchStoppedError("the search was stopped before it had proven every position")
        return proofs

    def _search(self, position: Position, known: Bounds, exact: bool, steps: int, stop: Stop | None) -> Bounds:
        if position.finished:
            raise GameOverError("the game is over")
        self.warm_up()
        search, *state = self._engine
        low, high, nodes = search.narrow(*state, _QUICK_LIMIT, position.mover, position.discs, *known, exact, steps)
        self.nodes += nodes
        if nodes >= _QUICK_LIMIT[0]:
            task = (position.mover, position.discs, low, high, exact, steps)
            low, high, nodes = _stoppable(lambda limit: search.narrow(*state, limit, *task), stop)
            self.nodes += nodes
        return Bounds(low, high)

    @cached_property
    def _engine(self) -> tuple[Any, ...]:
        from c4solver.kernel import search

        words = self.memory // _CACHE_LINE * 8
        block = np.zeros(words + 8, np.int64)
        table = block[-block.ctypes.data % _CACHE_LINE // 8 :][:words]
        return search, table, np.load(WEIGHTS).ravel(), self.plain


def _stoppable(kernel: Callable[[Boards], Result], stop: Stop | None) -> Result:
    """Runs a kernel in another thread, and lowers its node limit to zero on a stop or on Ctrl-C."""
    limit = np.array([1 << 62])
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(kernel, limit)
            while not wait([future], _POLL_SECONDS, FIRST_COMPLETED).done and not (stop and stop.is_set()):
                pass
        finally:
            limit[0] = 0
    return future.result()
