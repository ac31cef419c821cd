from pathlib import Path

import nbformat
from nbclient import NotebookClient

from toy_builds import TOY, build_here

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "explore.ipynb"


def test_the_notebook_draws_its_four_figures_from_a_small_build(tmp_path, monkeypatch):
    monkeypatch.setenv("C4BOOK_BUILD", build_here(tmp_path / "build", **TOY).folder)
    notebook = NotebookClient(nbformat.read(NOTEBOOK, as_version=4), timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 4
    assert any("only column" in output.get("text", "") for output in outputs)
