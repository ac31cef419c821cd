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

    def follow_root(boards: Bitboards) -> tuple[NDArray[np.bool_], NDArray[np.uint8]]:
        mover, discs = bitboard.decode(geometry, boards)
        if not root.discs:
            return move_orders(geometry, mover, discs, 0, added)
        tried = (discs & root.discs == root.discs) & (mover & root.discs == root_mover)
        reached, orders = tried.copy(), np.zeros((len(boards), added), np.uint8)
        reached[tried], orders[tried] = move_orders(geometry, mover[tried], discs[tried], root.discs, added)
        return reached, orders

    boards, (reached, orders) = keys.copy(), follow_root(keys)
    if len(others := np.flatnonzero(~reached)):
        boards[others] = bitboard.mirror(geometry, keys[others])
        reached[others], orders[others] = follow_root(boards[others])
    if not reached.all():
        raise unreachable(book)
    return boards, orders


def unreachable(book: Book) -> BookError:
    return BookError(f"{book.name} holds a position that no game reaches: run `c4book check` on it")
