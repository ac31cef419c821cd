"""The top of the game tree, and what is proven about each of its positions."""

from collections.abc import Iterator

from c4book.analysis.tactics import plain_bounds
from c4book.proving.tasks import Answer
from c4solver import Bounds, C4Error, Geometry, Position


class ContradictionError(C4Error):
    """Two searches proved bounds that cannot both hold."""


class Part:
    """A position in the top of the tree. It stands for all orders of moves that reach it or its mirror image."""

    __slots__ = (
        "bounds",
        "children",
        "columns",
        "key",
        "moves",
        "nodes",
        "parents",
        "position",
        "searched",
        "seconds",
        "split_for",
    )

    def __init__(self, position: Position, key: int, moves: str) -> None:
        self.position, self.key, self.moves = position, key, moves
        self.bounds = self.searched = plain_bounds(position)
        """All that is proven, and what is proven without its children."""
        self.nodes, self.seconds = 0, 0.0
        self.split_for: int | None = None
        """The last beta for which it was too large to search in one piece."""
        self.columns: list[int] = []
        self.children: list[Part] = []
        """What the columns lead to, the most promising first. Of two mirror images only the first is here."""
        self.parents: list[Part] = []


class Tree:
    """The parts beneath a root. Their bounds hold whatever is asked, so a later question starts from them."""

    def __init__(self, geometry: Geometry, root: str) -> None:
        self.geometry = geometry
        self._parts: dict[int, Part] = {}
        self._changed: dict[Part, None] = {}  # a set that keeps its order
        self.root = self.part(root)
        self.nodes = 0

    @property
    def searched_parts(self) -> int:
        return sum(1 for part in self._parts.values() if part.seconds)

    def bounds_of(self, position: Position) -> Bounds:
        """What is proven about any position, be it a part or not."""
        part = self._parts.get(position.key)
        return part.bounds if part else plain_bounds(position)

    def part(self, moves: str) -> Part:
        position = Position.from_moves(moves, self.geometry)
        key = position.key
        if key not in self._parts:
            self._parts[key] = Part(position, key, moves)
        return self._parts[key]

    def record(self, part: Part, beta: int | None, answer: Answer) -> list[Part]:
        """Takes in what a search found. Returns the parts whose bounds are now tighter."""
        part.searched &= answer.bounds
        part.nodes += answer.nodes
        part.seconds += answer.seconds
        self.nodes += answer.nodes
        if answer.columns:
            self._split(part, answer.columns)
            part.split_for = beta
        tightened = list(self._back_up(part))
        self.mark_changed([part, *tightened])
        return tightened

    def mark_changed(self, parts: list[Part]) -> None:
        self._changed |= dict.fromkeys(parts)

    def take_changed(self) -> list[Part]:
        """The parts that have changed since the last call."""
        changed, self._changed = list(self._changed), {}
        return changed

    def _split(self, part: Part, columns: list[int]) -> None:
        symbols = self.geometry.symbols
        children = list(dict.fromkeys(self.part(part.moves + symbols[column - 1]) for column in columns))
        if not part.children:
            for child in children:
                child.parents.append(part)
        part.columns, part.children = columns, children

    def _back_up(self, part: Part) -> Iterator[Part]:
        """A position is worth as much as its best move. A move that loses at once is never better than another."""
        bounds = part.searched
        if part.children:
            lows, highs = zip(*(child.bounds for child in part.children), strict=True)
            bounds &= -Bounds(min(lows), min(highs))
        if bounds.low > bounds.high:
            raise ContradictionError(
                f'two searches disagree about "{part.moves}", so c4book or a machine\'s memory is at fault'
            )
        if bounds != part.bounds:
            part.bounds = bounds
            yield part
            for parent in part.parents:
                yield from self._back_up(parent)
