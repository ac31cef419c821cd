"""What the move-ordering network sees. Odd and even count from the top, as in plans."""

from c4solver.bitboard import Bits, and_above, line_starts, playable, safe_moves, threats
from c4solver.geometry import Geometry
from c4solver.lines import cells_on, lines_from, lines_within

_FAR = 10  # Scores beyond this look alike to the network.
GOALS = 2 * _FAR + 1


def _two_of_four(stones: Bits, empty: Bits, step: int) -> Bits:
    one, two = stones | (stones >> step), stones & (stones >> step)
    return line_starts(stones | empty, step) & (two | (two >> (2 * step)) | (one & (one >> (2 * step))))


def _half_made(geometry: Geometry, stones: Bits, empty: Bits) -> Bits:
    """The lines that are still open and hold at least two stones."""
    return lines_from(
        geometry,
        _two_of_four(stones, empty, geometry.across),
        _two_of_four(stones, empty, geometry.rising),
        _two_of_four(stones, empty, geometry.falling),
    )


def of_move(geometry: Geometry, mover: Bits, opponent: Bits, move: Bits) -> tuple[Bits, ...]:
    """Sets of cells and of lines after a move, the most telling first. The network gets the size of each."""
    odd, even = geometry.odd_cells, geometry.even_cells
    lowest_even = geometry.bottom << (1 - geometry.height % 2)
    next_odd = lowest_even << 1
    me, discs = mover | move, mover | opponent | move
    empty, next_cells = geometry.all_cells ^ discs, playable(geometry, discs)
    mine, theirs = threats(geometry, me, discs), threats(geometry, opponent, discs)
    # A side's room is the empty cells beneath the other's threats. Its first threats have none of those beneath them.
    my_room, their_room = empty & ~and_above(geometry, theirs), empty & ~and_above(geometry, mine)
    my_first, their_first = mine & ~(and_above(geometry, theirs) << 1), theirs & ~(and_above(geometry, mine) << 1)
    my_halves, their_halves = _half_made(geometry, me, empty), _half_made(geometry, opponent, empty)
    my_near, their_near = cells_on(geometry, my_halves) & empty, cells_on(geometry, their_halves) & empty
    my_soon, their_soon = threats(geometry, me | next_cells, discs), threats(geometry, opponent | next_cells, discs)
    their_odd_lines = lines_within(geometry, opponent | (their_room & (odd | next_cells)))
    their_even_lines = lines_within(geometry, opponent | (their_room & (even | next_cells)))
    my_uprights, their_uprights = (
        line_starts(me | empty, geometry.up) & me,
        line_starts(opponent | empty, geometry.up) & opponent,
    )
    two_deep = next_cells | ((next_cells << 1) & geometry.all_cells)
    return (
        mine & next_cells,
        safe_moves(geometry, discs, mine),
        next_cells,
        my_first & odd,
        my_first & even,
        their_first & odd,
        mine & (next_cells << 1),
        theirs & (next_cells << 1),
        mine & (mine >> 1),
        mine & (move << 1),
        mine & (move << 2),
        lines_within(geometry, me | next_cells),
        lines_within(geometry, opponent | next_cells),
        my_soon & odd,
        my_soon & even,
        their_soon & odd,
        their_soon & even,
        my_near & next_cells,
        their_near & next_cells,
        my_near & (move << 1),
        their_near & (move << 1),
        my_near & (mine >> 1),
        their_near & (theirs >> 1),
        my_halves,
        their_halves,
        their_odd_lines,
        their_even_lines,
        my_uprights & (me >> 1),
        their_uprights & (opponent >> 1),
        lines_within(geometry, me | (my_room & even)),
        cells_on(geometry, their_odd_lines) & empty,
        lines_within(geometry, opponent | their_room),
        # The small network sees nothing past this point.
        their_first & even,
        mine & odd,
        mine & even,
        mine & theirs,
        my_first & lowest_even,
        my_first & next_odd,
        their_first & next_odd,
        next_cells & even,
        lines_within(geometry, me | two_deep),
        lines_within(geometry, opponent | two_deep),
        lines_within(geometry, me | my_room),
        lines_within(geometry, me | (my_room & (odd | next_cells))),
        lines_within(geometry, opponent | (their_room & odd)),
        lines_within(geometry, opponent | (their_room & even)),
        lines_within(geometry, (opponent | their_room) & ((me | empty) << 1)),
        lines_within(geometry, (me | my_room) & ((opponent | empty) << 1)),
        cells_on(geometry, their_even_lines) & empty,
        cells_on(geometry, lines_within(geometry, me | my_room)) & next_cells,
        cells_on(geometry, lines_within(geometry, me | my_room)) & and_above(geometry, move),
        cells_on(geometry, lines_within(geometry, opponent | their_room)) & next_cells,
        my_near & odd,
        my_near & even,
        their_near & odd,
        my_near & (next_cells << 1),
        their_near & (next_cells << 1),
        my_near & (move << 2),
        their_near & (move << 2),
        my_near & (my_near >> 1),
        their_near & (their_near >> 1),
        my_near & (mine << 1),
        my_uprights,
        their_uprights,
    )


def of_position(geometry: Geometry, mover: Bits, opponent: Bits) -> tuple[Bits, ...]:
    """Bitboards that are the same for every move. The network gets each of their bits."""
    discs = mover | opponent
    return threats(geometry, mover, discs), threats(geometry, opponent, discs), mover, opponent


def goal(beta: Bits) -> Bits:
    """Which of the GOALS stands for the score that the mover is to reach."""
    return _FAR + beta - (beta - _FAR) * (beta > _FAR) - (beta + _FAR) * (beta < -_FAR)
