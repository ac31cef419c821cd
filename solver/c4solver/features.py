"""What the move-ordering network sees. It runs on arrays in training and on vectors in the search."""

from c4solver.bitboard import Bits, and_above, line_starts, playable, safe_moves, threats
from c4solver.geometry import STANDARD
from c4solver.lines import cells_on, lines_from, lines_within

_ROW_2, _ROW_3 = STANDARD.row_cells(2), STANDARD.row_cells(3)
_FAR = 10  # Scores beyond this look alike to the network.


def _two_of_four(stones: Bits, empty: Bits, step: int) -> Bits:
    one, two = stones | (stones >> step), stones & (stones >> step)
    return line_starts(stones | empty, step) & (two | (two >> (2 * step)) | (one & (one >> (2 * step))))


def _half_made(stones: Bits, empty: Bits) -> Bits:
    """The lines that are still open and hold at least two stones."""
    return lines_from(
        _two_of_four(stones, empty, STANDARD.across),
        _two_of_four(stones, empty, STANDARD.rising),
        _two_of_four(stones, empty, STANDARD.falling),
    )


def of_move(mover: Bits, opponent: Bits, move: Bits) -> tuple[Bits, ...]:
    """Sets of cells and of lines after a move, the most telling first. The network gets the size of each."""
    me, discs = mover | move, mover | opponent | move
    empty, next_cells = STANDARD.all_cells ^ discs, playable(STANDARD, discs)
    mine, theirs = threats(STANDARD, me, discs), threats(STANDARD, opponent, discs)
    # A side's room is the empty cells beneath the other's threats. Its first threats have none of those beneath them.
    my_room, their_room = empty & ~and_above(STANDARD, theirs), empty & ~and_above(STANDARD, mine)
    my_first, their_first = mine & ~(and_above(STANDARD, theirs) << 1), theirs & ~(and_above(STANDARD, mine) << 1)
    my_halves, their_halves = _half_made(me, empty), _half_made(opponent, empty)
    my_near, their_near = cells_on(my_halves) & empty, cells_on(their_halves) & empty
    my_soon, their_soon = threats(STANDARD, me | next_cells, discs), threats(STANDARD, opponent | next_cells, discs)
    their_odd_lines = lines_within(opponent | (their_room & (STANDARD.odd_rows | next_cells)))
    their_even_lines = lines_within(opponent | (their_room & (STANDARD.even_rows | next_cells)))
    my_uprights, their_uprights = (
        line_starts(me | empty, STANDARD.up) & me,
        line_starts(opponent | empty, STANDARD.up) & opponent,
    )
    two_deep = next_cells | ((next_cells << 1) & STANDARD.all_cells)
    return (
        mine & next_cells,
        safe_moves(STANDARD, discs, mine),
        next_cells,
        my_first & STANDARD.odd_rows,
        my_first & STANDARD.even_rows,
        their_first & STANDARD.odd_rows,
        mine & (next_cells << 1),
        theirs & (next_cells << 1),
        mine & (mine >> 1),
        mine & (move << 1),
        mine & (move << 2),
        lines_within(me | next_cells),
        lines_within(opponent | next_cells),
        my_soon & STANDARD.odd_rows,
        my_soon & STANDARD.even_rows,
        their_soon & STANDARD.odd_rows,
        their_soon & STANDARD.even_rows,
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
        lines_within(me | (my_room & STANDARD.even_rows)),
        cells_on(their_odd_lines) & empty,
        lines_within(opponent | their_room),
        # The small network sees nothing past this point.
        their_first & STANDARD.even_rows,
        mine & STANDARD.odd_rows,
        mine & STANDARD.even_rows,
        mine & theirs,
        my_first & _ROW_2,
        my_first & _ROW_3,
        their_first & _ROW_3,
        next_cells & STANDARD.even_rows,
        lines_within(me | two_deep),
        lines_within(opponent | two_deep),
        lines_within(me | my_room),
        lines_within(me | (my_room & (STANDARD.odd_rows | next_cells))),
        lines_within(opponent | (their_room & STANDARD.odd_rows)),
        lines_within(opponent | (their_room & STANDARD.even_rows)),
        lines_within((opponent | their_room) & ((me | empty) << 1)),
        lines_within((me | my_room) & ((opponent | empty) << 1)),
        cells_on(their_even_lines) & empty,
        cells_on(lines_within(me | my_room)) & next_cells,
        cells_on(lines_within(me | my_room)) & and_above(STANDARD, move),
        cells_on(lines_within(opponent | their_room)) & next_cells,
        my_near & STANDARD.odd_rows,
        my_near & STANDARD.even_rows,
        their_near & STANDARD.odd_rows,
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


def of_position(mover: Bits, opponent: Bits, beta: Bits) -> tuple[Bits, ...]:
    """Sets that are the same for every move. The network gets each of their bits."""
    discs = mover | opponent
    goal = _FAR + beta - (beta - _FAR) * (beta > _FAR) - (beta + _FAR) * (beta < -_FAR)
    return 1 << goal, threats(STANDARD, mover, discs), threats(STANDARD, opponent, discs), mover, opponent
