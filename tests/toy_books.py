"""Small books made the slow, obvious way, without the pipeline."""

from functools import cache

import numpy as np

from c4book.book import Book, Header, encode_book
from c4solver import Position, Solver
from c4solver.geometry import Geometry

# An asymmetric opening, deep enough to be quick to prove, after which both sides have wins, losses and draws.
ROOT = "44444412555551"
# A drawn game, to cut roots from that reach the full board.
DRAWN_GAME = "547125662261271266215743771576315353334444"


@cache
def games(root, depth, board=None):
    """For each unfinished board that follows the root, some moves that lead to it."""
    found = frontier = {Position.from_moves(root, board): root}
    symbols = Geometry.of(board).symbols
    for _ in range(len(root), depth):
        moves = {p.play(c): line + symbols[c - 1] for p, line in frontier.items() for c in p.legal_columns}
        frontier = {position: line for position, line in moves.items() if not position.finished}
        found = found | frontier
    return found


@cache
def proven(root, depth, board=None):
    """The exact score by key, each from a search of its own."""
    keys = sorted({position.key for position in games(root, depth, board)})
    return dict(zip(keys, Solver("64MB", board=board).prove(keys, exact=True).values.tolist(), strict=True))


def made_up(root, depth, board=None):
    """A number by key that is no proof but tells positions apart, for tests of where values are put."""
    most = Geometry.of(board).max_score
    return {position.key: position.key % (2 * most + 1) - most for position in games(root, depth, board)}


def batch(values, exact=True, board=None):
    scores = np.array(list(values.values()), np.int8)
    return np.array(list(values), Geometry.of(board).dtype), scores if exact else np.sign(scores)


def book_of(values, root, depth, exact=True, board=None):
    return Book.from_bytes(encode_book(Header(depth, exact, root, Geometry.of(board)), [batch(values, exact, board)]))


def proven_book(root=ROOT, plies=3, exact=True, board=None):
    return book_of(proven(root, len(root) + plies, board), root, len(root) + plies, exact, board)


def save(book, path):
    path.write_bytes(encode_book(book.header, (batch for ply in book.plies for batch in book.batches(ply))))
    return path
