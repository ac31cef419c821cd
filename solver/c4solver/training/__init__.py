"""Learns the move ordering from the solver's own searches."""

from c4solver.training.rounds import ROUNDS, Round, train

__all__ = ["ROUNDS", "Round", "train"]
