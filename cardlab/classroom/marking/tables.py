"""The tables of marks, by notebook and by student, as files that a spreadsheet opens."""

import csv
import io
import re
from collections.abc import Sequence

from cardlab.classroom.course import course
from cardlab.classroom.marking.gradebook import Gradebook, name_of
from cardlab.classroom.marking.marks import Row

Table = list[list[str | int]]
FORMULA = re.compile(r"[=+\-@\s]")  # a spreadsheet would run a cell that starts so
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def notebooks_table(rows: Sequence[Row]) -> Table:
    names = _exercises_in_order(rows)
    table: Table = [["notebook", "lesson", "passed", "out of", *names, "remarks", "why", "student"]]
    for row in rows:
        path = f"./{row.notebook}" if FORMULA.match(row.notebook) else row.notebook
        lesson = row.lesson.number if row.lesson else ""
        score: list[str | int] = [row.passed, len(row.results)] if row.results else ["", ""]
        marks = [row.results[name].status if name in row.results else "" for name in names]
        causes = [f"{name}: {result.cause}" for name, result in row.results.items() if result.cause]
        remarks = " ".join(row.remarks)
        table.append([path, lesson, *score, *marks, remarks, " ".join(causes), row.student])
    return table


def _exercises_in_order(rows: Sequence[Row]) -> list[str]:
    """Lesson by lesson, as the fullest copy of each has them."""
    order = [*course(), None]
    by_lesson = sorted(rows, key=lambda row: (order.index(row.lesson), -len(row.results)))
    return list(dict.fromkeys(name for row in by_lesson for name in row.results))


def students_table(book: Gradebook) -> Table:
    lessons = [name_of(lesson) for lesson in book.lessons]
    totals = ["total", "out of", "homework", "homework out of"]
    table: Table = [["student", "id", *lessons, *totals, "remarks"]]
    for record in book.records:
        line: list[str | int] = [record.name, record.id]
        for lesson in book.lessons:
            score = record.scores.get(lesson)
            line.append(score.passed if score else record.why_no_score(lesson))
        line += [record.total, book.out_of(record)]
        line += [record.homework, book.homework_out_of(record)]
        line.append(" ".join(record.choices_of_copy() + record.remarks))
        table.append(line)
    return table


def printable(text: str) -> str:
    """Text without the characters that would steer a terminal or spoil a workbook."""
    return UNPRINTABLE.sub(" ", text)


def as_file(table: Table, ending: str) -> bytes:
    """The table as a .csv or .xlsx file, in which all text stays text."""
    safe = [[_as_text(cell) if isinstance(cell, str) else cell for cell in line] for line in table]
    return _workbook(safe) if ending.lower() == ".xlsx" else _csv(safe)


def _as_text(cell: str) -> str:
    text = printable(cell)
    return f"'{text}" if FORMULA.match(text) else text


def _csv(table: Table) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue().encode("utf-8-sig")  # without the signature, Excel garbles accents


def _workbook(table: Table) -> bytes:
    from openpyxl import Workbook  # slow to import, and seldom needed

    book = Workbook()
    for line in table:
        book.active.append(line)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
