"""Whether a board obeys the rules, and which moves could have led to it."""

from c4solver import bitboard, drawing
from c4solver.bitboard import Bits
from c4solver.colours import Colour
from c4solver.errors import ImpossibleBoardError, Remedy
from c4solver.geometry import STANDARD, Geometry
from c4solver.plurals import counted

# The ways to take discs off grow exponentially with the board. Past the standard size, this is under a second's work.
_MOST_DEAD_ENDS = 30_000


def floating(geometry: Geometry, discs: Bits) -> Bits:
    """The discs that have an empty cell right beneath them."""
    return discs & ~(discs << 1) & ~geometry.bottom


def cells_in_fours(geometry: Geometry, stones: int) -> int:
    """Every disc that is part of a four."""
    cells = 0
    for step in geometry.directions:
        cells |= bitboard.line_cells(bitboard.line_starts(stones, step), step)
    return cells


def check(geometry: Geometry, red: int, yellow: int, to_move: Colour | None) -> Colour:
    """Whose turn it is, if the board is possible. Where counts are equal and nothing is said, it is Red's."""

    def impossible(message: str, at_fault: int = 0, remedy: Remedy | None = None) -> ImpossibleBoardError:
        return ImpossibleBoardError(message, geometry.cells_of(at_fault), drawing.rows(geometry, red, yellow), remedy)

    if adrift := floating(geometry, red | yellow):
        column, row = geometry.cells_of(adrift)[0]
        colour = Colour.RED if red & geometry.cell(column, row) else Colour.YELLOW
        raise impossible(
            f"the {colour} disc in column {column}, row {row} floats: the cell beneath it is empty", adrift
        )

    lead = red.bit_count() - yellow.bit_count()
    mover = Colour.YELLOW if lead > 0 else Colour.RED if lead < 0 else to_move or Colour.RED
    if abs(lead) > 1 or to_move is mover.other:
        ahead, excess = mover.other.title(), abs(lead) - 1
        too_many = f"{ahead} has {counted(excess, 'disc')} too many"
        fault = too_many if excess else f"it cannot be {ahead}'s turn, with one disc more"
        raise impossible(f"{fault}: Red has {red.bit_count()} and Yellow {yellow.bit_count()}")

    own, other = (red, yellow) if mover is Colour.RED else (yellow, red)
    if bitboard.fours(geometry, own):
        four = cells_in_fours(geometry, own)
        if others := cells_in_fours(geometry, other):
            raise impossible("both Red and Yellow have four in a row", four | others)
        remedy = None if lead else Remedy("to_move", mover.other.value, f"if {mover.other.title()} began")
        raise impossible(f"play went on after {mover.title()} had four in a row", four, remedy)
    if bitboard.fours(geometry, other) and not _last_discs(geometry, other, red | yellow):
        message = f"play went on after {mover.other.title()} had four in a row: no top disc can have ended the game"
        raise impossible(message, cells_in_fours(geometry, other))
    return mover


def move_order(geometry: Geometry, mover: int, discs: int) -> str | None:
    """Moves that lead to a board, found by taking discs off again.

    None if no game reaches it or, with more discs than the standard board holds, if a bounded search finds none.
    """
    dead_ends: set[int] = set()
    exhaustive = geometry.width <= STANDARD.width and discs.bit_count() <= STANDARD.cell_count

    def unplay(left: int, stones: int, candidates: list[int]) -> str | None:
        if not left:
            return ""
        for disc in candidates:
            before = left ^ disc
            if before not in dead_ends and (exhaustive or len(dead_ends) < _MOST_DEAD_ENDS):
                others = before & ~stones
                moves = unplay(before, others, _top_discs(geometry, others, before))
                if moves is not None:
                    return moves + geometry.symbols[disc.bit_length() // geometry.stride]
                dead_ends.add(before)
        return None

    return unplay(discs, mover ^ discs, _last_discs(geometry, mover ^ discs, discs))


def _last_discs(geometry: Geometry, stones: int, discs: int) -> list[int]:
    """The stones that can have been played last: on top, and with no four before them."""
    return [disc for disc in _top_discs(geometry, stones, discs) if not bitboard.fours(geometry, stones ^ disc)]


def _top_discs(geometry: Geometry, stones: int, discs: int) -> list[int]:
    """The stones with nothing above them, highest first, which keeps the most columns open."""
    tops, found = stones & ~(discs >> 1), []
    while tops:
        found.append(tops & -tops)
        tops &= tops - 1
    return sorted(found, key=lambda disc: -(disc.bit_length() % geometry.stride))
