"""Finds moves that lead to a book's positions, as a book stores none."""

import numpy as np
from numpy.typing import NDArray

from c4book.book.format import BookError
from c4book.book.reader import Book
from c4solver import bitboard
from c4solver.bitboard import Bitboards


def replayable(book: Book, keys: Bitboards, ply: int) -> tuple[Bitboards, NDArray[np.uint8]]:
    """Each position on the side that follows the root, which may be the key's mirror, and moves that lead there."""
    from c4solver.kernel.orders import move_orders

    geometry, root = book.geometry, book.header.position
    added = ply - root.ply
    root_mover = root.opponent if added % 2 else root.mover
    boards, orders = np.zeros_like(keys), np.zeros((len(keys), added), np.uint8)
    for side in (keys, bitboard.mirror(geometry, keys)):
        mover, discs = bitboard.decode(geometry, side)
        tried = np.flatnonzero((boards == 0) & (discs & root.discs == root.discs) & (mover & root.discs == root_mover))
        reached, found = move_orders(geometry, mover[tried], discs[tried], root.discs, added)
        boards[tried[reached]], orders[tried[reached]] = side[tried[reached]], found[reached]
    if not boards.all():
        raise unreachable(book)
    return boards, orders


def unreachable(book: Book) -> BookError:
    return BookError(f"{book.name} holds a position that no game reaches: run `c4book check` on it")
