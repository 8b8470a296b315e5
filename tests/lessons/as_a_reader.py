"""A plugin that adds one test to each lesson, after nbval has run its cells and in the same kernel.

It does what a reader does next: run what the words say to run, and run cells a second time.
"""

import ast
import builtins
import re
import shutil
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from jupyter_client import AsyncKernelClient
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from openpyxl import Workbook

from cardlab import Card, shuffles
from cardlab.classroom.cells import read_code
from cardlab.classroom.course import course, has_tag, originals
from cardlab.classroom.lessons import keep_stills
from cardlab.fairness import many_orders

HOMEWORK = [name for lesson in course() for name in lesson.homework]
WARNING = "Stop and try this before you read on"
REPORT = r"(no bias found|biased) in [\d,]+ (run|deal|draw)"

# The changes that the words ask for: what to find in the code, and what to put in its place.
CHANGES = {
    "01": [("imshow(cut_out(", "imshow(solution_of('crop')(")],
    "05": [("as_text(solution.tree)", "solution_of('to_text')(solution.tree)")],
    "06": [("route=between", "route=solution_of('my_route')")],
    "07": [('SUSPECTS["D"]', f'SUSPECTS["{letter}"]') for letter in "ABC"],
    "09": [('"Your Name"', '"Ann Lee"'), ("RUNS = None", "RUNS = 3000")],
}

SOLUTION_OF = """
def solution_of(name):
    from cardlab.exercises.registry import EXERCISES
    return EXERCISES[name].solution
"""
COPYING = """
import runpy
defined = [f for f in list(globals().values()) if callable(f) and f.__module__ == "__main__"]
print(runpy.run_path({helper!r})["passing"]({exercises!r}, [*defined, {shown}]))
"""


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path.suffix == ".ipynb":
        report.result.append(AsAReader.from_parent(collector, name="as a reader"))
        report.result[-1].cells = report.result[:-1]
    return report


class AsAReader(pytest.Item):
    def runtest(self):
        (lesson,) = [lesson for lesson in course() if lesson.name == self.path.name]
        first_outputs = {item.cell.id: item.test_outputs for item in self.cells}
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            make_the_readers_files(Path(folder))
            go_on_as_a_reader(lesson, first_outputs, self.parent.kernel.km, Path(folder))


def make_the_readers_files(folder):
    """The lessons' folder, with the files that the words tell the reader to make."""
    for path in originals():
        shutil.copy(path, folder)
    sheet = folder / "class_sheet.csv"
    lines = sheet.read_text(encoding="utf-8").splitlines()
    for i, deck in enumerate(many_orders(shuffles.fisher_yates, 10, 12, seed=1) + 1, 1):
        lines[i] = f"Pair {i}," + ",".join(map(str, deck))
    sheet.write_text("\n".join(lines), encoding="utf-8")

    decks = many_orders(shuffles.fisher_yates, 52, 50, seed=1).tolist()
    book = Workbook()
    for deck in decks:
        book.active.append(["2024-05-01", *(str(Card(card)) for card in deck[:5]), "lost again"])
    book.save(folder / "my_hands.xlsx")


def shown(cell):
    """A widget's id is new every time, so it is left out."""
    keep_stills({"cells": [cell]})
    return [out.get("text") or out.data.get("text/html") or out.data for out in cell.outputs]


def bound_by(code):
    return {name for statement in read_code(code).statements for name in statement.binds}


def used_by(code):
    return {name for statement in read_code(code).statements for name in statement.uses}


def steps_of(lesson):
    """The cells to run, with a new cell for each piece of code that stands in the words."""
    steps = []
    known = {*dir(builtins), "display"}
    for cell in deepcopy(lesson.notebook.cells):
        if cell.cell_type == "code":
            steps.append(cell)
            known |= bound_by(cell.source)
            continue
        for language, code in re.findall(r"(?s)```(\w*)\n(.*?)\n```", cell.source):
            assert language == "python"
            known |= bound_by(code)
            assert used_by(code) <= known, code  # it must work where it stands
            bug = re.match(r"def (\w+)", code)
            if bug:
                code += f"\nassert check({bug[1]}).mark.status == 'failed'"
            steps.append(new_code_cell(code, metadata={"tags": ["words"]}))
    return steps


def could_change(cell, later):
    """A simulation with its own seed cannot, unless a later cell makes or changes what it reads."""
    reads = used_by(cell.source) - bound_by(cell.source)
    after = [one for other in later for one in read_code(other.source).statements]
    imported = {name for one in after if one.is_import for name in one.binds} | {"plt", "np"}
    touched = {name for one in after for name in one.binds | one.changes} - imported
    return "seed" not in cell.source or bool(reads & touched)


def assert_no_answer_is_given_away(lesson, passing):
    """Homework is never answered, and an answer that follows its exercise has a warning."""
    cells = lesson.notebook.cells
    for exercise, function in passing:
        assert exercise not in HOMEWORK, (exercise, function)
        asked = next(i for i, cell in enumerate(cells) if f"check({exercise})" in cell.source)
        below = "\n".join(cell.source for cell in cells[asked + 1 :])
        if re.search(rf"(?m)^(def |show_source.*){function}\b", below):
            above = "".join(cell.source for cell in cells[:asked])
            assert WARNING in above.split("### Exercise")[-1], (exercise, function)


def go_on_as_a_reader(lesson, first_outputs, kernel_manager, folder):
    steps = steps_of(lesson)
    for cell in steps:
        cell.outputs = first_outputs.get(cell.id, [])
    words = [cell for cell in steps if has_tag(cell, "words")]
    code = "\n".join(cell.source for cell in steps)

    # From the bottom up, so that each cell runs again after every cell that could disturb it.
    varying = ("exercise", "words", "program")
    quoted = [
        cell
        for i, cell in enumerate(steps)
        if not any(has_tag(cell, tag) for tag in varying) and could_change(cell, steps[i + 1 :])
    ]
    again = [new_code_cell(cell.source) for cell in reversed(quoted)]

    copying = COPYING.format(
        helper=str(Path(__file__).with_name("copying.py")),
        exercises=sorted({*HOMEWORK, *lesson.exercises}),
        shown=", ".join(re.findall(r"(?m)^show_source\((.*)\)", code)),
    )
    copied = new_code_cell(copying)

    changed = [new_code_cell(SOLUTION_OF)]
    for old, new in CHANGES.get(lesson.number, []):
        assert old in code
        changed += [new_code_cell(c.source.replace(old, new)) for c in steps if old in c.source]

    move = new_code_cell(f"import os; os.chdir({str(folder)!r})")
    notebook = new_notebook(cells=[move, *words, *again, copied, *changed])
    kernel_manager.client_factory = AsyncKernelClient
    client = NotebookClient(
        notebook, kernel_manager, timeout=600, coalesce_streams=True, store_widget_state=False
    )
    client.comm_open_handlers.clear()  # so that what goes into an Output stays with the cell
    client.execute()
    client.kc.stop_channels()

    for first, second in zip(quoted, reversed(again), strict=True):
        assert shown(first) == shown(second), first.source
    for cell in [*steps, *changed]:
        if re.fullmatch(r"audit\w*\(.*\)|\w*report", cell.source.splitlines()[-1]):
            assert re.search(REPORT, str(cell.outputs)), cell.source
    (passing,) = [output.text for output in copied.outputs if output.get("name") == "stdout"]
    assert_no_answer_is_given_away(lesson, ast.literal_eval(passing))
    for name in re.findall(r'\.save\("(.*)"\)', code):
        assert (folder / name).stat().st_size > 10_000
