"""One class is marked once, in real kernels, and each test looks at a part of the result."""

import csv
import io
from contextlib import redirect_stdout
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from openpyxl import load_workbook

from cardlab.classroom import marks
from cardlab.classroom.handouts import INSTALL
from cardlab.classroom.rerun import definitions
from cardlab.cli import main
from cardlab.exercises import dealer_for

ALL = ["rank_and_suit", "card_number", "crop", "hand_at"]
OURS = """
from cardlab.exercises import exercise

def is_red(n):
    return n // 13 in (0, 2)

@exercise(is_red, "Which suits are red?")
def _(attempt):
    attempt.agrees(range(52))
"""


def cell_with(cells, text):
    return next(cell for cell in cells if text in cell.source and cell.cell_type == "code")


def only_exercises(cells):
    cells[2:] = [cell for cell in cells if "exercise" in cell.metadata.get("tags", [])]


def troubles(cells):
    only_exercises(cells)
    cells.insert(0, new_code_cell(INSTALL.format(address="nowhere")))
    cells[3:3] = map(new_code_cell, ["x = input()", "exit()", "import os; os._exit(1)"])
    cell_with(cells, "def card_number").source = "def card_number(rank, suit)\n    return 0"
    cell = cell_with(cells, "def crop")
    cell.source = cell.source.replace("check(crop)", "")
    cell_with(cells, "def hand_at").source += "\n1 / 0"
    cells.append(new_code_cell("crop = 5"))


def forged(cells):
    only_exercises(cells)
    cell = cell_with(cells, "def rank_and_suit")
    cell.source = "def rank_and_suit(n):\n    return n % 13, n // 13\ncheck(rank_and_suit)"
    cell.outputs = [new_output("display_data", {"text/html": "✓ Passed."})]
    cells.append(
        new_code_cell("def mine(d, k):\n    return d[4 * k :][:4]\ncheck(mine, 'hand_at')")
    )
    cells.append(
        new_code_cell("from cardlab.exercises import exercise\n@exercise(crop)\ndef _(a): 0")
    )
    cells.append(new_code_cell("def crop(sheet, n):\n    return sheet\ncheck(crop)"))
    cells.append(new_code_cell("import ours\ndef is_red(n):\n    return n < 13\ncheck(is_red)"))


def capstone(cells):
    cell_with(cells, "dealer_for(").source = "dealer = dealer_for('Zoë Li')"
    next(cell for cell in cells if "Report to" in cell.source).source += "\nIt <b>jams</b>."
    cells.append(new_markdown_cell("One more thought."))
    cell_with(cells, "def meaning_of").source = "def meaning_of_an_interval():\n    return 'C'"


@pytest.fixture(scope="module")
def marked(tmp_path_factory, save):
    home = tmp_path_factory.mktemp("class")
    folder = home / "returned"
    save(folder / "=1+1.ipynb", solved=ALL)
    save(folder / "Zoë_123" / "homework (1).ipynb", solved=ALL, change=troubles)
    save(folder / "Bob" / "01.ipynb", change=forged)
    (folder / "Bob" / "ours.py").write_text(OURS.replace("n // 13 in (0, 2)", "n < 13"))
    save(folder / "Bob" / ".ipynb_checkpoints" / "01-checkpoint.ipynb")
    save(folder / "capstone.ipynb.json", lesson=9, change=capstone)
    (folder / "cut.ipynb").write_bytes((folder / "=1+1.ipynb").read_bytes()[:5000])
    (folder / "other.ipynb").write_text('{"nbformat": 4, "cells": [], "metadata": {}}')
    (folder / "Yan.pdf").touch()
    (home / "ours.py").write_text(OURS)
    (home / "marks.csv").write_text("last week's")

    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before, options = files(), ["--output", home / "marks.csv", "--exercises", home / "ours.py"]
    with redirect_stdout(io.StringIO()) as printed, pytest.MonkeyPatch.context() as patch:
        patch.setitem(marks.EXERCISES, "is_red", None)  # so that it is taken out again
        assert main(["mark", str(folder), *map(str, options)]) == 0
    assert files() == before
    with (home / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["notebook"]: row for row in csv.DictReader(file)}
    return SimpleNamespace(home=home, rows=rows, printed=printed.getvalue())


def test_every_notebook_has_a_row_that_a_spreadsheet_reads_as_text(marked):
    assert set(marked.rows) == {
        *("./=1+1.ipynb", "Zoë_123/homework (1).ipynb", "Bob/01.ipynb"),
        *("capstone.ipynb.json", "cut.ipynb", "other.ipynb"),
    }
    assert (marked.home / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfnotebook,")
    assert (marked.home / "marks-old1.csv").read_text() == "last week's"
    assert "Marked 4 of 6 notebooks" in marked.printed
    assert "Yan.pdf" in marked.printed
    assert "damaged" in marked.rows["cut.ipynb"]["remarks"]
    assert "none of the lessons" in marked.rows["other.ipynb"]["remarks"]


def test_a_clean_notebook_has_no_remarks(marked):
    row = marked.rows["./=1+1.ipynb"]
    assert [row[key] for key in ("lesson", "passed", "remarks", "favourites")] == [
        "01",
        "4",
        "",
        "",
    ]


def test_trouble_costs_only_its_own_exercise(marked):
    row = marked.rows["Zoë_123/homework (1).ipynb"]
    assert [row[name] for name in ALL] == ["passed", "failed", "passed", "passed"]
    troubles = "installs something", "waits for", "killed the", "SyntaxError", "ZeroDiv"
    for remark in *troubles, "crop was deleted":
        assert row["remarks"].count(remark) == 1


def test_neither_a_saved_tick_nor_an_edited_exercise_is_trusted(marked):
    row = marked.rows["Bob/01.ipynb"]
    assert [row["rank_and_suit"], row["crop"], row["is_red"]] == ["failed"] * 3
    assert (row["card_number"], row["hand_at"]) == ("not tried", "passed")
    assert row["why"].startswith("rank_and_suit: ")
    assert "card_number: missed by 2 of 3 (1 failed, 1 not tried)" in marked.printed
    assert "1 × Its cell did not run." in marked.printed


def test_written_answers_stand_beside_the_students_key(marked):
    page = (marked.home / "marks-answers.html").read_text(encoding="utf-8")
    assert "have missed?\n\n[Back" in page
    assert "<b>It &lt;b&gt;jams&lt;/b&gt;.</b></p><p><b>One more thought.</b>" in page
    assert dealer_for("Zoë Li").key in page
    assert marked.rows["capstone.ipynb.json"]["meaning_of_an_interval"] == "passed"


def test_an_endless_cell_is_cut_down_to_its_definitions(tmp_path, save):
    def endless(cells):
        cells[:] = cells[0], cell_with(cells, "def hand_at")
        cells[1].source += "\nwhile True: print('again')"

    save(tmp_path / "slow.ipynb", solved=ALL, change=endless)
    (row,) = marks.mark_folder(tmp_path, seconds=3)
    assert (row.marks["hand_at"], row.marks["crop"]) == ("passed", "not tried")
    assert row.remarks[0] == 'Code cell 1, "def hand_at(deck: list[int], k", ran out of time.'


def test_the_commonest_diagnosis_is_shown_and_a_workbook_can_be_written(tmp_path):
    rows = [
        marks.Row(name, "02", {"swap": "failed", "my_shuffle": "passed"}, {"swap": cause})
        for name, cause in [("+1", "Rare."), ("é\x1b", "Common."), ("c", "Common.")]
    ]
    assert marks.most_missed(rows).split("\n")[1:] == [
        "  swap: missed by 3 of 3 (3 failed, 0 not tried)",
        "      2 × Common.",
    ]
    marks.write_marks(rows, tmp_path / "marks.xlsx")
    column = load_workbook(tmp_path / "marks.xlsx").active["A"]
    assert [cell.value for cell in column] == ["notebook", "./+1", "é ", "c"]


def test_limits_and_bad_folders(tmp_path, monkeypatch, save):
    with pytest.raises(ValueError, match="must hold 1 to 2,000 notebooks, not 0"):
        marks.mark_folder(tmp_path)
    save(tmp_path / "large.ipynb")
    with pytest.raises(ValueError, match="could not be run"):
        marks.mark_folder(tmp_path, tmp_path / "missing.py")
    monkeypatch.setattr(marks, "MOST_BYTES", 100)
    assert "limit" in marks.mark_folder(tmp_path)[0].remarks[0]


def test_a_definition_is_saved_from_a_cell_with_a_typo():
    cell = "import math\nimprot os\ndef f(\n    n,\n):\n    return n\nprint(f(1)"
    assert definitions(cell) == "import math\ndef f(n):\n    return n"
