import re
import runpy
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from cardlab.classroom.course import code_cells, course
from cardlab.classroom.handouts import STAMP, handout, is_handout
from cardlab.cli import main


def notebooks(files):
    return {name: nbformat.reads(data, 4) for name, data in files.items() if ".ipynb" in name}


@pytest.mark.parametrize(
    ("lessons", "numbers"), [("2,0", ["00", "02"]), ("07 02,p1", ["P1", "02", "07"])]
)
def test_the_chosen_lessons_come_in_order_with_their_files_and_no_dead_link(lessons, numbers):
    files = handout(lessons)
    assert [name[:2] for name in notebooks(files)] == numbers
    assert "glossary.md" in files
    assert "class_sheet.csv" in files or "07" not in numbers
    text = b"".join(files.values()).decode()
    assert set(re.findall(r"\w+\.(?:ipynb|md)\b", text)) <= set(files)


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


def test_no_solutions_in_the_saved_outputs():
    files = handout(solutions=False)
    text = b"".join(files.values())
    assert b"Hint 1" in text
    assert not re.search(rb"Show solution|dealer\.key|The dealer for", text)
    assert re.search(rb"(?s)Show solution.*The dealer for", b"".join(handout().values()))
    for lesson in course():
        assert b"hide_solutions()" in files[lesson.name] or not lesson.exercises


@pytest.mark.slow
def test_no_solutions_when_run():
    (notebook,) = notebooks(handout("01", solutions=False)).values()
    kept = ("hide_solutions", "check(rank_and_suit)")
    notebook.cells = [c for c in code_cells(notebook) if any(text in c.source for text in kept)]
    shown = str(NotebookClient(notebook).execute())
    assert "Hint 1" in shown
    assert "Show solution" not in shown


def test_a_handout_from_before_the_stamp_is_known_by_its_changes(lessons):
    def is_known(number, **options):
        notebook = nbformat.reader.reads(handout(**options)[lessons[number].name])
        del notebook.metadata[STAMP]
        return is_handout(notebook)

    assert is_known("02", lessons="02")
    assert is_known("02", lessons="01,02,03", solutions=False)
    assert is_known("02", lessons="00,01,P1,P2,02,03,P3", install_from="somewhere")
    assert not any(is_handout(lesson.notebook) for lesson in course())
