import asyncio

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cardlab.classroom import show_progress
from cardlab.classroom.course import course, recognise
from cardlab.classroom.server import WIDGET_VIEW, StillContents


def ticked(*names, mark="✓ Passed."):
    def change(cells):
        for cell in cells:
            if any(f"check({name})" in cell.source for name in names):
                cell.outputs = [new_output("display_data", {"text/html": f"<div>{mark}</div>"})]

    return change


def test_progress_is_read_from_the_saved_lessons(tmp_path, save):
    save(tmp_path / "01.ipynb", 1, change=ticked("crop"))
    save(tmp_path / "02.ipynb", 2)
    save(tmp_path / "my <copy>.ipynb", 2, change=ticked("mended_rejection", "swap"))
    (tmp_path / "damaged.ipynb").write_text("{")
    progress = show_progress(tmp_path)
    assert repr(progress).splitlines() == [
        "01 · Cards as numbers: ○○✓○ 1 of 4 passed",
        "02 · Four shuffles: ✓✓○○ 2 of 4 passed",
        "Go on with 02 · Four shuffles, at “Exercise 3: any number of cards”.",
        "There, click on its code, and choose Run → Run All Above Selected Cell.",
    ]
    assert 'href="my%20%3Ccopy%3E.ipynb"' in progress._repr_html_()


def test_a_lesson_that_is_not_begun_is_taken_from_the_top(tmp_path, save):
    save(tmp_path / "01.ipynb", 1)
    assert repr(show_progress(tmp_path)).endswith("01 · Cards as numbers, from the top.")


def test_a_failed_exercise_shows_as_such_and_its_lesson_counts_as_begun(tmp_path, save):
    save(tmp_path / "01.ipynb", 1)
    save(tmp_path / "05.ipynb", 5, change=ticked("value_of", mark="✗ Not yet."))
    page = show_progress(tmp_path)._repr_html_()
    assert "✗○○ 0 of 3 passed" in page
    assert 'Go on with <a href="05.ipynb#Exercise-1:-' in page


@pytest.mark.parametrize("lesson", course()[1:], ids=lambda lesson: lesson.name)
def test_a_lesson_is_known_by_its_exercises_alone(lesson):
    cells = [cell for cell in lesson.notebook.cells if "exercise" in cell.metadata.get("tags", [])]
    assert recognise(new_notebook(cells=cells)) is lesson
    assert recognise(new_notebook(cells=[new_code_cell("import numpy as np")])) is None


def test_a_notebook_saved_with_live_widgets_opens_with_their_stills(tmp_path):
    view = {WIDGET_VIEW: {"model_id": "gone"}}
    outputs = [new_output("display_data", data) for data in (view | {"text/html": "✓"}, view)]
    nbformat.write(new_notebook(cells=[new_code_cell(outputs=outputs)]), tmp_path / "old.ipynb")
    contents = StillContents(root_dir=str(tmp_path))
    contents.notary.db_file, contents.notary.secret = ":memory:", b"secret"
    opened = asyncio.run(contents.get("old.ipynb"))["content"]
    assert [list(output.data) for output in opened.cells[0].outputs] == [["text/html"], [*view]]
