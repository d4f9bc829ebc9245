from pathlib import Path

import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def output_of(name):
    """Runs every cell, and gives all the text that they showed."""
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(NOTEBOOKS / name, as_version=4)
    nbclient.NotebookClient(notebook, timeout=600, startup_timeout=180).execute(cwd=NOTEBOOKS)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.get("text") or output.data.get("text/markdown") or output.data["text/plain"] for output in outputs]
    return "".join(shown)


def test_the_tour_shows_what_its_text_says():
    shown = output_of("language.ipynb")
    for words in (
        "[1, 2, 3] accept\n[1, 3, 2] reject\n[1, 2] reject",
        "i = 1",
        "unknown, reason: undefined",
        "[7] 1 reject None\n[7, 2] 1 unknown informal",
        "['accept', 'reject']\n['accept', 'reject']",
        "unknown limit",
        "sorting rejects 0 of 4 right and 12 of 12 wrong outputs\nweak rejects 0 of 4 right and 0 of 12",
    ):
        assert words in shown


def test_logs_become_the_tables_of_the_research_questions():
    shown = output_of("tables.ipynb")
    for words in ("**RQ1", "**RQ2", "**RQ3", "| custom | Expecto | 3 | 3 | 0 | 0 | 0 | 0 |", "mono on first_index:"):
        assert words in shown
    assert "not a measurement of a model" in shown
