"""The solver: outcomes, scores and bounds, proven by search."""

import threading
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from c4solver import bitboard
from c4solver.errors import GameOverError, InputError, SearchStoppedError
from c4solver.geometry import STANDARD, BoardChoice, Geometry
from c4solver.keys import checked_keys
from c4solver.machine import available_memory
from c4solver.network import WEIGHT_COUNT, WEIGHTS
from c4solver.position import Position
from c4solver.scores import Bounds, Outcome, win_now
from c4solver.sizes import format_size, parse_size
from c4solver.stop import Stop

if TYPE_CHECKING:
    from c4solver.engine import Engine

DEFAULT_MEMORY = 256 << 20
_SMALLEST, _LARGEST = 1 << 10, 256 << 30
ANY_SCORE = np.array([-STANDARD.max_score, STANDARD.max_score], np.int8)
_BY_OUTCOME = np.array([[-STANDARD.max_score, -1], [0, 0], [1, STANDARD.max_score]], np.int8)


class Proofs(NamedTuple):
    values: NDArray[np.int8]
    nodes: NDArray[np.int64]


class Solver:
    """Proves the value of positions. Any number of threads may call one solver, and they share its table.

    `memory` is the table's size, `threads` work together on each hard position, and `weights` replace the shipped
    move ordering. A `plain` solver uses neither plans nor learned ordering: it is far slower, and a check on both.
    """

    def __init__(
        self,
        memory: int | str | None = None,
        *,
        threads: int = 1,
        plain: bool = False,
        weights: NDArray[np.int16] | None = None,
        board: BoardChoice = None,
    ) -> None:
        self.geometry = Geometry.of(board)
        if threads < 1:
            raise InputError(f"a search needs at least 1 thread, not {threads}")
        if weights is not None and weights.shape != (WEIGHT_COUNT,):
            raise InputError(f"the ordering needs {WEIGHT_COUNT} weights in a row, not an array of {weights.shape}")
        if memory is not None:
            self.memory = _checked(parse_size(memory))
        self._threads, self._plain, self._weights = threads, plain, weights
        self._engine: Engine | None = None
        self._lock = threading.Lock()

    @cached_property
    def memory(self) -> int:
        """The table's size in bytes. The default takes at most a quarter of what is available."""
        return max(min(DEFAULT_MEMORY, available_memory() // 4), _SMALLEST)

    @property
    def nodes(self) -> int:
        """How many positions it has searched so far."""
        return self._engine.nodes if self._engine else 0

    def warm_up(self, board: BoardChoice = None) -> None:
        """Loads the search now, not at the first question. On a new machine that means compiling it."""
        self._load()

    def clear(self) -> None:
        """Empties the table."""
        self._load().clear()

    def outcome(self, position: Position, stop: Stop | None = None) -> Outcome:
        if (outcome := self.bounds(position, exact=False, stop=stop).outcome) is None:
            raise SearchStoppedError("the search was stopped before it had proven the outcome")
        return outcome

    def score(self, position: Position, stop: Stop | None = None) -> int:
        low, high = self._load().narrow(position, -STANDARD.max_score, STANDARD.max_score, True, stop)
        if low < high:
            raise SearchStoppedError("the search was stopped before it had proven the score")
        return low

    def bounds(
        self, position: Position, *, exact: bool = True, known: Bounds | None = None, stop: Stop | None = None
    ) -> Bounds:
        """What is proven about the score when it is settled or the search is stopped. `known` must be proven."""
        low, high = known or (-STANDARD.max_score, STANDARD.max_score)
        return Bounds(*self._load().narrow(position, low, high, exact, stop))

    def narrow(
        self, position: Position, *, exact: bool = True, known: Bounds | None = None, stop: Stop | None = None
    ) -> Iterator[Bounds]:
        """Yields ever tighter bounds on the score, until it is settled or the search is stopped."""
        known = known or Bounds.widest(STANDARD, position.ply)
        while not known.settled(exact) and not (stop and stop.is_set()):
            known = Bounds(*self._load().narrow(position, known.low, known.high, exact, stop, steps=1))
            yield known

    def columns(self, position: Position, exact: bool = True, stop: Stop | None = None) -> list[Bounds | None]:
        """What the mover scores by playing each of the seven columns; None for a full one."""
        if position.finished:
            raise GameOverError("the game is over, so there is nothing to search")
        found: list[Bounds | None] = [None] * len(STANDARD.columns)
        for column in position.legal_columns:
            child = position.play(column)
            score = win_now(STANDARD, position.ply) if child.won else 0
            found[column - 1] = Bounds(score, score) if child.finished else -self.bounds(child, exact=exact, stop=stop)
        return found

    def prove(
        self,
        keys: ArrayLike,
        *,
        exact: bool,
        outcomes: ArrayLike | None = None,
        stop: Stop | None = None,
        board: BoardChoice = None,
    ) -> Proofs:
        """The values of many positions, on one thread: scores, or their signs if not `exact`.

        They are searched in the order given, and neighbours in key order share the most work. If their
        `outcomes` are proven already, as 1, 0 or -1, the search starts from those.
        """
        keys = np.array(checked_keys(keys, STANDARD))
        mover, discs = bitboard.decode(STANDARD, keys)
        if (over := np.flatnonzero(bitboard.fours(STANDARD, mover ^ discs) | (discs == STANDARD.all_cells))).size:
            raise GameOverError(f"the game is over in the position with key {keys[over[0]]}")
        bounds = np.tile(ANY_SCORE, (len(keys), 1)) if outcomes is None else _BY_OUTCOME[np.sign(outcomes) + 1]
        if bounds.shape != (len(keys), 2):
            raise InputError(f"there must be one outcome for each of the {len(keys)} keys")
        nodes = self._load().prove(keys, exact, bounds, stop)
        return Proofs(bounds[:, 0].copy() if exact else np.sign(bounds[:, 0]), nodes)

    def _load(self) -> "Engine":
        if self._engine is None:  # Only the first calls pay for the lock.
            with self._lock:
                if self._engine is None:
                    from c4solver.engine import Engine

                    weights = np.load(WEIGHTS) if self._weights is None else self._weights
                    self._engine = Engine(self.memory, weights, self._plain, self._threads)
        return self._engine


def _checked(memory: int) -> int:
    most = min(available_memory(), _LARGEST)
    if memory < _SMALLEST:
        raise InputError(f"a table of {format_size(memory)} is too small: give a unit, as in 512MB")
    if memory > most:
        raise InputError(f"a table of {format_size(memory)} does not fit: {format_size(most)} is available")
    return memory
