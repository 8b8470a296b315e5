import re
import shutil

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cardlab.classroom.course import course
from cardlab.classroom.handouts import handout
from cardlab.classroom.web import as_pages


def soup(data):
    return BeautifulSoup(data, "html.parser")


def test_a_page_has_its_title_links_folds_and_formulas():
    text = (
        "# 01 · A & B\n\n[Next](02_b.ipynb#Top), [words](glossary.md) and [a sheet](s.csv).\n\n"
        "<details><summary>Answer</summary>\n\nThe **ace**.\n\n</details>\n\n"
        "$$\\frac{a}{b} < 1$$ and $x$, but `$y$`, and $5 or $6."
    )
    latex = new_output("display_data", {"text/latex": "$\\dfrac{8}{3}$"})
    cells = [new_markdown_cell(text), new_code_cell("'$z$'", outputs=[latex])]
    files = {"glossary.md": b"# Glossary", "s.csv": b"1"}
    pages = as_pages({"01_a.ipynb": new_notebook(cells=cells)}, files)
    assert set(pages) == {"01_a.html", "glossary.html", "index.html", "s.csv"}
    page = soup(pages["01_a.html"])
    assert page.title.text == "01 · A & B"
    links = [link["href"] for link in page.select("a:not(.anchor-link)")]
    assert links == ["index.html", "02_b.html#Top", "glossary.html", "s.csv"]
    assert page.details.strong.text == "ace"
    assert [img["alt"] for img in page.select("img")] == ["\\frac{a}{b} < 1", "x", "\\dfrac{8}{3}"]
    assert "but $y$, and $5 or $6." in page.text
    index = [(link["href"], link.text) for link in soup(pages["index.html"]).select("a")]
    assert index == [("01_a.html", "01 · A & B"), ("glossary.html", "Glossary")]


@pytest.fixture(scope="module")
def site():
    return handout(html=True, solutions=True)


@pytest.mark.slow
def test_the_whole_course_needs_no_network_and_has_every_formula_drawn(site):
    titles = [link.text for link in soup(site["index.html"]).select("a")]
    assert titles[: len(course())] == [lesson.title for lesson in course()]
    formulas = 0
    for name in (name for name in site if name.endswith(".html")):
        page = soup(site[name])
        assert all(tag["src"].startswith("data:") for tag in page.select("[src]")), name
        assert not page.select("script, link"), name
        formulas += len(page.select(".formula"))
    assert formulas > 5


@pytest.mark.slow
def test_no_output_tells_the_reader_to_run_its_cell(site):
    for name in (name for name in site if name.endswith(".html")):
        outputs = " ".join(area.text for area in soup(site[name]).select(".output_area"))
        assert not re.search(r"(?i)run (the|this) cell", outputs), name


def test_a_predictions_answer_is_folded():
    cell = new_code_cell("6 * 7", outputs=[new_output("stream", text="42")])
    cell.metadata.tags = ["spoiler"]
    pages = as_pages({"a.ipynb": new_notebook(cells=[new_markdown_cell("# A"), cell])}, {})
    assert "42" in soup(pages["a.html"]).details.text


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_on_a_phone_the_code_scrolls_and_the_page_does_not(site):
    from playwright.sync_api import sync_playwright

    scroll_each = """() => [...document.querySelectorAll('pre')]
        .filter(code => code.scrollWidth > code.clientWidth)
        .map(code => { code.scrollLeft = 1000; return code.scrollLeft; })"""
    wrapping = """[...document.querySelectorAll('pre')]
        .filter(code => getComputedStyle(code).whiteSpace != 'pre').length"""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 800})
        for name in "03_is_it_fair.html", "P1_what_are_the_odds.html":
            page.set_content(site[name].decode())
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert page.evaluate(wrapping) == 0
            assert min(page.evaluate(scroll_each)) > 0
