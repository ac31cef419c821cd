from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from toy_builds import TOY, TOYS, build_here

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "explore.ipynb"


@pytest.mark.parametrize("settings", [TOY, TOYS["10x6"]], ids=["7x6", "10x6"])
def test_the_notebook_draws_its_four_figures_from_a_small_build(tmp_path, monkeypatch, settings):
    monkeypatch.setenv("C4BOOK_BUILD", build_here(tmp_path / "build", **settings).folder)
    notebook = NotebookClient(nbformat.read(NOTEBOOK, as_version=4), timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 4
    assert any("only column" in output.get("text", "") for output in outputs)
