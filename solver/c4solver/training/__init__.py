"""Learns the move ordering from the solver's own searches."""

from c4solver.training.rounds import ROUNDS, TUNING_ROUNDS, Round, train

__all__ = ["ROUNDS", "TUNING_ROUNDS", "Round", "train"]
