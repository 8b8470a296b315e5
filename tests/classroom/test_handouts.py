import re
import runpy
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from cardlab.classroom.course import code_cells, course, has_tag
from cardlab.classroom.handouts import handout, holds_handout
from cardlab.classroom.lessons import copy_lessons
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


@pytest.mark.parametrize("lessons", ["11", "", "02:9", "02:", "00:1", ":1"])
def test_a_lesson_or_part_that_is_not_there_is_refused(lessons):
    with pytest.raises(ValueError, match=r"lessons must be|has no part"):
        handout(lessons)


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


def test_solutions_are_there_only_when_asked_for():
    text = b"".join(handout().values())
    assert b"Hint 1" in text
    assert not re.search(rb"Show solution|dealer\.key|The dealer for", text)
    with_solutions = b"".join(handout(solutions=True).values())
    assert re.search(rb"(?s)Show solution.*dealer\.key", with_solutions)


@pytest.mark.parametrize("older", ["--solutions", "--solutions --lessons 02", "--solutions --html"])
def test_a_handout_is_not_written_beside_solutions(older, tmp_path, capsys):
    command = ["handout", str(tmp_path), "--lessons", "01"]
    assert main([*command, *older.split()]) == 0
    before = sorted(tmp_path.iterdir())
    assert main(command) == 2
    assert "has solutions already, in 0" in capsys.readouterr().err
    assert sorted(tmp_path.iterdir()) == before


@pytest.mark.slow
@pytest.mark.parametrize("where", ["beside the notebook", "as on Colab"])
def test_importing_check_by_hand_brings_no_solution_back(where, tmp_path):
    files = handout("01")
    (notebook,) = notebooks(files).values()
    exercise = next(cell for cell in notebook.cells if has_tag(cell, "exercise"))
    if where == "beside the notebook":
        (tmp_path / "renamed.ipynb").write_bytes(files[course()[1].name])
        exercise.source = exercise.source.replace(", solution=False", "")
    notebook.cells = [new_code_cell("from cardlab.exercises import check"), exercise]
    shown = str(NotebookClient(notebook).execute(cwd=tmp_path))
    assert "Hint 1" in shown
    assert "Show solution" not in shown


def test_no_copy_gives_a_prediction_away(tmp_path):
    copy_lessons(tmp_path)
    copied = {lesson.name: (tmp_path / lesson.name).read_bytes() for lesson in course()}
    originals = [cell for lesson in course() for cell in code_cells(lesson.notebook)]
    assert any(cell.outputs for cell in originals if has_tag(cell, "spoiler"))
    for files in copied, handout(solutions=True):
        cells = [cell for notebook in notebooks(files).values() for cell in code_cells(notebook)]
        expected = [[] if has_tag(cell, "spoiler") else cell.outputs for cell in originals]
        assert [cell.outputs for cell in cells] == expected


def test_a_handout_from_before_the_stamp_is_known_by_its_code(tmp_path):
    copy_lessons(tmp_path)
    assert not holds_handout(tmp_path)
    for cell in new_code_cell(id="install"), new_code_cell("hide_solutions()"):
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "old.ipynb")
        assert holds_handout(tmp_path)
