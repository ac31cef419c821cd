"""Proof without search: finding a plan that spoils every line of the attacker's, and what that plan guarantees.

The one risk in a plan is zugzwang: a turn on which the defender has only bases to play. A plan is *in control* if
parity rules that out. Any other plan holds until few cells are left, which shows that the attacker cannot win soon.
`spoiling` says what a plan is made of, and docs/solver.md has the arguments in full.
"""

from c4solver.bitboard import and_above, and_below, fours, playable
from c4solver.geometry import STANDARD
from c4solver.kernel.compiler import inline, subroutine
from c4solver.kernel.intrinsics import bit_length, count, word
from c4solver.kernel.spoiling import Board, Plan, dangerous_line, dangerous_tops, owned_before

_NO_PLAN = -1
_IN_CONTROL = -1
_STEPS = 5  # Longer plans are rare, and looking for them costs more than they save.
_ROW_2, _ROWS_2_AND_4, _ROW_5 = STANDARD.row_cells(2), STANDARD.row_cells(2, 4), STANDARD.row_cells(5)


@subroutine
def planned_score(defender: int, discs: int, wins: int, beta: int) -> int:
    """A score of at least beta that a plan guarantees the defender. A lower one says only that no plan was found."""
    first_player = int(count(discs)) & 1
    # To hold the defender below beta, the attacker must make four while at least `slack - 1` cells stay empty.
    slack = 2 * (1 - min(beta, 0)) - first_player
    board = Board(defender, discs, wins, STANDARD.cell_count - count(discs) - (slack - 1))
    covered = STANDARD.all_cells & ~discs & ~playable(STANDARD, discs)

    # The second player is in control with claims on even rows alone.
    score = beta - 1 if first_player else _score_in_control(board, covered & STANDARD.even_rows, 0, beta)

    # The first player needs one column of odd claims that the attacker can never fill: one with an odd threat.
    # The second player can afford such a column too, if another odd threat provides a spare move.
    odd_threats = left = wins & STANDARD.odd_rows & covered
    while left and score < beta:
        column = _column_of(_lowest(left))
        left &= ~column
        other = 0 if first_player else _lowest(odd_threats & ~column)
        if first_player or other:
            score = _score_in_control(
                board, covered & (STANDARD.even_rows ^ column) & ~and_below(STANDARD, other), other >> 1, beta
            )

    # Out of control, a plan can still put off defeat. For the first player it may even hold a draw.
    if score < beta < first_player and _complete(board, Plan(0, 0, 0, 0, 0), slack, word(_STEPS)) != _NO_PLAN:
        return beta
    return score


@inline
def _score_in_control(board: Board, sure: int, spare: int, beta: int) -> int:
    if beta > 0 and _sure_score(board, sure) < beta:
        return beta - 1
    sure = _complete(board, Plan(sure, 0, 0, 0, spare), word(_IN_CONTROL), word(_STEPS))
    return beta - 1 if sure == _NO_PLAN else beta if beta < 0 else _sure_score(board, sure)


@inline
def _sure_score(board: Board, sure: int) -> int:
    """A draw or, if the sure cells make four, a win, as late as the attacker can make it.

    Until then each of those lines lacks a sure cell, so that cell, its base and all above them are still empty.
    """
    if not fours(STANDARD, board.defender | sure):
        return 0
    unplayed = and_above(STANDARD, (board.wins & sure) >> 1)
    elsewhere = sure & ~and_below(STANDARD, unplayed)
    empty = int(count(unplayed))
    if fours(STANDARD, board.defender | (elsewhere & _ROW_2)):
        empty += 6
    elif fours(STANDARD, board.defender | (elsewhere & _ROWS_2_AND_4)):
        empty += 4
    elif fours(STANDARD, board.defender | (sure & ~unplayed)):
        empty += 2
    return empty >> 1


@subroutine
def _complete(board: Board, plan: Plan, slack: int, steps: int) -> int:
    """Extends a plan until it spoils every line, and returns its sure cells.

    `slack` is the most cells that may be empty when the defender meets zugzwang, unless the plan is in control.
    """
    line = dangerous_line(board, plan)
    tops = 0 if line else dangerous_tops(board, plan)
    if not line and not tops:
        return plan.sure
    if not steps:
        return _NO_PLAN
    sure, uppers, pair, other_pair, spare = plan
    in_control, steps = slack == _IN_CONTROL, steps - 1

    # Give up the claims that keep the defender from blocking an upright line. In control, even ones can always go.
    if tops:
        given_up = (tops << 1) & sure & STANDARD.even_rows if in_control else 0
        if not given_up:
            return _NO_PLAN
        return _complete(board, Plan(sure ^ given_up, uppers, pair, other_pair, spare), slack, steps)

    empty, open_cells, support = (
        STANDARD.all_cells ^ board.discs,
        playable(STANDARD, board.discs),
        and_below(STANDARD, line),
    )
    busy = pair | other_pair | uppers | (uppers >> 1) | spare
    free = empty & ~busy & ~and_above(STANDARD, (sure & STANDARD.odd_rows if in_control else sure) >> 1)

    # Claim a cell of the line, or a threat beneath it, and every second cell above.
    choices = 0 if in_control else (line | (board.wins & support)) & empty & ~open_cells
    while choices:
        cell = 1 << (bit_length(choices) - 1)
        choices ^= cell
        rows = STANDARD.odd_rows if cell & STANDARD.odd_rows else STANDARD.even_rows
        claims = sure | (and_above(STANDARD, cell) & rows)
        clash = (sure & _column_of(cell) & ~rows) | (busy & and_above(STANDARD, cell >> 1))
        if not clash and _empty_at_zugzwang(board, claims) <= slack:
            found = _complete(board, Plan(claims, uppers, pair, other_pair, spare), slack, steps)
            if found != _NO_PLAN:
                return found

    # Claim an odd cell of the line and stay in control, by keeping the move beneath an odd threat as a spare.
    odd_threats = board.wins & STANDARD.odd_rows & (free << 1)
    choices = line & STANDARD.odd_rows & free & (free << 1) if in_control and odd_threats and not spare else 0
    while choices:
        cell = _lowest(choices)
        choices ^= cell
        threat = _lowest(odd_threats & ~_column_of(cell))
        if threat and not busy & and_above(STANDARD, cell >> 1):
            claims = (sure & ~_column_of(cell) & ~and_below(STANDARD, threat)) | (
                and_above(STANDARD, cell) & STANDARD.odd_rows
            )
            found = _complete(board, Plan(claims, uppers, pair, other_pair, threat >> 1), slack, steps)
            if found != _NO_PLAN:
                return found

    # Pair two playable cells of the line, which are then bases no more.
    choices = 0 if other_pair else line & open_cells & free
    while choices & (choices - 1):
        cell = _lowest(choices)
        partners = choices = choices ^ cell
        while partners:
            both = cell | _lowest(partners)
            partners &= partners - 1
            found = _complete(board, Plan(sure & ~(both << 1), uppers, both, pair, spare), slack, steps)
            if found != _NO_PLAN:
                return found

    # Stack cells of the line on a line of the defender's: to get them, the attacker must let that one be filled.
    lowers = ((line & free) >> 1) & free
    if not fours(STANDARD, owned_before(board, plan, line, support) | lowers):
        return _NO_PLAN
    lowers = _lowest(lowers & board.wins) or lowers
    claims = sure & ~lowers & ~(lowers << 2)
    return _complete(board, Plan(claims, uppers | (lowers << 1), pair, other_pair, spare), slack, steps)


@inline
def _empty_at_zugzwang(board: Board, sure: int) -> int:
    """The most cells that can be empty when only bases are left for the defender; 0 if that cannot happen."""
    pending = int(count(and_above(STANDARD, sure >> 1)))
    if (pending ^ count(board.discs)) & 1:
        return pending
    # With so many cells left it is the attacker's turn, who can change that only by filling a column of odd claims.
    if not sure & STANDARD.odd_rows:
        return 0
    return pending - (3 if sure & _ROW_5 & ~(sure << 2) else 5)


@inline
def _column_of(cell: int) -> int:
    return and_above(STANDARD, and_below(STANDARD, cell))


@inline
def _lowest(cells: int) -> int:
    return cells & -cells
