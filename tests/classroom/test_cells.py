import pytest

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import code_cells, course, has_tag, lesson_with


def typos_in(code):
    return [statement for statement in code.statements if statement.typo]


@pytest.mark.parametrize(
    ("source", "checked"),
    [
        ("check(swap)\nprint('done')", ["swap"]),
        ("  x = 1\n  check(swap)", ["swap"]),
        ("if True:\n    print(exercises.check(\n        swap,\n    ).mark)", ["swap"]),
        ("check(mine, 'swap'); check(name='crop', function=lambda: 0)", ["swap", "crop"]),
        ("%matplotlib widget\n!ls\n%time check(swap)", ["swap"]),
        ("%%capture\ncheck(swap)", ["swap"]),
        ("# check(swap)\n'check(crop)'\nrecheck(hand_at)", []),
        ("%%bash\ncheck(swap)", []),
    ],
)
def test_what_a_cell_checks(source, checked):
    code = read_code(source)
    assert (code.checked, typos_in(code)) == (checked, [])


def test_what_a_statement_uses_and_changes():
    source = "@a\ndef f(b):\n    return [b + c + d for c in e]\nfor g in h: i.append(g); j[0] = 1"
    function, loop = read_code(source).statements
    assert (function.source[:2], function.uses) == ("@a", {"a", "d", "e"})
    assert (loop.uses, loop.changes) == ({"g", "h", "i", "j"}, {"i", "j"})


def test_what_a_cell_defines():
    source = "import a\nb, (c, d) = e = 1\nif b:\n    def f(g):\n        h = 1\ni[j] = k.l = 2"
    assert read_code(source + "\n[m for m in b]").defined == ["b", "c", "d", "e", "f"]


@pytest.mark.parametrize(
    "typo",
    [
        "improt os",
        "print(f(1)",
        "print(1))",
        "def g(n)\n    return n",
        "if x:\n        a\n    b",
        "if x\n    a\nelse:\n    b",
        "x = 'open",
        "def g():",
        "x = “a”",
    ],
)
def test_a_typo_costs_only_its_own_statement(typo):
    code = read_code(f"WIDTH = 3\n{typo}\n\ndef f(\n    n,\n):\n    return n\ncheck(f)")
    assert [name for name in code.defined if name not in "gx"] == ["WIDTH", "f"]
    assert code.checked == ["f"]
    assert code.statements[-1].number == typo.count("\n") + 8
    assert typos_in(code)[0].line in typo


@pytest.mark.parametrize("check", [" check(f)", "  check(f)", "\tcheck(f)", "check(f", "check(f))"])
def test_a_mistyped_check_is_no_part_of_the_answer_above_it(check):
    code = read_code(f"def f(n):\n    return n\n\n\n{check}")
    assert (code.statements[0].source, code.checked) == ("def f(n):\n    return n", ["f"])
    assert [typo.line for typo in typos_in(code)] == [check.strip()]


def test_a_wrongly_indented_line_of_a_function_spoils_that_function():
    code = read_code("def f(n):\n    m = n\n  return m")
    assert [(one.line, bool(one.typo)) for one in code.statements] == [("return m", True)]


def test_a_line_is_quoted_as_it_was_typed():
    lines = ["x = 1", "!pip install x", "%matplotlib widget"]
    code = read_code("\n\n" + "\n".join(lines))
    assert [statement.line for statement in code.statements] == lines


@pytest.mark.parametrize(
    "source", ["", "\0", "a\0\nb", ")", "'''", "\\", "(" * 500, "#\n )", "\ud800"]
)
def test_anything_can_be_read(source):
    assert read_code(source).checked == []


def test_a_students_odd_string_gives_no_warning(recwarn):
    assert read_code('x = "\\d"').defined == ["x"]
    assert not recwarn


def test_no_lesson_answers_an_exercise_under_its_own_name():
    """Marking would take that for the student's attempt."""
    for lesson in course():
        for cell in code_cells(lesson.notebook):
            if not has_tag(cell, "exercise"):
                assert lesson not in map(lesson_with, read_code(cell.source).defined), cell.source
