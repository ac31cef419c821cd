"""Wins in which the loser never has a choice."""

from collections import deque

from c4solver import Position, bitboard

_MOST_POSITIONS = 2_000  # A longer hunt would find no line that a player could follow.


def forcing_line(start: Position, mover_wins: bool) -> list[int] | None:
    """The columns of the shortest win in which the loser has, at each turn, at most one move that puts off the end."""
    waiting, seen = deque([(start, list[int]())]), {start}
    while waiting and len(seen) < _MOST_POSITIONS:
        position, line = waiting.popleft()
        geometry, winner_moves = position.geometry, (len(line) % 2 == 0) == mover_wins
        if fours := bitboard.winning_moves(geometry, position.mover, position.discs):
            if winner_moves:
                return [*line, geometry.cells_of(fours)[0][0]]
            continue
        danger = bitboard.threats(geometry, position.opponent, position.discs)
        moves = bitboard.safe_moves(geometry, position.discs, danger)
        if winner_moves:
            cells = geometry.cells_of(moves)
        elif moves.bit_count() > 1:
            continue  # The loser has a choice.
        else:  # The one move that puts off the end; failing that a block, or else any.
            playable = bitboard.playable(geometry, position.discs)
            cells = geometry.cells_of(moves or (playable & danger) or playable)[:1]
        for column, _ in cells:
            if (after := position.play(column)) not in seen:
                seen.add(after)
                waiting.append((after, [*line, column]))
    return None
