"""Small books made the slow, obvious way, without the pipeline."""

from functools import cache

import numpy as np

from c4book.book import Book, Header, encode_book
from c4solver import Position, Solver

# An asymmetric opening, deep enough to be quick to prove, after which both sides have wins, losses and draws.
ROOT = "44444412555551"
# A drawn game, to cut roots from that reach the full board.
DRAWN_GAME = "547125662261271266215743771576315353334444"


@cache
def games(root, depth):
    """For each unfinished board that follows the root, some moves that lead to it."""
    found = frontier = {Position.from_moves(root): root}
    for _ in range(len(root), depth):
        moves = {p.play(c): f"{line}{c}" for p, line in frontier.items() for c in p.legal_columns}
        frontier = {position: line for position, line in moves.items() if not position.finished}
        found = found | frontier
    return found


@cache
def proven(root, depth):
    """The exact score by key, each from a search of its own."""
    keys = sorted({position.key for position in games(root, depth)})
    return dict(zip(keys, Solver("64MB").prove(np.array(keys), exact=True).values.tolist(), strict=True))


def made_up(root, depth):
    """A number by key that is no proof but tells positions apart, for tests of where values are put."""
    return {position.key: position.key % 37 - 18 for position in games(root, depth)}


def batch(values, exact=True):
    scores = np.array(list(values.values()), np.int8)
    return np.array(list(values), np.int64), scores if exact else np.sign(scores)


def book_of(values, root, depth, exact=True):
    return Book.from_bytes(encode_book(Header(depth, exact, root), [batch(values, exact)]))


def proven_book(root=ROOT, plies=3, exact=True):
    return book_of(proven(root, len(root) + plies), root, len(root) + plies, exact)


def save(book, path):
    path.write_bytes(encode_book(book.header, (batch for ply in book.plies for batch in book.batches(ply))))
    return path
