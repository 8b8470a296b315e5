"""What the lessons' words promise, as far as it can be checked without running them."""

import ast
import builtins
import re
import runpy

import pytest

from cardlab.classroom.course import code_cells, course, has_tag, originals
from cardlab.exercises.registry import EXERCISES
from cardlab.exercises.values import same

COURSE = course()
GLOSSARY = next(path for path in originals() if path.name == "glossary.md").read_text("utf-8")
each_lesson = pytest.mark.parametrize("lesson", COURSE, ids=lambda lesson: lesson.number)
after_the_first = pytest.mark.parametrize("lesson", COURSE[1:], ids=lambda lesson: lesson.number)


def prose(lesson):
    texts = [cell.source for cell in lesson.notebook.cells if cell.cell_type == "markdown"]
    return "\n\n".join(texts)


def new_terms(lesson):
    closing = prose(lesson).split("## New terms")[1]
    return re.findall(r"(?m)^- \*\*(.+?)\*\*: (.*)", closing)


def test_the_course_is_no_longer_than_it_may_be():
    assert sum(len(prose(lesson).split()) for lesson in COURSE) <= 36_700


@each_lesson
def test_each_part_fits_one_sitting(lesson):
    """The aim is 1,700 words, with the lesson's opening or its closing."""
    parts = re.split(r"(?m)^(?=# Part [2-9])", prose(lesson))
    assert max(len(part.split()) for part in parts) <= 1800


@each_lesson
def test_the_cell_that_answers_a_prediction_is_tagged_as_a_spoiler(lesson):
    """It is the next cell that shows something, unless a heading comes first."""
    cells = lesson.notebook.cells
    for i, cell in enumerate(cells):
        if "**Predict:**" not in cell.source:
            continue
        for later in cells[i + 1 :]:
            if later.cell_type == "markdown" and re.search(r"(?m)^#+ ", later.source):
                break
            if later.get("outputs"):
                assert has_tag(later, "spoiler"), later.source
                break


def test_the_map_lists_the_course_in_order_with_the_primers_that_each_lesson_names():
    rows = re.findall(r"(?m)^\| \[.*?\]\((\S+)\).* \| (.*) \|$", prose(COURSE[0]))
    assert [name for name, _ in rows] == [lesson.name for lesson in COURSE[1:]]
    for (_, primers), lesson in zip(rows, COURSE[1:], strict=True):
        (line,) = re.findall(r"\*\*Primers needed:\*\*.*", lesson.notebook.cells[0].source)
        assert set(re.findall(r"\[(P\d)\]", line)) == set(re.findall(r"P\d", primers))


@each_lesson
def test_a_lesson_closes_with_its_terms_and_something_to_read(lesson):
    headings = re.findall(r"(?m)^##? (.*)", prose(lesson))
    assert headings[-2:] == ["New terms", "Further reading"]
    assert 1 <= prose(lesson).split("## Further reading")[1].count("\n- ") <= 3
    is_optional = [heading.startswith("Optional:") for heading in headings[:-2]]
    assert is_optional == sorted(is_optional)


def test_the_glossary_holds_the_new_terms_of_every_lesson():
    listed = re.findall(r"(?m)^- \*\*(.+?)\*\* \((\w\w)\): (.*)", GLOSSARY)
    taught = [(term, lesson.number, text) for lesson in COURSE for term, text in new_terms(lesson)]
    assert listed == sorted(taught, key=lambda entry: entry[0].lower())


@each_lesson
def test_every_library_function_is_explained_by_its_first_use(lesson):
    """In the words just before or after its cell, or in an earlier lesson."""
    earlier = " ".join(prose(other) for other in COURSE[: COURSE.index(lesson)])
    cells = lesson.notebook.cells
    for i, cell in enumerate(cells):
        if cell.cell_type == "code":
            said = earlier + " ".join(c.source for c in cells[: i + 2] if c.cell_type != "code")
            for name in re.findall(
                r"\b(?:np|stats|rng|plt|ax|widgets)(?:\.\w+)*\.(\w+)\(", cell.source
            ):
                assert re.search(rf"`[\w.]*\b{name}\b", said), (i, name)


@after_the_first
def test_each_part_of_a_primer_has_two_exercises_and_each_lesson_two_for_homework(lesson):
    assert len(lesson.homework) >= 2
    assert set(lesson.homework) <= set(lesson.exercises)
    if lesson.is_primer:
        parts = prose(lesson).split("\n# Part ")[1:] or [prose(lesson)]
        assert all(part.count("### Exercise") >= 2 for part in parts)


@after_the_first
def test_the_examples_of_an_exercise_are_right(lesson):
    examples = re.findall(r"`(\w+\([^`]*\))` should return `([^`]*)`", prose(lesson))
    assert len(examples) == prose(lesson).count("` should return `")
    for text, result in examples:
        call = ast.parse(text, mode="eval").body
        arguments = [ast.literal_eval(argument) for argument in call.args]
        assert same(EXERCISES[call.func.id].solution(*arguments), ast.literal_eval(result)), text


@each_lesson
def test_a_call_in_the_prose_starts_with_a_name_that_the_lesson_has(lesson):
    code = "\n".join(cell.source for cell in code_cells(lesson.notebook))
    known = set(dir(builtins))
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.alias):
            known.add(node.asname or node.name)
        elif isinstance(node, ast.FunctionDef):
            known |= {node.name, *(argument.arg for argument in node.args.args)}
        elif isinstance(node, ast.Name):
            known.add(node.id)
    assert set(re.findall(r"(?<!`)`(\w+)[\w.]*\([^`\n]*\)`", prose(lesson))) <= known


@pytest.mark.slow
@each_lesson
def test_a_cell_with_buttons_runs_by_itself(lesson, tmp_path):
    """Its picture says "Run the cell", and the reader may have just restarted the kernel."""
    for cell in code_cells(lesson.notebook):
        if "to use its buttons" in str(cell.outputs):
            assert not has_tag(cell, "exercise")
            *lines, last = ast.unparse(ast.parse(cell.source)).splitlines()
            script = tmp_path / "cell.py"
            script.write_text("\n".join([*lines, f"widget = {last}"]), encoding="utf-8")
            widget = runpy.run_path(script)["widget"]
            assert widget.still().alt
            assert not widget.problem.value
