"""Builds opening books for Connect Four, and answers from them.

The public names load on first use, so that a lookup never pays for Ray, Parquet or the search.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from c4book.analysis import Analysis as Analysis
    from c4book.analysis import Analyst as Analyst
    from c4book.analysis import analyze as analyze
    from c4book.analysis.batch import analyze_many as analyze_many
    from c4book.book import Book as Book
    from c4book.book import BookError as BookError
    from c4book.book import NotInBookError as NotInBookError
    from c4book.builds.run import build as build
    from c4book.certificates.making import certify as certify
    from c4book.checks.checking import check as check
    from c4book.exports.exporting import export_book as export_book
    from c4book.exports.importing import import_book as import_book
    from c4book.labels import label as label
    from c4book.proving.run import prove as prove
    from c4book.samples import sample as sample
    from c4book.sql.views import connect as connect

_MODULES = {
    "Analysis": "analysis",
    "Analyst": "analysis",
    "analyze": "analysis",
    "analyze_many": "analysis.batch",
    "label": "labels",
    "sample": "samples",
    "Book": "book",
    "BookError": "book",
    "NotInBookError": "book",
    "build": "builds.run",
    "prove": "proving.run",
    "certify": "certificates.making",
    "check": "checks.checking",
    "connect": "sql.views",
    "export_book": "exports.exporting",
    "import_book": "exports.importing",
}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_MODULES]
