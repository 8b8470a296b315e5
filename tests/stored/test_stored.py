"""What users stored with each release still opens. A folder is named for its release's commit.

Each lesson is cut down to two exercises, and was saved with that release, as were the tables
of marks. names.json has all that the release's lessons import, and all that they check.
"""

import csv
import json
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from cardlab import read_orders
from cardlab.classroom import show_progress
from cardlab.cli import main
from cardlab.exercises.registry import EXERCISES

HERE = Path(__file__).parent
RELEASES = ["6eb37fc", "af6fae2", "630707a"]
MARKS = {
    "05": {"value_of": "failed", "terms_of": "passed"},
    "09": {"meaning_of_an_interval": "failed", "draw_below": "passed"},
    "10": {"half_gap": "not tried", "interval": "passed", "is_red": "passed"},
}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("release", RELEASES)
def test_all_that_its_lessons_import_and_check_is_there(release):
    names = json.loads((HERE / release / "names.json").read_text(encoding="utf-8"))
    assert set(names.pop("exercises").split()) <= set(EXERCISES)
    for module, imported in names.items():
        assert [name for name in imported.split() if not hasattr(import_module(module), name)] == []


@pytest.mark.parametrize(("release", "signs"), [("af6fae2", "○✓"), ("630707a", "✗✓")])
def test_a_saved_lesson_shows_its_progress(release, signs):
    (saved,) = show_progress(HERE / release).saved
    assert "".join(saved.signs.values()) == signs


def test_the_class_sheet():
    orders = read_orders(HERE / "6eb37fc" / "class_sheet.csv")
    assert [list(order) for order in orders] == [
        [7, 0, 1, 2, 4, 5, 8, 3, 9, 6],
        [0, 8, 6, 9, 4, 5, 7, 1, 2, 3],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "--handout week"])
def test_saved_lessons_are_marked_with_a_stored_module_and_roster(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(EXERCISES, "is_red", EXERCISES["crop"])  # so that it is taken out again
    for folder in "week", "returned/Ann Lee":
        Path(folder).mkdir(parents=True)
        for lesson in HERE.glob("*/*.ipynb"):
            shutil.copy(lesson, folder)
    tables = [HERE / "af6fae2" / "marks.csv", HERE / "630707a" / "marks-students.csv"]
    for path in [*tables, HERE / "af6fae2" / "ours.py", HERE / "630707a" / "class.csv"]:
        shutil.copy(path, tmp_path)
    assert main(f"mark returned --exercises ours.py --roster class.csv {options}".split()) == 0

    rows = rows_of(Path("marks.csv"))
    assert [row["lesson"] for row in rows] == list(MARKS)
    for row, marks in zip(rows, MARKS.values(), strict=True):
        assert {name: row[name] for name in marks} == marks
        assert (row["out of"], row["remarks"]) == (str(len(marks)), "")
    ann, jose = rows_of(Path("marks-students.csv"))
    assert (ann["lesson 09"], ann["total"], ann["out of"]) == ("1", "4", "7")
    assert (jose["student"], jose["id"], jose["lesson 09"]) == ("José García", "s1002", "missing")

    for stored in tables:  # each is kept whole, and its own columns are still written
        assert Path(f"{stored.stem}-old1.csv").read_bytes() == stored.read_bytes()
        columns = [name for name in rows_of(stored)[0] if name not in EXERCISES]
        assert [name for name in rows_of(Path(stored.name))[0] if name in columns] == columns
