"""The manual's examples run as they are written."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from cases import slow_except

from zoo import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW = {"experiments.md", "finetuning.md", "scoreboard.md", "sketch.md", "text.md", "training.md"}
SLOW |= {"calibration.md", "planning.md"}
QUICK = [page for page in PAGES if page.name not in SLOW]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists()


@pytest.mark.parametrize("page", slow_except(PAGES, *QUICK), ids=lambda page: page.name)
def test_a_page(page, pgn_file, drawings_file, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    monkeypatch.setattr("zoo.lab.search.LEAST_TRIALS", 96)
    monkeypatch.chdir(tmp_path)
    shutil.copy(pgn_file, "games.pgn")
    shutil.copy(drawings_file, "drawings.ndjson")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(block, names)
    commands = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    for line in re.findall(r"(?:^|&& )(zoo .*)", commands, re.MULTILINE):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as stop:
            cli.main()
        assert stop.value.code == 0, line


def test_the_readmes_first_answer(shipped):
    text = PAGES[0].read_text(encoding="utf-8")
    found = re.search(r"zoo recall text (.*) --seed (\d+)\n```\s+```text\n([^`]+)", text)
    assert str(shipped("text").recall(found[1], seed=int(found[2]))).startswith(found[3])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tour", "planning"])
def test_a_notebook(name, tmp_path):
    notebook = nbformat.read(ROOT / f"docs/{name}.ipynb", 4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/svg+xml" in output.get("data", ()) for output in outputs) == 4
