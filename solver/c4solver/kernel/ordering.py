"""Which move to try first. This affects speed only, never a value."""

from c4solver.bitboard import and_above, line_cells, line_starts, playable
from c4solver.geometry import ACROSS, BOARD, EVEN_ROWS, FALLING, FIRST_COLUMN, ODD_ROWS, RISING, STRIDE, UP, WIDTH
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.intrinsics import Lanes, Pointer, advance, count, lane_numbers, lanes_of, to_floats

FEATURES, HIDDEN = 42, 32


@inline
def _centrality() -> Lanes:
    return min(lane_numbers(), WIDTH - 1 - lane_numbers())


@inline
def _line_counts(stones: Lanes, empty: Lanes, step: int) -> tuple[Lanes, ...]:
    live, one, two = line_starts(stones | empty, step), stones | (stones >> step), stones & (stones >> step)
    pairs = live & (two | (two >> 2 * step) | (one & (one >> 2 * step)))
    return count(live), count(live & (one | (one >> 2 * step))), count(pairs), line_cells(pairs, step) & empty


@inline
def _side_features(stones: Lanes, empty: Lanes, open_cells: Lanes) -> tuple[Lanes, ...]:
    a, b, c = (
        _line_counts(stones, empty, FALLING),
        _line_counts(stones, empty, ACROSS),
        _line_counts(stones, empty, RISING),
    )
    upright, near = line_starts(stones | empty, UP) & stones, a[3] | b[3] | c[3]
    return (
        a[0] + b[0] + c[0],
        a[1] + b[1] + c[1],
        a[2] + b[2] + c[2],
        count(upright & (stones >> 1)),
        count(upright),
        count(near & open_cells),
        count(near & ODD_ROWS),
        count(near & EVEN_ROWS),
    )


@inline
def _slanted(cells: Lanes) -> Lanes:
    return count(line_starts(cells, FALLING)) + count(line_starts(cells, ACROSS)) + count(line_starts(cells, RISING))


@subroutine
def learned_order(
    net: Pointer, ply: int, beta: int, me: Lanes, other: Lanes, move: Lanes, mine: Lanes, theirs: Lanes, replies: Lanes
) -> Lanes:
    discs = me | other
    empty, open_cells = BOARD ^ discs, playable(discs)
    over_mine, over_theirs = and_above(mine), and_above(theirs)
    free_mine, free_theirs = mine & ~(over_theirs << 1), theirs & ~(over_mine << 1)
    features = (
        (
            count(mine & ODD_ROWS),
            count(mine & EVEN_ROWS),
            count(theirs & ODD_ROWS),
            count(theirs & EVEN_ROWS),
            count(free_mine & ODD_ROWS),
            count(free_mine & EVEN_ROWS),
            count(free_theirs & ODD_ROWS),
            count(free_theirs & EVEN_ROWS),
            count(replies),
            count(mine & open_cells),
            count(mine & (open_cells << 1)),
            count(theirs & (open_cells << 1)),
            count(mine & (mine >> 1)),
        )
        + _side_features(me, empty, open_cells)
        + _side_features(other, empty, open_cells)
        + (
            _slanted(me | (empty & ODD_ROWS & ~over_theirs)),
            _slanted(me | (empty & EVEN_ROWS & ~over_theirs)),
            _slanted(other | (((empty & ODD_ROWS) | (open_cells & EVEN_ROWS)) & ~over_mine)),
            _slanted(other | (empty & EVEN_ROWS & ~over_mine)),
            count(open_cells & EVEN_ROWS),
            count(open_cells),
            count((move - 1) & (FIRST_COLUMN << lane_numbers() * STRIDE)),
            _centrality(),
            lanes_of(ply),
            lanes_of(beta > 0),
            count(move & ODD_ROWS),
            count(empty & ~over_mine),
            count(empty & ~over_theirs),
        )
    )
    net = advance(net, (ply & 1) * HIDDEN * (FEATURES + 2))
    total = zero = to_floats(0)
    for unit in range(0, HIDDEN, 4):
        w, bias, out = (
            advance(net, unit),
            advance(net, unit + HIDDEN * FEATURES),
            advance(net, unit + HIDDEN * (FEATURES + 1)),
        )
        a, b, c, d = zero + bias[0], zero + bias[1], zero + bias[2], zero + bias[3]
        for feature in features:
            x = to_floats(feature)
            a, b, c, d = a + x * w[0], b + x * w[1], c + x * w[2], d + x * w[3]
            w = advance(w, HIDDEN)
        total = total + max(a, zero) * out[0] + max(b, zero) * out[1] + max(c, zero) * out[2] + max(d, zero) * out[3]
    return total


@inline
def threat_order(ply: int, mine: Lanes, theirs: int, open_cells: Lanes) -> Lanes:
    useful = mine & ~(theirs << 1)
    urgency = count(useful & open_cells) * 12 + count(useful & (open_cells << 1)) * 5
    lasting = count(useful) + count(useful & (EVEN_ROWS if ply & 1 else ODD_ROWS))
    return to_floats((urgency + lasting * 3) * WIDTH + _centrality())
