"""A learner's saved lesson, on the server that `cardlab lessons` starts."""

import re
import string

import nbformat
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

LESSON = "01_cards_as_numbers.ipynb"
SOLVED = """def rank_and_suit(n):
    return n % 13 + 1, n // 13


check(rank_and_suit)"""


def test_saved_work_reopens_whole_and_typing_does_not_harm_it(start_server):
    with start_server() as lab:
        notebook = nbformat.read(lab.lessons / LESSON, 4)
        exercise = next(cell for cell in notebook.cells if "check(rank_and_suit)" in cell.source)
        exercise.source = SOLVED
        nbformat.write(notebook, lab.lessons / LESSON)
        lesson = lab.open(LESSON).run_all()
        expect(lesson.page.locator(".widget-slider")).to_be_attached()
        expect(lesson.text("✓ Passed.")).to_be_attached()
        lesson.page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    with start_server() as lab:
        lesson = lab.open(LESSON)
        page = lesson.page
        still = page.get_by_alt_text("The sprite sheet, with a frame")
        for part in still, lesson.text("Run the cell to use its buttons"), lesson.text("✓ Passed."):
            part.scroll_into_view_if_needed()
            expect(part).to_be_visible()
        expect(lesson.text(re.compile("model not found|Loading widget"))).to_have_count(0)
        fold = page.locator(".jp-MarkdownCell details").first
        expect(fold.locator("p").first).to_be_hidden()
        fold.locator("summary").click()
        expect(fold.locator("p").first).to_be_visible()

        # No script guards a still or a paragraph, so the server has turned the commands off.
        cells = lesson.cells()
        for part in still, fold.locator("p").first:
            part.click()
            page.keyboard.type("3x8(j+1)*2dd00" + string.ascii_letters + string.digits)
        assert lesson.cells() == cells
        page.close()

        progress = lab.run("from cardlab.classroom import show_progress\nshow_progress()")
        output = progress.page.locator(".jp-OutputArea", has_text=re.compile(r"1 of \d+ passed"))
        output.get_by_role("link").last.click()
        second = progress.page.get_by_role("heading", name=re.compile("^Exercise 2"))
        expect(second).to_be_in_viewport()
