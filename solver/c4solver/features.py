"""What the move-ordering networks see: the sizes of sets of cells and of lines. Odd and even count from the top.

These were picked from some 300 candidates, by dropping one at a time the set that a network missed least. None of them
proves anything, so some are only roughly what their names say.
"""

from c4solver.bitboard import Bits, and_above, and_below, line_cells, line_starts, playable, safe_moves, threats
from c4solver.geometry import Geometry
from c4solver.lines import cells_on, lines_from, lines_through, lines_within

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


def _near(geometry: Geometry, stones: Bits, empty: Bits) -> tuple[Bits, Bits, Bits]:
    """The empty cells of half-made lines: of any, of level ones, and of two that cross."""
    level = line_cells(_two_of_four(stones, empty, geometry.across), geometry.across) & empty
    rising = line_cells(_two_of_four(stones, empty, geometry.rising), geometry.rising) & empty
    falling = line_cells(_two_of_four(stones, empty, geometry.falling), geometry.falling) & empty
    return level | rising | falling, level, (level & (rising | falling)) | (rising & falling)


def _forcing(geometry: Geometry, stones: Bits, halves: Bits, moves: Bits) -> Bits:
    """The moves that leave a row or a diagonal to be completed by another of these moves."""
    return cells_on(geometry, halves & lines_within(geometry, stones | moves)) & moves


def _third_upright(stones: Bits, empty: Bits) -> Bits:
    """The cells that make an upright three, with room for a fourth."""
    return (stones << 1) & (stones << 2) & (empty >> 1)


def of_move(geometry: Geometry, mover: Bits, opponent: Bits, move: Bits) -> tuple[Bits, ...]:
    """The sets after a move, the most telling first, since the small network sees only so many."""
    odd, even = geometry.odd_cells, geometry.even_cells
    lowest_even = geometry.bottom << (1 - geometry.height % 2)
    me, discs = mover | move, mover | opponent | move
    empty, now = geometry.all_cells ^ discs, playable(geometry, discs)
    later, two_deep, column = empty ^ now, now | ((now << 1) & empty), and_above(geometry, move) & empty

    # Threats. A side's room is the empty cells beneath the other's. Its first ones have none of those beneath them.
    mine, theirs = threats(geometry, me, discs), threats(geometry, opponent, discs)
    made = mine & ~threats(geometry, mover, mover | opponent)
    my_room, their_room = empty & ~and_above(geometry, theirs), empty & ~and_above(geometry, mine)
    my_first, their_first = mine & ~(and_above(geometry, theirs) << 1), theirs & ~(and_above(geometry, mine) << 1)
    my_moves, replies = now & ~(theirs >> 1), safe_moves(geometry, discs, mine)

    # Lines that a side can still fill: at all, from the cells of one parity, or within two discs of the surface.
    my_open, their_open = lines_within(geometry, me | my_room), lines_within(geometry, opponent | their_room)
    my_odd_lines = lines_within(geometry, me | (my_room & (odd | now)))
    my_even_lines = lines_within(geometry, me | (my_room & even))
    their_odd_lines = lines_within(geometry, opponent | (their_room & (odd | now)))
    their_even_lines = lines_within(geometry, opponent | (their_room & (even | now)))
    my_low_lines, their_low_lines = lines_within(geometry, me | two_deep), lines_within(geometry, opponent | two_deep)
    my_begun = my_open & lines_through(geometry, me)
    my_halves, their_halves = _half_made(geometry, me, empty), _half_made(geometry, opponent, empty)
    my_near, my_level, my_crossings = _near(geometry, me, empty)
    their_near, their_level, _ = _near(geometry, opponent, empty)

    # Lines through the move and the two cells above it, and those of the opponent's that the move blocks.
    at_move = lines_through(geometry, move)
    one_up, two_up = lines_through(geometry, (move << 1) & column), lines_through(geometry, (move << 2) & column)
    blocked = lines_within(geometry, opponent | their_room | move) & at_move
    blocked_halves = _half_made(geometry, opponent, empty | move) & at_move

    # One disc ahead: the threats that a side can make next, and the moves that would force a reply.
    my_soon, their_soon = threats(geometry, me | now, discs), threats(geometry, opponent | now, discs)
    my_reach = cells_on(geometry, my_halves & lines_through(geometry, my_moves))
    their_reach = cells_on(geometry, their_halves & lines_through(geometry, replies))
    my_next, their_next = my_reach & later & ~mine, their_reach & later & ~theirs
    my_forcing, their_forcing = _forcing(geometry, me, my_halves, now), _forcing(geometry, opponent, their_halves, now)
    my_third, their_third = _third_upright(me, empty) & now, _third_upright(opponent, empty) & now

    # After the reply, if the move forces one.
    forced = mine & now
    then, at_forced = (now ^ forced) | ((forced << 1) & empty), lines_through(geometry, forced)
    answered = threats(geometry, opponent | forced, discs | forced) & ~theirs
    my_again = _forcing(geometry, me, my_halves, then)
    their_again = _forcing(geometry, opponent | forced, _half_made(geometry, opponent | forced, empty ^ forced), then)

    return (
        replies,
        now,
        mine & (now << 1),
        their_soon & odd,
        their_soon & even,
        their_near & odd,
        my_near & (move << 2),
        my_odd_lines & my_halves,
        my_even_lines & my_halves,
        my_low_lines & my_halves,
        my_first & (now << 2),
        their_next & (now << 1),
        their_forcing & replies,
        lines_within(geometry, opponent | empty | move) & at_move,
        my_forcing & (move << 1),
        mine & (mine >> 1),
        my_again * (forced != 0),
        their_first & odd,
        mine & (move << 1),
        made & my_first & odd,
        my_near & (mine >> 1),
        made & my_first & even,
        my_near & (move << 1),
        theirs & (their_forcing << 1),
        cells_on(geometry, their_odd_lines) & empty,
        my_halves & at_move,
        mine & (move << 2),
        their_low_lines,
        my_soon & even,
        move & odd,
        mine & theirs,
        blocked_halves & blocked,
        their_next & (theirs << 1),
        my_reach & my_moves,
        my_third & my_moves,
        their_third & replies,
        and_below(geometry, my_first & odd) & now,
        mine & (move << 3),
        blocked_halves & lines_through(geometry, later & even),
        answered & then,
        my_soon & odd,
        lines_within(geometry, (me | my_room) & ((opponent | empty) << 1)),
        their_near & (theirs >> 1),
        cells_on(geometry, my_open) & column,
        my_near & (my_near >> 1) & (now << 1),
        forced & odd,
        their_next & their_room & odd,
        my_halves & at_forced,
        my_near & (my_near >> 1) & now,
        move & (mover << 1),
        mine & (my_forcing << 1),
        their_next & (mine >> 1),
        blocked_halves & lines_through(geometry, later & odd),
        their_odd_lines & one_up,
        their_near & (move << 2),
        my_level & odd,
        my_next & (now << 1),
        lines_within(geometry, opponent | (their_room & (odd | now)) | move) & at_move,
        made & (now << 1),
        my_even_lines & at_move,
        my_odd_lines & one_up,
        my_odd_lines & at_move,
        their_odd_lines & two_up,
        my_begun,
        their_near & (their_near >> 1) & their_room,
        their_first & even,
        forced,
        theirs & (forced << 1),
        move & (opponent << 1) & (opponent << 2),
        my_room & their_room,
        their_odd_lines & their_halves,
        their_open & their_low_lines & lines_through(geometry, opponent),
        my_low_lines,
        theirs & column,
        my_again & ~my_forcing,
        answered & odd,
        answered & even,
        lines_within(geometry, opponent | now),
        my_halves,
        (my_forcing | my_third) & my_moves,
        replies & ~(my_near >> 1),
        their_first & (now << 2),
        my_near & (mine << 1),
        my_next & my_room & odd,
        their_odd_lines & ~lines_through(geometry, and_above(geometry, cells_on(geometry, my_even_lines) & empty) << 1),
        cells_on(geometry, their_even_lines) & empty,
        my_near & odd,
        their_near & (move << 1),
        my_begun & one_up,
        now & even,
        my_next & (move << 2),
        my_crossings & (now << 1),
        mine & odd,
        their_near & (now << 1),
        their_next & their_room & even,
        their_again & ~their_forcing,
        my_level & even,
        lines_within(geometry, opponent | (their_room & odd)),
        and_below(geometry, mine) & empty,
        blocked & lines_through(geometry, opponent),
        my_crossings & now,
        my_near & (theirs >> 1),
        their_near & their_third,
        my_near & (my_forcing << 1),
        their_next & (theirs >> 1),
        their_level & now,
        lines_within(geometry, opponent | two_deep | move) & at_move,
        my_near & my_third,
        my_first & lowest_even,
        their_near & even,
        column,
        my_open & two_up,
        their_near & (mine >> 1),
        my_low_lines & one_up,
        my_begun & _half_made(geometry, now, discs | empty),
        my_open & at_forced,
        my_even_lines & one_up,
        lines_within(geometry, (opponent | their_room) & ((me | empty) << 1)),
        my_next & (mine >> 1),
        my_first & (lowest_even << 1),
        my_forcing & odd,
        made & their_near,
        made,
        my_low_lines & at_move,
        their_next & (move << 2),
        cells_on(geometry, blocked_halves) & ((their_near >> 1) | (their_near << 1)),
        their_level & (now << 1),
        my_near & their_near & now,
    )


def of_position(geometry: Geometry, mover: Bits, opponent: Bits) -> tuple[Bits, ...]:
    """Bitboards that are the same for every move. The network gets each of their bits."""
    discs = mover | opponent
    return threats(geometry, mover, discs), threats(geometry, opponent, discs), mover, opponent


def goal(beta: Bits) -> Bits:
    """Which of the GOALS stands for the score that the mover is to reach."""
    return _FAR + beta - (beta - _FAR) * (beta > _FAR) - (beta + _FAR) * (beta < -_FAR)
