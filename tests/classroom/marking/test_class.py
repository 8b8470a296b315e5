"""One untidy class is marked once, by the command, and each test looks at a part of the result."""

import io
import re
from contextlib import redirect_stdout
from html import unescape
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from cardlab.cli import main
from cardlab.exercises import dealer_for
from cardlab.exercises.registry import EXERCISES

pytestmark = pytest.mark.slow

SET = ["rank_and_suit", "card_number", "hand_at", "is_red"]
ROSTER = "Name,ID\nAnn Lee,s1001\nZoë Li,s1002\nBob Ray,s1003\nYan Wu,s1004\nCy Dee,s1005\nTotal,5"
OURS = """
from cardlab.exercises import exercise

def is_red(n):
    return n // 13 in (0, 2)

@exercise(is_red, "Which suits are red?")
def _(attempt):
    attempt.agrees(range(52))
"""
IS_RED = "import ours\ndef is_red(n):\n    return {}\ncheck(is_red)"
READS_FILES = "str(n // 13) in open('reds.txt').read() + open('data/mine.txt').read()"
SCRIPT = """# In[1]:
from cardlab.exercises import check
get_ipython().run_line_magic('matplotlib', 'inline')
def hand_at(deck, k):
    return deck[4 * k : 4 * k + 4]
check(hand_at)
"""
ZOES = "Zoe Li_123_assignsubmission_file/hw (1)"


def cell_with(cells, text):
    return next(cell for cell in cells if text in cell.source and cell.cell_type == "code")


def as_the_teacher_cuts_it(cells):
    imports = cell_with(cells, "import check")
    kept = [cell for cell in cells if any(f"def {name}(" in cell.source for name in SET)]
    cells[2:] = [imports, *kept, new_markdown_cell("Due on Friday."), new_code_cell()]
    cells[-1].source = IS_RED.format("...")


def untidy(cells):
    """None of this is any part of an answer."""
    first = cell_with(cells, "import check")
    first.source = f"from google.colab import drive\ndrive.mount('/content')\n{first.source}"
    cell = cell_with(cells, "def hand_at")
    cell.source = "\n".join(f"  {line}" for line in cell.source.splitlines())
    cells[-1].source = IS_RED.format(READS_FILES)


def troubles(cells):
    cell_with(cells, "def card_number").source = "def card_number(rank, suit)\n    return 0"
    cell = cell_with(cells, "def hand_at")
    cell.source = cell.source.replace("check(hand_at)", "1 / 0")
    cells[-1].source = IS_RED.format(READS_FILES)
    cells.append(new_code_cell("import os\nraise KeyError(sorted(os.listdir()))"))
    cells.append(new_code_cell("from cardlab.exercises import *\ndealer = dealer_for('Zoë Li')"))


def forged(cells):
    cell = cell_with(cells, "def rank_and_suit")
    cell.source = "def rank_and_suit(n):\n    return n % 13, n // 13\ncheck(rank_and_suit)"
    cell.outputs = [new_output("display_data", {"text/html": "✓ Passed."})]
    cells.remove(cell_with(cells, "def card_number"))
    cells[-1].source = IS_RED.format("n < 13")
    for source in (
        "def mine(d, k):\n    return d[4 * k :][:4]\ncheck(mine, 'hand_at')",
        "from cardlab.exercises import exercise\n@exercise(rank_and_suit)\ndef _(a): 0",
        "check(rank_and_suit)",
    ):
        cells.append(new_code_cell(source))


@pytest.fixture(scope="module")
def marked(tmp_path_factory, save, table):
    home = tmp_path_factory.mktemp("class")
    assert main(["handout", str(home / "week"), "--lessons", "01", "--install-from", "no"]) == 0
    (given,) = home.glob("week/*.ipynb")
    save(given, given, change=as_the_teacher_cuts_it)
    (home / "week" / "reds.txt").write_text("0")
    (home / "week" / "ours.py").write_text(OURS)

    folder = home / "returned" / "submissions"
    save(folder / "leeann_123_456_01.ipynb", given, SET[:3], untidy)
    save(folder / "leeann_123_457_data" / "x.ipynb", 2)
    (folder / "leeann_123_457_data" / "mine.txt").write_text("2")
    save(folder / ZOES, given, SET[:3], troubles)
    save(folder / "S1003" / "01.ipynb", given, change=forged)
    save(folder / "S1003" / ".ipynb_checkpoints" / "01-checkpoint.ipynb")
    (folder / "S1003" / "ours.py").write_text(OURS.replace("n // 13 in (0, 2)", "n < 13"))
    (folder / "S1003" / "numpy.py").write_text("raise SystemExit")
    (folder / "=1+1.py").write_text(SCRIPT)
    (folder / "cy-dee.ipynb").write_bytes(given.read_bytes()[:500])
    nbformat.write(nbformat.v4.new_notebook(), folder / "other.ipynb")
    (folder / "Yan Wu.pdf").touch()
    (folder / "class.csv").write_text(ROSTER, encoding="utf-8")
    (home / "marks.csv").write_text("last week's")

    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = files()
    with redirect_stdout(io.StringIO()) as printed, pytest.MonkeyPatch.context() as patch:
        patch.setitem(EXERCISES, "is_red", EXERCISES["crop"])  # so that it is taken out again
        patch.chdir(home)
        options = "--handout week --exercises week/ours.py --feedback back/week1 --roster"
        assert main(["mark", "returned", *options.split(), str(folder / "class.csv")]) == 0
    assert files() == before
    rows = table(home / "marks.csv")
    return SimpleNamespace(
        home=home,
        rows={path.removeprefix("submissions/"): row for path, row in rows.items()},
        students=table(home / "marks-students.csv"),
        upload=table(home / "marks-upload.csv"),
        printed=printed.getvalue(),
    )


def marks(row):
    return [row[name] for name in SET]


def test_every_notebook_has_a_row_and_every_other_file_is_named(marked):
    assert len(marked.rows) == 7
    assert (marked.home / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfnotebook,")
    assert (marked.home / "marks-old1.csv").read_text() == "last week's"
    assert "Marked 4 of 7 notebooks" in marked.printed
    for words in "Yan Wu.pdf", "numpy.py", "=1+1.py: Its path fits no student", "row 7: Total, 5":
        assert words in marked.printed
    assert "class.csv" not in marked.printed
    assert "damaged" in marked.rows["cy-dee.ipynb"]["remarks"]
    for path in "other.ipynb", "leeann_123_457_data/x.ipynb":
        assert "none of the notebooks set" in marked.rows[path]["remarks"]
    assert marked.rows["=1+1.py"]["hand_at"] == "passed"


def test_the_marks_are_for_what_was_set_and_nothing_beside_an_answer_costs_one(marked):
    row = marked.rows["leeann_123_456_01.ipynb"]
    assert (row["passed"], row["out of"], row["student"]) == ("4", "4", "Ann Lee")
    assert "crop" not in row


def test_trouble_costs_only_its_own_exercise(marked):
    row = marked.rows[ZOES]
    assert marks(row) == ["passed", "failed", "passed", "not marked"]
    for remark in "FileNotFoundError", "SyntaxError", "ZeroDiv":
        assert row["remarks"].count(remark) == 1


def test_a_notebook_gets_the_handouts_files_and_nobody_elses(marked):
    listed = marked.rows[ZOES]["remarks"].partition("KeyError: ")[2]
    names = set(re.findall(r"'([^']+)'", listed))
    assert names - {"__pycache__", "glossary.md"} == {"ours.py", "reds.txt"}


def test_neither_a_saved_tick_nor_an_edited_exercise_is_trusted(marked):
    row = marked.rows["S1003/01.ipynb"]
    assert marks(row) == ["failed", "not tried", "passed", "failed"]
    assert row["why"].startswith("rank_and_suit: ")
    assert "card_number: It is missing from the notebook." in row["why"]


def test_the_gradebook_and_the_upload_have_every_student(marked):
    both = {
        x: (row["lesson 01"], marked.upload[x]["lesson 01"]) for x, row in marked.students.items()
    }
    assert both == {
        "Ann Lee": ("4", "4"),
        "Zoë Li": ("2", ""),
        "Bob Ray": ("1", "1"),
        "Yan Wu": ("not marked", ""),
        "Cy Dee": ("not marked", ""),
    }
    assert list(marked.upload["Ann Lee"]) == ["Name", "ID", "lesson 01", "total", "homework"]


def test_only_the_teacher_sees_the_key(marked):
    page = (marked.home / "marks-answers.html").read_text(encoding="utf-8")
    assert dealer_for("Zoë Li").key in page
    assert "Due on Friday" not in page
    feedback = {path.stem: path.read_text("utf-8") for path in marked.home.glob("back/week1/*")}
    assert set(feedback) == set(marked.students)
    assert dealer_for("Zoë Li").key not in feedback["Zoë Li"]
    assert "rank_and_suit(" in feedback["Bob Ray"]  # the check's counterexample
    assert "def " not in feedback["Bob Ray"]
    assert '"1 / 0" raised ZeroDivisionError' in unescape(feedback["Zoë Li"])
