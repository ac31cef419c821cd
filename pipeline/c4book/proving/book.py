"""A proof in the place of a book. Importing this loads no Parquet reader."""

import os
from pathlib import Path
from typing import TypeAlias

import numpy as np

from c4book.book import Book
from c4solver import Bounds, InputError, Position, bitboard
from c4solver.backing_up import ABSENT, Values
from c4solver.bitboard import Bitboards


class ProofBook:
    """Answers as a book of outcomes does, but has only the proof's parts, and of those whatever bounds are proven."""

    exact = False

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        from c4book.proving.reader import Proof

        proof = Proof(folder)
        self.name, self.geometry, self.root = proof.name, proof.geometry, proof.root
        self.depth: int = max(proof.table["ply"].to_pylist(), default=len(proof.root))
        self._bounds = proof.bounds_by_key

    def get(self, position: Position) -> Bounds | None:
        if position.geometry is not self.geometry:
            raise InputError(f"{self.name} is a proof on the {self.geometry} board, not on {position.geometry}")
        return self._bounds.get(position.key)

    def lookup(self, codes: Bitboards) -> Values:
        """The outcome of each encoded board, as -1, 0 or 1; ABSENT where that is not proven."""
        keys = np.minimum(codes, bitboard.mirror(self.geometry, codes)).tolist()
        found = map(self._bounds.get, keys)
        return np.array([np.sign(own.low) if own and own.outcome else ABSENT for own in found], np.int8)


BookOrProof: TypeAlias = Book | ProofBook


def book_or_proof(path: str | os.PathLike[str]) -> BookOrProof:
    if Path(path).is_dir():
        from c4book.proving.reader import holds_proof

        if holds_proof(path):
            return ProofBook(path)
    return Book(path)
