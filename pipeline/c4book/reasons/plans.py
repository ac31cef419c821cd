"""The search's own plan in a position, as cells on the board."""

from c4book.reasons.reason import Cell, Plan
from c4solver import Colour, Position, bitboard
from c4solver.geometry import Geometry


def plan_after(position: Position, player: Colour, wins: bool) -> Plan | None:
    """A plan with which the player, who has just moved, wins or else does not lose. This loads numba."""
    from c4solver.kernel.plan_finder import plan_of

    geometry, stones, discs = position.geometry, position.opponent, position.discs
    if position.finished or bitboard.winning_moves(geometry, position.mover, discs):
        return None
    needed = 1 if wins else 0
    score, found = plan_of(geometry, stones, discs, needed)
    if score < needed:
        return None
    threats = bitboard.threats(geometry, stones, discs) & found.sure
    # The game ends at a claimed threat, so nothing above one matters.
    reached = ~bitboard.and_above(geometry, (threats << 1) & geometry.all_cells)
    claimed, uppers, threats = found.sure & reached, found.uppers & reached, threats & reached
    pairs = [geometry.cells_of(pair) for pair in (found.other_pair, found.pair) if pair]
    return Plan(
        player,
        wins,
        winning=geometry.cells_of(threats) or _easiest_four(geometry, stones, claimed) if wins else [],
        threats=wins and bool(threats),
        claimed=geometry.cells_of(claimed),
        keep_out=geometry.cells_of(claimed >> 1),
        pairs=[(one, other) for one, other in pairs],
        stacks=list(zip(geometry.cells_of(uppers >> 1), geometry.cells_of(uppers), strict=True)),
        spare=next(iter(geometry.cells_of(found.spare)), None),
    )


def _easiest_four(geometry: Geometry, stones: int, claimed: int) -> list[Cell]:
    """The fewest, and then the lowest, claimed cells that make four with the stones."""
    lacking = [
        geometry.cells_of(bitboard.line_cells(geometry.cell(*start), step) & claimed)
        for step in geometry.directions
        for start in geometry.cells_of(bitboard.line_starts(stones | claimed, step))
    ]
    return min(lacking, key=lambda cells: (len(cells), max(row for _, row in cells)))
