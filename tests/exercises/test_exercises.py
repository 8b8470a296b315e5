"""The lessons and the exercises fit each other, and load no more than they need."""

import json
import re
import runpy
import subprocess
import sys

import pytest

from cardlab.classroom.course import originals
from cardlab.exercises import check
from cardlab.exercises.checker import mark
from cardlab.exercises.registry import EXERCISES

CELLS = {
    path.name[:2]: [
        "".join(cell["source"])
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]
        if "exercise" in cell["metadata"].get("tags", [])
    ]
    for path in originals()
    if path.suffix == ".ipynb"
}
STUBS = {re.search(r"def (\w+)", cell)[1]: cell for cells in CELLS.values() for cell in cells}


def test_every_lesson_has_three_exercises_and_each_has_a_check():
    assert all(len(cells) >= 3 for lesson, cells in CELLS.items() if lesson != "00")
    assert set(STUBS) <= set(EXERCISES)  # those that have left the lessons keep their checks


@pytest.mark.parametrize("name", STUBS)
def test_the_stub_is_not_tried_yet(name, tmp_path):
    assert f"check({name})" in STUBS[name]
    (tmp_path / "cell.py").write_text(STUBS[name], encoding="utf-8")
    stub = runpy.run_path(tmp_path / "cell.py", {"check": check})[name]
    assert mark(stub).status == "not tried"


def test_an_unknown_exercise():
    with pytest.raises(ValueError, match="no exercise called 'len'"):
        check(len)
    with pytest.raises(ValueError, match="Pass the function itself"):
        check((3, 1))


LOADING = """
import sys
from cardlab.exercises import exercise, registry

def swap(): return "a teacher's own"
exercise(swap)(print)

for module in registry.PRIMERS + registry.WITHOUT_SCIPY:
    __import__(f"cardlab.exercises.{module}")
print("scipy" in sys.modules, "favourites" in registry.EXERCISES)
print(registry.EXERCISES["swap"].solution())
"""


@pytest.mark.slow
def test_checks_without_statistics_load_none_and_a_later_load_replaces_nothing():
    done = subprocess.run([sys.executable, "-c", LOADING], capture_output=True, text=True)
    assert done.stdout == "False True\na teacher's own\n", done.stderr
