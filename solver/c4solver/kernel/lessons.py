"""What a chart has learnt from the games that beat it, and the change of one rank that heeds most of that."""

from typing import NamedTuple

from c4solver.geometry import Geometry
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.intrinsics import Pointer, load_words, lowest_bit, scatter, store_words
from c4solver.kernel.playouts import RANKS, highest
from c4solver.kernel.rules import lowest

MOST_LESSONS = 1024
# A change is judged by the lessons that it breaks, then by its size, with a little chance to keep it from circling.
_COST_OF_A_LESSON, _COST_OF_A_STEP, _CHANCE = 1024, 4, 16
_NO_CHANGE = 1 << 60


class Lessons(NamedTuple):
    """Each says that of some moves on offer, the chart must choose one of the good ones."""

    geometry: Geometry
    moves: Pointer  # two bitboards a lesson: those on offer, and the good ones
    repeats: Pointer  # how often each has been taught, which is its weight
    size: Pointer


@inline
def _offered(lessons: Lessons, lesson: int) -> int:
    cells: int = load_words(lessons.moves, 2 * lesson, lessons.geometry.no_cells)
    return cells


@inline
def _good(lessons: Lessons, lesson: int) -> int:
    cells: int = load_words(lessons.moves, 2 * lesson + 1, lessons.geometry.no_cells)
    return cells


@inline
def _is_heeded(lessons: Lessons, lesson: int, ranks: Pointer) -> bool:
    return bool(_good(lessons, lesson) & (lessons.geometry.first_cell << highest(ranks, _offered(lessons, lesson))))


@inline
def teach(lessons: Lessons, offered: int, good: int) -> int:
    """Adds a lesson, for which there must be room, or repeats it. Returns its number."""
    lesson = 0
    while lesson < lessons.size[0] and (_offered(lessons, lesson) != offered or _good(lessons, lesson) != good):
        lesson += 1
    if lesson == lessons.size[0]:
        store_words(lessons.moves, 2 * lesson, offered)
        store_words(lessons.moves, 2 * lesson + 1, good)
        lessons.repeats[lesson] = 0
        lessons.size[0] += 1
    lessons.repeats[lesson] += 1
    return lesson


@subroutine
def heed(lessons: Lessons, lesson: int, ranks: Pointer, seed: int) -> None:
    """Raises a good move or lowers the chosen one, whichever heeds this lesson at the least cost to the others."""
    cells = _good(lessons, lesson) | (lessons.geometry.first_cell << highest(ranks, _offered(lessons, lesson)))
    least_cost, best_bit, best_rank = _NO_CHANGE, 0, 0
    while cells:
        cell, bit = lowest(cells), lowest_bit(cells)
        cells ^= cell
        before, broken_before = ranks[bit], _broken(lessons, ranks, cell)
        for rank in range(RANKS):
            ranks[bit] = rank
            if _is_heeded(lessons, lesson, ranks):
                cost = _COST_OF_A_LESSON * (_broken(lessons, ranks, cell) - broken_before)
                cost += _COST_OF_A_STEP * abs(rank - before) + scatter(cell + seed * RANKS + rank, _CHANCE)
                if cost < least_cost:
                    least_cost, best_bit, best_rank = cost, bit, rank
        ranks[bit] = before
    if least_cost < _NO_CHANGE:
        ranks[best_bit] = best_rank


@inline
def _broken(lessons: Lessons, ranks: Pointer, cell: int) -> int:
    """The weight of the lessons about this cell that the ranks do not heed."""
    weight = 0
    for lesson in range(lessons.size[0]):
        if _offered(lessons, lesson) & cell and not _is_heeded(lessons, lesson, ranks):
            weight += lessons.repeats[lesson]
    return weight
