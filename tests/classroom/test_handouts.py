import re
import runpy
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from cardlab.classroom.handouts import handout
from cardlab.cli import main


def notebooks(files):
    return {name: nbformat.reads(data, 4) for name, data in files.items() if ".ipynb" in name}


@pytest.mark.parametrize(
    ("lessons", "extras"), [("0,2", ["glossary.md"]), ("07", ["class_sheet.csv", "glossary.md"])]
)
def test_the_chosen_lessons_come_with_their_files_and_no_dead_link(lessons, extras):
    files = handout(lessons)
    assert [name[:2] for name in notebooks(files)] == [n.zfill(2) for n in lessons.split(",")]
    assert [name for name in files if ".ipynb" not in name] == extras
    text = b"".join(files.values()).decode()
    assert set(re.findall(r"\w+\.(?:ipynb|md)", text)) <= set(files)
    assert "Next:" in text


def test_nothing_is_overwritten(tmp_path, capsys):
    (tmp_path / "02_four_shuffles.ipynb").write_text("mine")
    assert main(["handout", str(tmp_path), "--lessons", "02,03"]) == 0
    assert (tmp_path / "02_four_shuffles.ipynb").read_text() == "mine"
    assert "differ from this handout: 02_four" in capsys.readouterr().out
    assert main(["handout", str(tmp_path), "--lessons", "11"]) == 2


@pytest.mark.parametrize("is_missing", [True, False])
def test_the_install_cell_passes_its_address_as_text(is_missing, tmp_path, monkeypatch):
    address, commands = '"); import os #\n$(x) {y} \\', []
    (notebook,) = notebooks(handout("01", address)).values()
    (tmp_path / "cell.py").write_text(notebook.cells[0].source)
    monkeypatch.setattr(subprocess, "run", lambda command, check: commands.append(command))
    if is_missing:
        monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    runpy.run_path(tmp_path / "cell.py")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--", address]
    assert commands == ([pip] if is_missing else [])


def test_no_solutions_in_the_saved_outputs_or_when_run():
    files = handout(solutions=False)
    assert not re.search(rb"Show solution|dealer\.key|The dealer for", b"".join(files.values()))
    assert re.search(rb"(?s)Show solution.*The dealer for", b"".join(handout().values()))
    capstone = notebooks(files)["09_capstone.ipynb"]
    for shown in str(capstone), str(NotebookClient(capstone).execute()):
        assert ("Hint 1" in shown, "Show solution" in shown) == (True, False)


def test_pages_link_to_pages_and_keep_a_prediction_folded():
    files = handout("01,02", html=True)
    page = files["01_cards_as_numbers.html"].decode()
    assert set(re.findall(r'<a href="([^"#]+)"', page)) == {
        "02_four_shuffles.html",
        "glossary.html",
    }
    assert "glossary.html" in files
    assert page.count("39 is the ace of spades") == 1
    assert "39 is the ace" not in re.sub(r"(?s)<details>.*?</details>", "", page)
