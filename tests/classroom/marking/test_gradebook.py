import io

import pytest
from openpyxl import load_workbook

from cardlab.classroom.course import Lesson
from cardlab.classroom.marking import gradebook, marks, tables
from cardlab.classroom.marking.feedback import feedback_pages
from cardlab.classroom.marking.gradebook import make_gradebook
from cardlab.classroom.marking.marks import Row
from cardlab.classroom.marking.rerun import Result
from cardlab.classroom.marking.students import Student
from cardlab.classroom.marking.summary import most_missed, not_counted, what_totals_count

ONE = Lesson("01.ipynb", "One", ("a", "b"), ("b",), None)
PRIMER = Lesson("P1_primer.ipynb", "Primer", ("c", "d"), ("d",), None)
TWO = Lesson("02.ipynb", "Two", ("e", "f"), ("f",), None)
STATUSES = {"✓": "passed", "✗": "failed", "○": "not tried", "?": "not marked"}


@pytest.fixture(autouse=True)
def small_course(monkeypatch):
    lessons = [ONE, PRIMER, TWO]
    setting = {name: lesson for lesson in lessons for name in lesson.exercises}
    monkeypatch.setattr(marks, "lesson_with", setting.get)
    for module in gradebook, tables:
        monkeypatch.setattr(module, "course", lambda: lessons)


def row(path, lesson, signs, cause=""):
    results = [Result(STATUSES[sign], f"Said of {path}", cause * (sign == "✗")) for sign in signs]
    named = dict(zip(lesson.exercises, results, strict=False))
    return Row(path, lesson=lesson, results=named, is_marked=True)


def test_a_row_for_each_student_with_the_better_copy_and_the_missing_work():
    rows = [
        row("Ann Lee/2.ipynb", TWO, "✓"),  # an earlier edition, with one exercise
        row("Ann Lee/1.ipynb", ONE, "✓✗"),
        row("Ann Lee/1 (1).ipynb", ONE, "✓✓"),
        row("bo chen.ipynb", PRIMER, "?✓"),
        row("Ann Lee and Cy Dee.ipynb", ONE, "✓✓"),
    ]
    roster = [Student("Bo Chen", ("7",)), Student("Ann Lee"), Student("Cy Dee"), Student("Di Fox")]
    roster.append(Student("Ed Kay"))
    book = make_gradebook(rows, {"difox.pdf": "is not a notebook"}, roster)
    header, *lines = tables.students_table(book)
    assert header[:6] == ["student", "id", "lesson 01", "lesson P1", "lesson 02", "total"]
    assert [line[:-1] for line in lines] == [
        ["Bo Chen", "7", "missing", 1, "missing", 1, 5, 1, 2],
        ["Ann Lee", "", 2, "missing", 1, 3, 5, 1, 2],
        ["Cy Dee", "", "not marked", "missing", "missing", 0, 5, 0, 2],
        ["Di Fox", "", "not marked", "not marked", "not marked", 0, 5, 0, 2],
        ["Ed Kay", "", "missing", "missing", "missing", 0, 5, 0, 2],
    ]
    assert lines[0][-1] == "c could not be marked, and is not counted."
    choice = "the best counts: Ann Lee/1 (1).ipynb (2 passed), not Ann Lee/1.ipynb (1 passed)."
    assert choice in lines[1][-1]
    assert f"  Ann Lee: Of 2 copies of lesson 01, {choice}" in not_counted(rows, book, {})
    assert lines[3][-1] == "difox.pdf is not a notebook."
    assert book.strays == ["Ann Lee and Cy Dee.ipynb: Its path may mean Ann Lee or Cy Dee."]

    header, *lines = tables.notebooks_table(rows)
    assert header == [
        "notebook",
        "lesson",
        "passed",
        "out of",
        *"abcde",
        "remarks",
        "why",
        "student",
    ]
    assert [line[-1] for line in lines] == ["Ann Lee"] * 3 + ["Bo Chen", ""]

    pages = {name: page.decode() for name, page in feedback_pages(book).items()}
    assert "Said of Ann Lee/1 (1).ipynb" in pages["Ann Lee.html"]
    assert "No notebook of yours" in pages["Ed Kay.html"]
    for name, page in pages.items():
        assert [s.name for s in roster if s.name in page] == [name.removesuffix(".html")]


def test_only_a_lesson_that_may_have_been_handed_in_is_not_marked():
    rows = [row("Ann Lee.ipynb", ONE, "✓✓"), row("Jose Garcia.ipynb", PRIMER, "✓✓")]
    roster = [Student(name) for name in ("Ann Lee", "José Luis García", "Di Fox", "Bo Chen")]
    others = {f"{name} - P1_primer.pdf": "is not a notebook" for name in ("Ann Lee", "Di Fox")}
    _, *lines = tables.students_table(make_gradebook(rows, others, roster))
    assert [line[2:4] for line in lines] == [
        [2, "not marked"],
        ["missing", "not marked"],
        ["missing", "not marked"],
        ["missing", "missing"],
    ]
    assert lines[1][-1] == "Jose Garcia.ipynb may be theirs, and is not counted."


def test_a_students_total_counts_only_their_own_lessons_and_the_teacher_is_told():
    rows = [row("ann/1", ONE, "✓✓"), row("bo/1", ONE, "✓?"), row("bo/2", TWO, "✓✓")]
    book = make_gradebook(rows, {}, None)
    ann, bo = (page.decode() for page in feedback_pages(book).values())
    assert "In lesson 01, you passed 2 of 2 exercises." in ann
    assert "homework, you passed 1 of 1." in ann
    assert "still has to mark 1 of the 4." in bo
    assert what_totals_count(book)[2:] == ["  lesson 02: no marks for 1 of 2"]
    assert what_totals_count(make_gradebook(rows[:2], {}, None)) == []


def test_a_page_has_the_students_notes_and_none_of_the_teachers_remarks():
    work = row("ann/1", ONE, "✓✓")
    work.remarks.append("It needs --exercises.")
    work.notes.append("Was its name changed?")
    book = make_gradebook([work], {"ann/onlinetext.html": "is not a notebook"}, None)
    page = feedback_pages(book)["ann.html"].decode()
    assert "Was its name changed?" in page
    assert "--exercises" not in page
    assert "onlinetext" not in page


def test_without_a_roster_the_student_is_the_first_folder_or_the_file():
    rows = [row(path, ONE, "✓✓") for path in ("ann/x/1.ipynb", "ann/2.ipynb", "Bo.ipynb")]
    book = make_gradebook(rows, {"cy/1.pdf": "is not a notebook", "list.csv": "is not"}, None)
    assert [(record.name, record.total) for record in book.records] == [
        ("ann", 2),
        ("Bo", 2),
        ("cy", 0),
    ]


def test_two_lessons_in_one_file_count_once_each():
    both = row("ann/both.ipynb", ONE, "✓✓")
    both.results["e"] = Result("passed")
    book = make_gradebook([both, row("ann/2.ipynb", TWO, "✓○")], {}, None)
    assert (book.records[0].total, book.out_of(book.records[0])) == (3, 4)


def test_a_teachers_exercise_counts_where_it_stands_whatever_its_name():
    mine = row("ann.ipynb", ONE, "✓✓")
    mine.own = ("d",)
    mine.results["d"] = Result("passed")
    book = make_gradebook([mine], {}, None)
    assert (list(book.lessons), book.records[0].total, book.records[0].homework) == ([ONE], 3, 1)


def test_namesakes_and_odd_names_get_pages_of_their_own():
    names = ["Tom", "Tom", "tom", "../<b>"]
    pages = feedback_pages(make_gradebook([], {}, [Student(name) for name in names]))
    assert list(pages) == ["Tom (1).html", "Tom (2).html", "tom.html", "__b_.html"]
    assert b"<b>" not in pages["__b_.html"]
    pages = feedback_pages(make_gradebook([], {}, [Student("Al"), Student("al")]))
    assert list(pages) == ["Al.html", "al 2.html"]


def test_no_character_spoils_a_workbook_and_no_text_becomes_a_formula():
    rows = [row(path, ONE, "✗✓", "\uffff\0") for path in ("=1+1", "é\x1b\udcff\ufffe")]
    make_gradebook(rows, {}, None)
    sheet = load_workbook(io.BytesIO(tables.as_file(tables.notebooks_table(rows), ".XLSX"))).active
    assert [cell.value for cell in sheet["A"]] == ["notebook", "./=1+1", "é   "]
    assert [cell.value for cell in sheet["I"]] == ["student", "'=1+1", "é   "]


def test_the_most_missed_exercises_come_with_their_commonest_diagnosis():
    rows = [row("x", ONE, "✗✓", cause) for cause in ("Rare.", "Common.", "Common.")]
    rows += [row("x", ONE, "○✓"), row("x", ONE, "✓?")]
    assert most_missed(rows).split("\n")[1:] == [
        "  a: missed by 4 of 5 (3 failed, 1 not tried)",
        "      2 × Common.",
    ]
    assert most_missed([Row("damaged"), row("x", ONE, "??")]) == "No exercise was marked."
