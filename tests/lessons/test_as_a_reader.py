"""Take each lesson as a reader does: run what its words say to run, and run cells a second time."""

import re
import shutil
from copy import deepcopy
from itertools import pairwise
from subprocess import DEVNULL

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from openpyxl import Workbook
from PIL import Image, ImageSequence

from cardlab import Card, shuffles
from cardlab.classroom.course import course, has_tag, originals
from cardlab.fairness import many_orders

pytestmark = pytest.mark.slow

HOMEWORK = [name for lesson in course() for name in lesson.homework]
WARNING = "Stop and try this before you read on"
REPORT = r"(no bias found|biased) in [\d,]+ (runs|deals)"

# The changes that the words ask for: what to find in the code, and what to put in its place.
CHANGES = {
    "06": [("y), ease(t))", "y), t)"), ("route=between", "route=solution_of('my_route')")],
    "07": [('SUSPECTS["D"]', f'SUSPECTS["{letter}"]') for letter in "ABC"],
    "09": [('"Your Name"', '"Ann Lee"'), ("runs=30,", "runs=3000,")],
    "10": [('reports["Z"]', 'reports["X"]'), ('DEALERS["X"]', 'DEALERS["Z"]')],
}

# Runs in the lesson's kernel, and prints each exercise that one of its functions would pass.
TRY_EVERY_FUNCTION = """
def _answered(exercises, shown):
    from inspect import isfunction, signature
    from cardlab.exercises.checker import EXERCISES, mark

    defined = [f for f in globals().values() if callable(f) and f.__module__ == "__main__"]
    for name in exercises:
        wanted = signature(EXERCISES[name].solution).parameters.values()
        arguments = [None for parameter in wanted if parameter.default is parameter.empty]
        for function in [*defined, *filter(isfunction, shown)]:
            try:
                signature(function).bind(*arguments)
            except TypeError:
                continue
            if mark(function, name).status == "passed":
                print(name)

_answered({exercises}, [{shown}])
"""
SOLUTION_OF = """
def solution_of(name):
    from cardlab.exercises.checker import EXERCISES
    return EXERCISES[name].solution
"""


@pytest.fixture
def folder(tmp_path):
    """The lessons' folder, with the files that the words tell the reader to make."""
    sheet = shutil.copy(next(path for path in originals() if path.suffix == ".csv"), tmp_path)
    lines = tmp_path.joinpath(sheet).read_text(encoding="utf-8").splitlines()
    for i, deck in enumerate(many_orders(shuffles.fisher_yates, 10, 12, seed=1) + 1, 1):
        lines[i] = f"Pair {i}," + ",".join(map(str, deck))
    tmp_path.joinpath(sheet).write_text("\n".join(lines), encoding="utf-8")

    decks = many_orders(shuffles.fisher_yates, 52, 50, seed=1).tolist()
    (tmp_path / "decks.txt").write_text("\n".join(map(str, decks)))
    draws = many_orders(shuffles.fisher_yates, 49, 50, seed=1)[:, :6] + 1
    (tmp_path / "draws.csv").write_text("\n".join(",".join(map(str, draw)) for draw in draws))
    book = Workbook()
    for deck in decks:
        book.active.append(["2024-05-01", *(str(Card(card)) for card in deck[:5]), "lost again"])
    book.save(tmp_path / "my_hands.xlsx")
    return tmp_path


def shown(cell):
    """What a cell shows, without the widgets' own ids, which are new every time."""
    return [
        output.get("text") or output.data.get("text/html") or output.data for output in cell.outputs
    ]


def exercises_without_a_warning(lesson):
    """The lesson's exercises that do not tell the reader to stop before reading on."""
    cells = lesson.notebook.cells
    names = []
    for before, cell in pairwise(cells):
        if has_tag(cell, "exercise") and WARNING not in before.source:
            names += re.findall(r"(?m)^def (\w+)", cell.source)
    return names


@pytest.mark.parametrize("lesson", course(), ids=lambda lesson: lesson.number)
def test_a_lesson_works_as_written(lesson, folder):
    given = deepcopy(lesson.notebook.cells)
    steps = []
    from_the_words = []
    for cell in given:
        if cell.cell_type == "code":
            steps.append(cell)
        else:
            blocks = re.findall(r"(?s)```(\w*)\n(.*?)```", cell.source)
            assert all(language == "python" for language, _ in blocks)
            from_the_words += [new_code_cell(code) for _, code in blocks]
            steps += from_the_words[len(from_the_words) - len(blocks) :]

    # From the bottom up, so that each cell runs again after every cell that could disturb it.
    quoted = [cell for cell in given if cell.cell_type == "code"]
    quoted = [c for c in quoted if not has_tag(c, "exercise") and not has_tag(c, "timing")]
    again = [new_code_cell(cell.source) for cell in reversed(quoted)]

    code = "\n".join(cell.source for cell in steps)
    exercises = sorted({*HOMEWORK, *exercises_without_a_warning(lesson)})
    sources = ", ".join(re.findall(r"(?m)^show_source\((.*)\)", code))
    copying = new_code_cell(TRY_EVERY_FUNCTION.format(exercises=exercises, shown=sources))

    changed = [new_code_cell(SOLUTION_OF)]
    for old, new in CHANGES.get(lesson.number, []):
        assert old in code
        changed += [new_code_cell(c.source.replace(old, new)) for c in steps if old in c.source]

    notebook = new_notebook(cells=[*steps, *again, copying, *changed])
    client = NotebookClient(notebook, coalesce_streams=True, store_widget_state=False)
    client.execute(cwd=folder, stderr=DEVNULL)

    for first, second in zip(quoted, reversed(again), strict=True):
        assert shown(first) == shown(second), first.source
    for cell in [*steps, *changed]:
        if re.match(r"audit\w*\(.*\)$", cell.source.splitlines()[-1]):
            assert re.search(REPORT, str(cell.outputs)), cell.source
    assert copying.outputs == []
    if "deal.gif" in code:
        with Image.open(folder / "deal.gif") as movie:
            times = [frame.info["duration"] for frame in ImageSequence.Iterator(movie)]
        assert len(times) > 100
        assert times[-1] >= 2000
