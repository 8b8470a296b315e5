import builtins
import re
from copy import deepcopy

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import code_cells, course, has_tag, part_starts
from cardlab.classroom.handouts import FROM_EARLIER, cut_to_part, handout

PARTS = [(lesson, part) for lesson in course() for part in part_starts(lesson.notebook)]


def name_of(value):
    return getattr(value, "number", value)


def handed_out(lesson, part):
    files = handout(f"{lesson.number}:{part}")
    (name,) = [name for name in files if name.endswith(".ipynb")]
    assert name == f"{lesson.name.removesuffix('.ipynb')}_part{part}.ipynb"
    return nbformat.reads(files[name], 4), files


def statements_in(cells):
    codes = [read_code(cell.source) for cell in cells if cell.cell_type == "code"]
    return [statement for code in codes for statement in code.statements]


def test_a_part_gets_just_the_earlier_cells_that_it_uses():
    needed = ["N = 3", "def f(n):\n    return n + N", "xs = [f(1)]"]
    others = ["print(N)", "for k in range(9):\n    unused = k"]
    exercise = new_code_cell("N = 4\ncheck(f)")
    cells = [new_markdown_cell("# Title"), new_markdown_cell("# Part 1: one")]
    cells += [*map(new_code_cell, ["N = 2", *others, *needed]), exercise]
    cells += [new_markdown_cell("# Part 2: two"), new_code_cell("for k in xs:\n    print(k)")]
    notebook = new_notebook(cells=[*cells, new_markdown_cell("# Part 3: three")])
    cut_to_part(notebook, 2)
    sources = [cell.source for cell in notebook.cells]
    assert sources[2:-1] == [FROM_EARLIER, *needed, "# Part 2: two"]


@pytest.mark.parametrize(("lesson", "part"), PARTS, ids=name_of)
def test_every_part_is_whole_and_has_no_other_parts_exercises(lesson, part):
    notebook, _ = handed_out(lesson, part)
    nbformat.validate(notebook)
    starts = part_starts(lesson.notebook)
    own = lesson.notebook.cells[starts[part] : starts.get(part + 1)]
    own = [cell for cell in own if not has_tag(cell, "solution")]
    assert [cell.id for cell in notebook.cells[-len(own) :]] == [cell.id for cell in own]

    checked = {name for statement in statements_in(own) for name in statement.checks}
    known = {*dir(builtins), "display"}
    for cell in code_cells(notebook):
        code = read_code(cell.source)
        known |= {name for statement in code.statements for name in statement.binds}
        known |= set(re.findall(r"except \w+ as (\w+)", cell.source))
        assert {name for one in code.statements for name in one.uses} <= known, cell.source
        assert set(code.checked) <= checked
    assert not known & set(lesson.exercises) - checked


def has_earlier_code(lesson, part):
    """Any other part needs only the lesson's opening, as the test above shows."""
    notebook = deepcopy(lesson.notebook)
    cut_to_part(notebook, part)
    return any(cell.source == FROM_EARLIER for cell in notebook.cells)


LATER_PARTS = [(lesson, part) for lesson, part in PARTS if has_earlier_code(lesson, part)]


@pytest.mark.slow
@pytest.mark.parametrize(("lesson", "part"), LATER_PARTS, ids=name_of)
def test_a_later_part_runs_by_itself_and_prints_what_its_text_describes(lesson, part, tmp_path):
    notebook, files = handed_out(lesson, part)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    client = NotebookClient(notebook, store_widget_state=False)
    client.comm_open_handlers.clear()
    client.execute(cwd=tmp_path)

    def printed(cell):
        return "".join(output.get("text", "") for output in cell.outputs)

    saved = {cell.id: printed(cell) for cell in code_cells(lesson.notebook)}
    for cell in notebook.cells[part_starts(notebook)[part] :]:
        if cell.cell_type == "code" and not has_tag(cell, "nbval-ignore-output"):
            assert printed(cell) == saved[cell.id], cell.source
