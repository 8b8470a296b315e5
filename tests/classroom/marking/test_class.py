"""One untidy class is marked once, by the command, and each test looks at a part of the result."""

import csv
import io
from contextlib import redirect_stdout
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from cardlab.classroom.course import has_tag
from cardlab.classroom.handouts import INSTALL
from cardlab.cli import main
from cardlab.exercises import dealer_for
from cardlab.exercises.registry import EXERCISES

pytestmark = pytest.mark.slow

FOUR = ["rank_and_suit", "card_number", "crop", "hand_at"]
ROSTER = "Name,ID\nAnn Lee,s1001\nZoë Li,s1002\nBob Ray,s1003\nYan Wu,s1004\nCy Dee,s1005\n"
OURS = """
from cardlab.exercises import exercise

def is_red(n):
    return n // 13 in (0, 2)

@exercise(is_red, "Which suits are red?")
def _(attempt):
    attempt.agrees(range(52))
"""
SCRIPT = """# In[1]:
from cardlab.exercises import check
get_ipython().run_line_magic('matplotlib', 'inline')
def rank_and_suit(n):
    return n % 13, n // 13
def hand_at(deck, k):
    return deck[4 * k : 4 * k + 4]
check(hand_at)
"""


def cell_with(cells, text):
    return next(cell for cell in cells if text in cell.source and cell.cell_type == "code")


def only_exercises(cells):
    first = next(cell for cell in cells if cell.cell_type == "code")
    width = cell_with(cells, "WIDTH")
    cells[1:] = [cell for cell in cells if cell in (first, width) or has_tag(cell, "exercise")]


def untidy(cells):
    """None of this is any part of an answer."""
    width = cell_with(cells, "WIDTH")
    width.source = f"# I had to pip install cardlab\n%matplotlib widget\n{width.source}"
    first = next(cell for cell in cells if cell.cell_type == "code")
    first.source = f"from google.colab import drive\ndrive.mount('/content')\n{first.source}"
    cell = cell_with(cells, "def rank_and_suit")
    cell.source = f"import no_such_seaborn\n{cell.source}"
    cell = cell_with(cells, "def hand_at")
    cell.source = "\n".join(f"  {line}" for line in cell.source.splitlines())
    cells.insert(0, new_code_cell(INSTALL.format(address="nowhere")))


def troubles(cells):
    only_exercises(cells)
    cells[2:2] = map(new_code_cell, ["x = input()", "exit()", "import os; os._exit(1)"])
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
    cells.remove(cell_with(cells, "def card_number"))
    for source in (
        "def mine(d, k):\n    return d[4 * k :][:4]\ncheck(mine, 'hand_at')",
        "from cardlab.exercises import exercise\n@exercise(crop)\ndef _(a): 0",
        "def crop(sheet, n):\n    return sheet\ncheck(crop)",
        "import ours\ndef is_red(n):\n    return n < 13\ncheck(is_red)",
    ):
        cells.append(new_code_cell(source))


def capstone(cells):
    cells[1:] = [cell for cell in cells[1:] if cell.cell_type != "code"]
    for source in (
        "from cardlab.exercises import check, dealer_for",
        "dealer = dealer_for('Zoë Li')\nfrom cardlab.shuffles import fisher_yates as dealer",
        "def meaning_of_an_interval():\n    return 'C'\ncheck(meaning_of_an_interval)",
    ):
        cells.append(new_code_cell(source))
    cells.append(new_markdown_cell("It **jams**."))


@pytest.fixture(scope="module")
def marked(tmp_path_factory, save, lessons):
    home = tmp_path_factory.mktemp("class")
    folder = home / "returned"
    everything = lessons["01"].exercises
    save(folder / "leeann_123_456_01.ipynb", solved=everything, change=untidy)
    save(folder / "=1+1.txt", solved=everything)
    save(folder / "Zoe Li_123_assignsubmission_file" / "hw (1)", solved=FOUR, change=troubles)
    save(folder / "li_zoë.ipynb.json", lesson=9, change=capstone)
    save(folder / "S1003" / "01.ipynb", change=forged)
    save(folder / "S1003" / ".ipynb_checkpoints" / "01-checkpoint.ipynb")
    (folder / "S1003" / "ours.py").write_text(OURS.replace("n // 13 in (0, 2)", "n < 13"))
    (folder / "S1003" / "numpy.py").write_text("raise SystemExit")
    (folder / "AnnLee_export.py").write_text(SCRIPT)
    (folder / "cy-dee.ipynb").write_bytes((folder / "=1+1.txt").read_bytes()[:5000])
    (folder / "other.ipynb").write_text('{"nbformat": 4, "cells": [], "metadata": {}}')
    (folder / "Yan Wu.pdf").touch()
    (home / "ours.py").write_text(OURS)
    (home / "class.csv").write_text(ROSTER, encoding="utf-8")
    (home / "marks.csv").write_text("last week's")

    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def table(name):
        with (home / name).open(encoding="utf-8-sig", newline="") as file:
            return {next(iter(row.values())): row for row in csv.DictReader(file)}

    before = files()
    with redirect_stdout(io.StringIO()) as printed, pytest.MonkeyPatch.context() as patch:
        patch.setitem(EXERCISES, "is_red", EXERCISES["crop"])  # so that it is taken out again
        patch.chdir(home)
        command = "mark returned --exercises ours.py --roster class.csv --feedback back/week1"
        assert main(command.split()) == 0
    assert files() == before
    return SimpleNamespace(
        home=home,
        rows=table("marks.csv"),
        students=table("marks-students.csv"),
        printed=printed.getvalue(),
        everything=len(everything),
    )


def test_every_notebook_has_a_row_and_every_other_file_is_named(marked):
    assert len(marked.rows) == 8
    assert (marked.home / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfnotebook,")
    assert (marked.home / "marks-old1.csv").read_text() == "last week's"
    assert "Marked 6 of 8 notebooks" in marked.printed
    for name in "Yan Wu.pdf", "numpy.py", "=1+1.txt: Its path fits no student", "cy-dee.ipynb":
        assert name in marked.printed
    assert "damaged" in marked.rows["cy-dee.ipynb"]["remarks"]
    assert "none of the lessons" in marked.rows["other.ipynb"]["remarks"]


def test_a_clean_notebook_has_no_remarks_of_its_own(marked):
    row = marked.rows["./=1+1.txt"]
    assert (row["lesson"], row["passed"], row["favourites"]) == ("01", str(marked.everything), "")
    assert row["remarks"] == "Its path fits no student of the roster."


def test_nothing_beside_the_answer_costs_a_mark(marked):
    row = marked.rows["leeann_123_456_01.ipynb"]
    assert (row["passed"], row["student"]) == (str(marked.everything), "Ann Lee")
    assert "installs" not in row["remarks"]


def test_trouble_costs_only_its_own_exercise(marked):
    row = marked.rows["Zoe Li_123_assignsubmission_file/hw (1)"]
    assert [row[name] for name in FOUR] == ["passed", "failed", "passed", "passed"]
    for remark in "waits for", "killed the", "SyntaxError", "ZeroDiv", "crop was deleted":
        assert row["remarks"].count(remark) == 1


def test_neither_a_saved_tick_nor_an_edited_exercise_is_trusted(marked):
    row = marked.rows["S1003/01.ipynb"]
    assert [row["rank_and_suit"], row["crop"], row["is_red"]] == ["failed"] * 3
    assert (row["card_number"], row["hand_at"]) == ("not tried", "passed")
    assert "card_number is missing" in row["remarks"]
    assert row["why"].startswith("rank_and_suit: ")


def test_the_gradebook_has_every_student(marked):
    marks = {name: (row["lesson 01"], row["lesson 09"]) for name, row in marked.students.items()}
    assert marks == {
        "Ann Lee": (str(marked.everything), "missing"),
        "Zoë Li": ("3", "1"),
        "Bob Ray": ("1", "missing"),
        "Yan Wu": ("not marked", "not marked"),
        "Cy Dee": ("not marked", "not marked"),
    }
    assert marked.rows["AnnLee_export.py"]["hand_at"] == "passed"
    assert "Of 2 copies of lesson 01" in marked.students["Ann Lee"]["remarks"]
    assert "Yan Wu.pdf is not a notebook" in marked.students["Yan Wu"]["remarks"]


def test_the_key_is_that_of_the_call_and_only_the_teacher_sees_it(marked):
    page = (marked.home / "marks-answers.html").read_text(encoding="utf-8")
    assert "It <strong>jams</strong>." in page
    assert dealer_for("Zoë Li").key in page
    feedback = {path.stem: path.read_text("utf-8") for path in marked.home.glob("back/week1/*")}
    assert set(feedback) == set(marked.students)
    assert "The dealer for" not in feedback["Zoë Li"]
    assert "rank_and_suit(" in feedback["Bob Ray"]  # the check's counterexample
    assert "def " not in feedback["Bob Ray"]
    assert "That is the right choice." in feedback["Zoë Li"]
    assert "(c)" not in feedback["Zoë Li"]
    assert "1 / 0&#34; raised ZeroDivisionError" in feedback["Zoë Li"]
