from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from c4book.book import Book, cut_book
from toy_builds import TOY, TOYS, build_here

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "explore.ipynb"


def figures_and_text():
    notebook = NotebookClient(nbformat.read(NOTEBOOK, as_version=4), timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    figures = sum("image/png" in output.get("data", {}) for output in outputs)
    return figures, "".join(output.get("text", "") for output in outputs)


@pytest.mark.parametrize("settings", [TOY, TOYS["10x6"]], ids=["7x6", "10x6"])
def test_the_notebook_draws_its_four_figures_from_a_small_build(tmp_path, monkeypatch, settings):
    monkeypatch.setenv("C4BOOK_BUILD", build_here(tmp_path / "build", **settings).folder)
    figures, text = figures_and_text()
    assert figures == 4
    assert "only column" in text


def test_the_notebook_draws_all_but_the_search_time_from_a_book(tmp_path, monkeypatch):
    (tmp_path / "small.c4b").write_bytes(cut_book(Book(), depth=4))
    monkeypatch.setenv("C4BOOK_BUILD", str(tmp_path / "small.c4b"))
    figures, text = figures_and_text()
    assert figures == 3
    assert "The 7x6 board to depth 4" in text
