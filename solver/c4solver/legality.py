"""Whether a board obeys the rules, and which moves could have led to it."""

from c4solver import bitboard
from c4solver.bitboard import Bits
from c4solver.errors import ImpossibleBoardError
from c4solver.geometry import STANDARD
from c4solver.grid import Colour, Discs


def floating(discs: Bits) -> Bits:
    """The discs that have an empty cell right beneath them."""
    return discs & ~(discs << 1) & ~STANDARD.bottom


def cells_in_fours(stones: int) -> int:
    """Every disc that is part of a four."""
    cells = 0
    for step in STANDARD.directions:
        cells |= bitboard.line_cells(bitboard.line_starts(stones, step), step)
    return cells


def check(board: Discs) -> tuple[int, int, Colour]:
    """The mover's discs, all discs and the mover's colour. Where counts are equal and nothing is said, Red moves."""
    stones, discs = {Colour.RED: board.red, Colour.YELLOW: board.yellow}, board.red | board.yellow
    if adrift := floating(discs):
        column, row = STANDARD.cells_of(adrift)[0]
        colour = Colour.RED if board.red & adrift & -adrift else Colour.YELLOW
        message = f"the {colour} disc in column {column}, row {row} floats: the cell beneath it is empty"
        raise ImpossibleBoardError(message, STANDARD.cells_of(adrift))
    mover = _whose_turn(board)
    if bitboard.fours(STANDARD, stones[mover]):
        four = cells_in_fours(stones[mover])
        if others := cells_in_fours(stones[mover.other]):
            raise ImpossibleBoardError("both Red and Yellow have four in a row", STANDARD.cells_of(four | others))
        message = f"play went on after {mover.title()} had four in a row"
        if discs.bit_count() % 2 == 0:
            message += f" (if {mover.other.title()} began, say that {mover.other} is to move)"
        raise ImpossibleBoardError(message, STANDARD.cells_of(four))
    if bitboard.fours(STANDARD, winner := stones[mover.other]) and not _last_discs(winner, discs):
        message = f"play went on after {mover.other.title()} had four in a row: no top disc can have ended the game"
        raise ImpossibleBoardError(message, STANDARD.cells_of(cells_in_fours(winner)))
    return stones[mover], discs, mover


def move_order(mover: int, discs: int) -> str | None:
    """Moves that lead to a board, found by taking discs off again; None if no game reaches it."""
    dead_ends: set[int] = set()

    def unplay(left: int, stones: int, candidates: list[int]) -> str | None:
        if not left:
            return ""
        for disc in candidates:
            before = left ^ disc
            if before not in dead_ends:
                others = before & ~stones
                moves = unplay(before, others, _top_discs(others, before))
                if moves is not None:
                    return moves + str(disc.bit_length() // STANDARD.stride + 1)
                dead_ends.add(before)
        return None

    return unplay(discs, mover ^ discs, _last_discs(mover ^ discs, discs))


def _whose_turn(board: Discs) -> Colour:
    red, yellow = board.red.bit_count(), board.yellow.bit_count()
    if red == yellow:
        return board.to_move or Colour.RED
    ahead = Colour.RED if red > yellow else Colour.YELLOW
    counts = f"Red has {red} and Yellow {yellow}"
    if excess := abs(red - yellow) - 1:
        raise ImpossibleBoardError(f"{ahead.title()} has {excess} disc{'s' * (excess > 1)} too many: {counts}")
    if board.to_move is ahead:
        raise ImpossibleBoardError(f"it cannot be {ahead.title()}'s turn, with one disc more: {counts}")
    return ahead.other


def _last_discs(stones: int, discs: int) -> list[int]:
    """The stones that can have been played last: on top, and with no four before them."""
    return [disc for disc in _top_discs(stones, discs) if not bitboard.fours(STANDARD, stones ^ disc)]


def _top_discs(stones: int, discs: int) -> list[int]:
    """The stones with nothing above them, highest first, which keeps the most columns open."""
    tops, found = stones & ~(discs >> 1), []
    while tops:
        found.append(tops & -tops)
        tops &= tops - 1
    return sorted(found, key=lambda disc: -(disc.bit_length() % STANDARD.stride))
