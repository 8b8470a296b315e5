"""What was set, and how it adds up. No notebook is run."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from openpyxl import load_workbook

from cardlab.classroom.course import has_tag
from cardlab.cli import main

pytestmark = pytest.mark.usefixtures("no_kernel")

ONE = "# 01 · One", "rank_and_suit", "hand_at"  # the second is homework
TWO = "# 02 · Two", "swap"


def write(path, *cells):
    """A heading is a text cell, a comment is a code cell, and a name is that exercise's check."""
    made = []
    for text in cells:
        if text.isidentifier():
            made.append(new_code_cell(f"check({text})"))
        else:
            made.append(new_code_cell(text) if ": " in text else new_markdown_cell(text))
    Path("in", path).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=made), Path("in", path))


def mark(options="", roster=()):
    Path("class.csv").write_text("\n".join(["Name", *roster]), encoding="utf-8")
    assert main(["mark", "in", *options.split(), *["--roster", "class.csv"] * bool(roster)]) == 0


def values(rows):
    return {name: list(row.values())[1:] for name, row in rows.items()}


def test_a_row_for_each_student_with_their_best_marks_and_their_missing_work(table, capsys):
    write("Ann Lee/1.ipynb", *ONE, "# hand_at: failed")
    write("Ann Lee/1 (1).ipynb", *ONE, "# rank_and_suit: failed")
    write("Ann Lee/2.ipynb", *TWO)
    write("bo chen.ipynb", *ONE, "# hand_at: not marked")
    write("Ann Lee and Cy Dee.ipynb", *ONE)
    Path("in/difox.pdf").touch()
    Path("in/Ed Kay - 02_four_shuffles.pdf").touch()
    mark("--feedback back", roster := ["Bo Chen", "Ann Lee", "Cy Dee", "Di Fox", "Ed Kay"])

    students = table("marks-students.csv")
    assert {name: line[1:-1] for name, line in values(students).items()} == {
        "Bo Chen": ["1", "missing", "1", "3", "0", "1"],
        "Ann Lee": ["2", "1", "3", "3", "1", "1"],
        "Cy Dee": ["not marked", "missing", "0", "3", "0", "1"],
        "Di Fox": ["not marked", "not marked", "0", "3", "0", "1"],
        "Ed Kay": ["missing", "not marked", "0", "3", "0", "1"],
    }
    upload = values(table("marks-upload.csv"))
    assert upload.pop("Ann Lee") == ["2", "1", "3", "1"]
    assert set(map(tuple, upload.values())) == {("", "", "", "")}
    assert students["Di Fox"]["remarks"] == "difox.pdf is not a notebook."
    printed = capsys.readouterr().out
    for line in (
        "Ann Lee: 2 copies of lesson 01 count: Ann Lee/1 (1).ipynb (1 passed), Ann Lee/1.ipynb",
        "Ann Lee and Cy Dee.ipynb: Its path may mean Ann Lee or Cy Dee.",
        "lesson 02: swap; no marks for 4 of 5",
        "hand_at: missed by 1 of 3 (1 failed, 0 not tried)\n      1 × Why.",
    ):
        assert line in printed

    pages = {path.stem: path.read_text(encoding="utf-8") for path in Path("back").iterdir()}
    assert "In lesson 01, you passed 1 of 2 exercises." in pages["Bo Chen"]
    assert "still has to mark 1 of the 2." in pages["Bo Chen"]
    assert "No notebook of yours" in pages["Ed Kay"]
    for name, page in pages.items():
        assert [other for other in roster if other in page] == [name]


def test_without_a_handout_what_any_copy_has_was_set(table):
    write("ann.ipynb", *ONE)
    write("bo.ipynb", *ONE[:2], *TWO)
    write("cy.ipynb", *ONE[1:], "swap", "no_such_exercise")
    mark()
    rows = table("marks.csv")
    assert [(row["lesson"], row["out of"]) for row in rows.values()] == [("01", n) for n in "233"]
    assert rows["bo.ipynb"]["hand_at"] == "passed"  # it was asked for, though this copy lacks it
    assert "it needs --exercises" in rows["cy.ipynb"]["remarks"]
    assert [row["lesson 02"] for row in table("marks-students.csv").values()] == ["missing", *"11"]


@pytest.mark.parametrize("options", ["", "--handout week"])
def test_each_part_is_marked_on_its_own_exercises(options, save, table, lessons):
    assert main(["handout", "week", "--lessons", "02:1,02:2"]) == 0
    parts = sorted(Path("week").glob("*.ipynb"))
    for name, part in ("ann/a", parts[0]), ("ann/b", parts[1]), ("bo/a", parts[0]):
        save(Path("in", f"{name}.ipynb"), part)
    mark(options)
    sizes = [sum(has_tag(c, "exercise") for c in nbformat.read(part, 4).cells) for part in parts]
    assert [int(row["out of"]) for row in table("marks.csv").values()] == [*sizes, sizes[0]]
    ann, bo = table("marks-students.csv").values()
    assert (ann["total"], ann["remarks"]) == (str(len(lessons["02"].exercises)), "")
    assert (bo["total"], bo["out of"]) == (str(sizes[0]), ann["total"])
    assert "There are none." in Path("marks-answers.html").read_text(encoding="utf-8")


def test_a_handout_decides_even_for_a_whole_lesson_or_for_none(save, table):
    write("../week/1.ipynb", *ONE[:2], "swap")
    write("../week/3.ipynb", "# 03 · Three", "p_value")
    save(Path("in/ann.ipynb"), 1)
    mark("--handout week")
    assert values(table("marks-students.csv")) == {"ann": ["", "2", "missing", *"2300", ""]}


def test_a_platforms_receipt_and_a_returned_glossary_need_no_remark(table, capsys):
    attempt = "Week 1_no2_attempt_2026-10-05-14-11-09"
    write(f"{attempt}_01.ipynb", *ONE)
    for ending in ".txt", "_glossary.md", "_essay.pdf":
        Path("in", attempt + ending).touch()
    mark()
    assert capsys.readouterr().out.count("is not a notebook") == 1
    assert table("marks-students.csv")["no2"]["remarks"].endswith("essay.pdf is not a notebook.")


def test_namesakes_and_odd_names_get_pages_of_their_own():
    write("al.ipynb", *ONE)
    mark("--feedback back", ["Tom", "Tom", "../<b>", "Al", "al"])
    pages = {path.name: path.read_bytes() for path in Path("back").iterdir()}
    assert set(pages) == {"Tom (1).html", "Tom (2).html", "__b_.html", "Al.html", "al 2.html"}
    assert b"<b>" not in pages["__b_.html"]


def test_no_character_spoils_a_workbook_and_no_text_becomes_a_formula():
    write("=1+1.ipynb", *ONE)
    write("é\ufffe.ipynb", *ONE)
    mark("--output marks.XLSX")
    sheet = load_workbook("marks.XLSX").active
    assert [cell.value for cell in sheet["A"]] == ["notebook", "./=1+1.ipynb", r"é\ufffe.ipynb"]
    assert [cell.value for cell in sheet["I"]] == ["student", "'=1+1", r"é\ufffe"]
