import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from cardlab.classroom.course import course
from cardlab.classroom.editions import Edition, lines_of, recognise
from cardlab.classroom.marking import writing
from cardlab.classroom.marking.answers import answers_page, as_html
from cardlab.classroom.marking.marks import Row
from cardlab.classroom.marking.writing import Answer, answers_in

PREDICT = "**Predict:** how many cards stay? Think first."
FOLD = "<details><summary>Answer</summary>\n\nOne, on average.\n\n</details>"
FIRST = "1. **The flaw.** What does the machine do wrong?"
SECOND = "2. **The stakes.** Which seat gains? See the [glossary](glossary.md)."
OURS = [f"## Cards\n\n{PREDICT}\n\n{FOLD}", f"## Report\n\n{FIRST}\n{SECOND}", "```\nx = 1\n```"]
CODE = "```\nx = 1\nmine()\n```"


def notebook_of(texts):
    return new_notebook(cells=[new_markdown_cell(text) for text in texts])


@pytest.mark.parametrize(
    ("old", "new", "answers"),
    [
        ("", "", []),
        ("[glossary](glossary.md)", "glossary", []),
        (PREDICT, f"{PREDICT}\nAbout 5", [("Cards", PREDICT, "About 5")]),
        ("stay? ", "stay? I say 5. ", [("Cards", PREDICT, "I say 5.")]),
        ("first.", "first. None", [("Cards", PREDICT, "None")]),
        (FOLD, f"{FOLD}\n\nOh.\n\nI see.", [("Cards", PREDICT, "Oh.\n\nI see.")]),
        (FIRST, f"{FIRST}\n    It jams.", [("Report", FIRST, "It jams.")]),
        (FIRST, f"{FIRST}\n{CODE}", [("Report", FIRST, CODE)]),
        (OURS[1], "All mine.", [("Cards", PREDICT, "All mine.")]),
        (
            f"{FIRST}\n{SECOND}",
            f"{FIRST} Jams.\n{SECOND}\nSeat B.",
            [
                ("Report", FIRST, "Jams."),
                ("Report", "2. **The stakes.** Which seat gains? See the glossary.", "Seat B."),
            ],
        ),
    ],
)
def test_a_students_words_are_found_under_their_question(old, new, answers, monkeypatch):
    edition = Edition(None, (), lines_of(notebook_of(OURS)))  # digests alone, as for a release
    monkeypatch.setattr(writing, "_our_lines", lambda: set(edition.lines))
    found = answers_in(notebook_of(text.replace(old, new) for text in OURS), edition)
    assert [(answer.heading, answer.question, answer.words) for answer in found] == answers


def test_no_lesson_has_any_words_of_a_students():
    for lesson in course():
        assert answers_in(lesson.notebook, recognise(lesson.notebook)) == []


def test_shared_text_keeps_its_authors_and_every_name_is_escaped():
    answer = Answer("<i>heading</i>", "<i>question</i>", "It is *fair*.", {})
    rows = [Row(f"<i>{n}.ipynb", f"<i>{n}", answers=[answer], keys=["<i>key"]) for n in range(3)]
    rows.append(Row("<i>nobody's.ipynb", keys=["key"]))
    page = BeautifulSoup(answers_page(rows), "html.parser")
    assert page.find("i") is None
    for number, section in enumerate(page.find_all("section")[:3]):
        assert (section.h2.text, section.em.text) == (f"<i>{number}", "fair")
        assert f"<i>{number}.ipynb" in section.text
        assert "The same text is in 3 notebooks." in section.text
    assert answers_page([Row("silent.ipynb")]) is None


@pytest.mark.parametrize(
    "text",
    [
        "![a](attachment:my%20plot.png)",
        '<img src="attachment:my plot.png" width=200>',
        "![image.png](data:image/png;base64,AAAA)",
    ],
)
def test_a_pasted_picture_is_shown(text):
    html = as_html(text, {"my plot.png": {"image/png": "AAAA"}})
    assert '<img src="data:image/png;base64,AAAA"' in html


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "a <b onclick='x()'>b</b>",
        "[a](javascript:alert(1))",
        "![a](https://example.org/a.png)",
        "<img src='x' onerror='x()'>",
        "![a](attachment:bad)",
        "![a](attachment:svg)",
    ],
)
def test_a_students_text_stays_text(text):
    pictures = {"bad": {"image/png": '"><script>'}, "svg": {"image/svg+xml": "AAAA"}}
    page = BeautifulSoup(as_html(text, pictures), "html.parser")
    assert {tag.name for tag in page.find_all()} <= {"p", "a"}
    assert all(link["href"].startswith("#") for link in page.find_all("a"))
