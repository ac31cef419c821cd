"""Draws positions from random play, and writes them with proven scores."""

from c4book.samples.sampling import Sampled, sample

__all__ = ["Sampled", "sample"]
