"""Seeded games in which nobody makes four or allows it, so that their late positions take some proving."""

import random

from c4solver import Geometry, Position, bitboard


def careful_game(chance, geometry):
    """Yields the moves so far, and the position, after each move."""
    moves, position = "", Position.empty(geometry)
    while not bitboard.winning_moves(geometry, position.mover, position.discs):
        danger = bitboard.threats(geometry, position.opponent, position.discs)
        if not (safe := bitboard.safe_moves(geometry, position.discs, danger)):
            return
        column = chance.choice(geometry.cells_of(safe))[0]
        moves, position = moves + geometry.symbols[column - 1], position.play(column)
        yield moves, position


def late_positions(board, most_empty, seed):
    """Yields (moves, position) without end, a few from each game."""
    chance, geometry = random.Random(seed), Geometry.of(board)
    while True:
        late = [own for own in careful_game(chance, geometry) if 1 <= geometry.cell_count - own[1].ply <= most_empty]
        yield from chance.sample(late, min(len(late), 4))
