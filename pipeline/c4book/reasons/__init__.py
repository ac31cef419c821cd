"""Why a position is won or drawn: a forcing line, or the plan that the search itself relies on."""

from c4book.reasons.reason import Plan, Reason

__all__ = ["Plan", "Reason"]
