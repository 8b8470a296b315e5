import subprocess
import sys

import pytest
from nbformat.v4 import new_markdown_cell, new_output

from cardlab.classroom import show_progress
from cardlab.classroom.course import Lesson
from cardlab.classroom.handouts import handout
from cardlab.classroom.progress import Progress, Saved


def shown(text):
    data = {"text/html": f"<div>{text}</div>", "text/plain": text}
    return new_output("display_data", data)


def ticked(*names, mark="✓ Passed."):
    def change(cells):
        for cell in cells:
            if cell.cell_type == "code" and any(f"check({name})" in cell.source for name in names):
                cell.outputs = [shown(mark)]

    return change


def marks_in(folder):
    """The exercises that were tried, with their signs."""
    signs = [pair for copy in show_progress(folder).saved for pair in copy.signs.items()]
    return {name: sign for name, sign in signs if sign != "○"}


def test_progress_is_read_from_the_best_saved_copy_of_each_lesson(tmp_path, save):
    save(tmp_path / "01.ipynb", 1, change=ticked("crop"))
    save(tmp_path / "02.ipynb", 2)
    save(tmp_path / "my copy #2.ipynb", 2, change=ticked("mended_rejection", "swap"))
    save(tmp_path / "05.ipynb", 5, change=ticked("value_of", mark="✗ Not yet."))
    assert marks_in(tmp_path) == {
        "crop": "✓",
        "mended_rejection": "✓",
        "swap": "✓",
        "value_of": "✗",
    }
    page = show_progress(tmp_path)._repr_html_()
    assert 'href="my%20copy%20%232.ipynb"' in page
    assert 'Go on with <a href="05.ipynb#Exercise-1' in page


def test_each_part_of_a_handout_has_a_line(tmp_path):
    for name, data in handout("02:1,02:2").items():
        (tmp_path / name).write_bytes(data)
    first, second = show_progress(tmp_path).saved
    assert [*first.signs, *second.signs] == list(first.lesson.exercises)
    assert "Four shuffles, part 2: ○" in repr(show_progress(tmp_path))


def test_a_lesson_that_cannot_be_read_is_named(tmp_path, save):
    save(tmp_path / "01.ipynb", 1)
    (tmp_path / "02 Q&A.ipynb").write_text("{")
    progress = show_progress(tmp_path)
    assert "02 Q&A.ipynb could not be read. The file is damaged" in repr(progress)
    assert "02 Q&amp;A.ipynb" in progress._repr_html_()


@pytest.mark.parametrize(
    ("source", "outputs", "signs"),
    [
        ("check(crop)\nprint(1)", [shown("✓ Passed."), new_output("stream", text="1")], "✓"),
        ("  x = 1\n  print(check(crop))", [new_output("stream", text="✓ Passed. Good.")], "✓"),
        ("%%time\nif True:\n    result = check(mine, name='crop')", [shown("✗ Not yet.")], "✗"),
        ("check(hand_at)\ncheck(crop)", [shown("○ Not tried yet."), shown("✓ Passed.")], "✓"),
        ("# check(crop)", [shown("✓ Passed.")], ""),
    ],
)
def test_the_mark_is_found_wherever_the_call_stands(source, outputs, signs, tmp_path, save):
    def change(cells):
        cell = next(c for c in cells if c.cell_type == "code" and "check(crop)" in c.source)
        cell.update(source=source, outputs=outputs)
        cells.append(new_markdown_cell("check(hand_at) says ✓ Passed."))

    save(tmp_path / "01.ipynb", 1, change=change)
    assert marks_in(tmp_path) == ({"crop": signs} if signs else {})


HEADINGS = {"a": "One", "b": "Two"}


def lines_for(state):
    """The progress for a state such as "01:✓○ P1:○○"."""
    saved = []
    for number, signs in (word.split(":") for word in state.split()):
        lesson = Lesson(f"{number}.ipynb", number, ("a", "b"), (), None)
        saved.append(Saved(lesson.name, lesson, dict(zip("ab", signs, strict=True)), HEADINGS))
    return repr(Progress(saved, [])).splitlines()


@pytest.mark.parametrize(
    ("state", "advice"),
    [
        ("", "No lesson is here."),
        ("01:○○ P1:○○ 02:○○", "Go on with 01, from the top."),
        ("01:○○ P1:○○ 02:✓✗", "Go on with 02, at “Two”."),
        ("01:✓✓ P1:✓○ 02:○○", "Go on with P1, at “Two”."),
        ("01:✓○ P1:○○ 02:✓✓", "Go on with 01, at “Two”."),
        ("01:✓✓ P1:✓○ P2:○○ 02:✓✓", "Every exercise outside the primers is passed."),
        ("01:✓✓ P1:✓✓", "Every exercise is passed."),
    ],
)
def test_where_to_go_on(state, advice):
    assert lines_for(state)[len(state.split())] == advice


def test_a_primer_is_offered_and_never_demanded():
    assert lines_for("01:✓✓ P1:○○ P2:○○ 02:○○") == [
        "01: ✓✓ 2 of 2 passed",
        "P1: a primer (skip it only if you know its subject)",
        "P2: a primer (skip it only if you know its subject)",
        "02: ○○ 0 of 2 passed",
        "Go on with P1, or skip it if you know basic probability.",
        "Then go on with P2, or skip it if you know numpy arrays.",
        "Then go on with 02, from the top.",
    ]


@pytest.mark.slow
def test_the_progress_loads_neither_scipy_nor_the_server(tmp_path, save):
    save(tmp_path / "01.ipynb", 1)
    code = (
        "import sys; from cardlab.classroom import show_progress; "
        "assert show_progress(sys.argv[1]).saved; "
        "assert not {'scipy', 'jupyter_server'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
