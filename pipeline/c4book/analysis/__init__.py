"""Analysis that explains itself. The commands, the service and Python all answer through this layer."""

from c4book.analysis.analyst import Analyst, Lookup, analyze
from c4book.analysis.levels import ChosenColumn, Level
from c4book.analysis.limits import NAMED_TIMES, parse_time
from c4book.analysis.report import Analysis, Column, Value
from c4book.analysis.review import Grade, Move, Review
from c4book.analysis.tactics import Alert, Threats

__all__ = [
    "NAMED_TIMES",
    "Alert",
    "Analysis",
    "Analyst",
    "ChosenColumn",
    "Column",
    "Grade",
    "Level",
    "Lookup",
    "Move",
    "Review",
    "Threats",
    "Value",
    "analyze",
    "parse_time",
]
