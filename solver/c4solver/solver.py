"""The solver: outcomes, scores and bounds, proven by search."""

import threading
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from c4solver import bitboard
from c4solver.backing_up import ABSENT, Values, column_bounds, final_values
from c4solver.errors import GameOverError, InputError, SearchStoppedError
from c4solver.geometry import BoardChoice, Geometry
from c4solver.keys import checked_keys
from c4solver.machine import available_memory
from c4solver.network import Weights, shipped_weights, weight_count
from c4solver.position import Position
from c4solver.scores import Bounds, Outcome
from c4solver.sizes import format_size, parse_size
from c4solver.stop import Stop

if TYPE_CHECKING:
    from c4solver.engine import Engine

DEFAULT_MEMORY = 256 << 20
_NO_LIMIT = 1 << 62
_SMALLEST, _LARGEST = 1 << 10, 256 << 30


class Proofs(NamedTuple):
    values: Values
    nodes: NDArray[np.int64]


class Solver:
    """Proves the value of positions. Any number of threads may call one solver, and they share its table.

    `memory` is the table's size, `threads` work together on each hard position, and `weights` replace the shipped
    move ordering. A `plain` solver uses neither plans nor learned ordering: it is far slower, and a check on both.

    A position is searched on its own board, and each board that is used gets a table. `board` is the one that keys
    and `weights` are for.
    """

    def __init__(
        self,
        memory: int | str | None = None,
        *,
        threads: int = 1,
        plain: bool = False,
        weights: Weights | None = None,
        board: BoardChoice = None,
    ) -> None:
        self.geometry = Geometry.of(board)
        if threads < 1:
            raise InputError(f"a search needs at least 1 thread, not {threads}")
        if weights is not None and weights.shape != (needed := weight_count(self.geometry),):
            raise InputError(
                f"the ordering on {self.geometry} needs {needed} weights in a row, not an array of {weights.shape}: "
                "make them with this version's `c4book train`"
            )
        if memory is not None:
            self.memory = _checked(parse_size(memory))
        self._threads, self._plain, self._weights = threads, plain, weights
        self._engines: dict[Geometry, Engine] = {}
        self._locks: dict[Geometry, threading.Lock] = {}

    @cached_property
    def memory(self) -> int:
        """A table's size in bytes. The default takes at most a quarter of what is available."""
        return max(min(DEFAULT_MEMORY, available_memory() // 4), _SMALLEST)

    @property
    def nodes(self) -> int:
        """How many positions it has searched so far."""
        return sum(engine.nodes for engine in list(self._engines.values()))

    def warm_up(self, board: BoardChoice = None) -> None:
        """Loads the search now, not at the first question. On a new machine that means compiling it."""
        self.engine(self._geometry_of(board))

    def warm_up_plans(self, board: BoardChoice = None) -> None:
        """Loads the search, and the plan finder that says why a result holds."""
        from c4solver.kernel.plan_finder import finder_for

        self.warm_up(board)
        finder_for(self._geometry_of(board))

    def is_compiled(self, board: BoardChoice = None) -> bool:
        """Whether `warm_up_plans` would find all in the cache, and so be quick."""
        from c4solver.kernel.narrowing import narrow
        from c4solver.kernel.plan_finder import write_plan

        geometry = self._geometry_of(board)
        return narrow.is_compiled(geometry) and write_plan.is_compiled(geometry)

    def clear(self) -> None:
        """Empties the tables."""
        self.warm_up()
        for engine in list(self._engines.values()):
            engine.clear()

    def outcome(self, position: Position, stop: Stop | None = None) -> Outcome:
        if (outcome := self.bounds(position, exact=False, stop=stop).outcome) is None:
            raise SearchStoppedError("the search was stopped before it had proven the outcome")
        return outcome

    def score(self, position: Position, stop: Stop | None = None) -> int:
        most = position.geometry.max_score
        low, high = self.engine(position.geometry).narrow(position, -most, most, True, stop)
        if low < high:
            raise SearchStoppedError("the search was stopped before it had proven the score")
        return low

    def bounds(
        self, position: Position, *, exact: bool = True, known: Bounds | None = None, stop: Stop | None = None
    ) -> Bounds:
        """What is proven about the score when it is settled or the search is stopped. `known` must be proven."""
        low, high = known or (-position.geometry.max_score, position.geometry.max_score)
        return Bounds(*self.engine(position.geometry).narrow(position, low, high, exact, stop))

    def narrow(
        self, position: Position, *, exact: bool = True, known: Bounds | None = None, stop: Stop | None = None
    ) -> Iterator[Bounds]:
        """Yields ever tighter bounds on the score, until it is settled or the search is stopped."""
        known = known or Bounds.widest(position.geometry, position.ply)
        while not known.settled(exact) and not (stop and stop.is_set()):
            known = Bounds(*self.engine(position.geometry).narrow(position, *known, exact, stop, steps=1))
            yield known

    def reaches(
        self, position: Position, beta: int, nodes: int | None = None, stop: Stop | None = None
    ) -> tuple[Bounds, int]:
        """Tests on one thread, in at most so many nodes, whether the score reaches beta. Returns the nodes too.

        The bounds lie at or above beta if it does, and beneath if it does not. They straddle it if the search gave up.
        """
        known = Bounds.widest(position.geometry, position.ply)
        low, high, used = self.engine(position.geometry).reaches(position, beta, nodes or _NO_LIMIT, stop)
        if low >= beta:
            return known & Bounds(low, known.high), used
        return known & Bounds(known.low, high) if high < beta else known, used

    def ranked_columns(self, position: Position, beta: int) -> list[int]:
        """The columns that do not lose at once, in the order in which a search for beta tries them. It is a guess."""
        return self.engine(position.geometry).ranked_columns(position, beta)

    def columns(self, position: Position, exact: bool = True, stop: Stop | None = None) -> list[Bounds | None]:
        """What the mover scores by playing each column; None for a full one."""
        if position.finished:
            raise GameOverError("the game is over, so there is nothing to search")
        return column_bounds(position, lambda child: self.bounds(child, exact=exact, stop=stop))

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
        geometry = self._geometry_of(board)
        keys = checked_keys(keys, geometry)
        if keys.ndim != 1:
            raise InputError(f"the keys must be in a row, not in an array of {keys.shape}")
        if (over := keys[final_values(geometry, *bitboard.decode(geometry, keys)) != ABSENT]).size:
            raise GameOverError(f"the game is over in the position with key {over[0]}")
        bounds = starting_bounds(geometry, len(keys), outcomes)
        nodes = self.engine(geometry).prove(keys, exact, bounds, stop)
        return Proofs(bounds[:, 0].copy() if exact else np.sign(bounds[:, 0]), nodes)

    def _geometry_of(self, board: BoardChoice) -> Geometry:
        return self.geometry if board is None else Geometry.of(board)

    def engine(self, geometry: Geometry) -> "Engine":
        """The compiled search of a board, with its table. It is loaded at the first call."""
        if geometry not in self._engines:  # Only the first calls pay for a lock.
            with self._locks.setdefault(geometry, threading.Lock()):
                if geometry not in self._engines:
                    from c4solver.engine import Engine

                    own = self._weights if geometry is self.geometry else None
                    weights = shipped_weights(geometry) if own is None else own
                    self._engines[geometry] = Engine(geometry, self.memory, weights, self._plain, self._threads)
        return self._engines[geometry]


def starting_bounds(geometry: Geometry, count: int, outcomes: ArrayLike | None = None) -> NDArray[np.int8]:
    """A row of low and high for each of so many positions, of which at most the outcomes are known."""
    most = geometry.max_score
    if outcomes is None:
        return np.tile(np.array([-most, most], np.int8), (count, 1))
    if np.shape(outcomes) != (count,):
        raise InputError(f"there must be one outcome for each of the {count} keys")
    by_outcome = np.array([[-most, -1], [0, 0], [1, most]])
    return np.array(by_outcome[np.sign(outcomes).astype(int) + 1], np.int8)


def _checked(memory: int) -> int:
    most = min(available_memory(), _LARGEST)
    if memory < _SMALLEST:
        raise InputError(f"a table of {format_size(memory)} is too small: give a unit, as in 512MB")
    if memory > most:
        raise InputError(f"a table of {format_size(memory)} does not fit: {format_size(most)} is available")
    return memory
