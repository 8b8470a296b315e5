"""The tables of marks: by notebook, by student, and for a learning platform to import."""

import csv
import io
import re

from cardlab.classroom.marking.gradebook import MISSING, Gradebook, name_of
from cardlab.classroom.marking.rerun import NOT_MARKED

Table = list[list[str | int]]
FORMULA = re.compile(r"[=+\-@\s]")  # a spreadsheet would run a cell that starts so
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def notebooks_table(book: Gradebook) -> Table:
    names = list(dict.fromkeys(task.name for task in book.assignment.tasks))
    table: Table = [["notebook", "lesson", "passed", "out of", *names, "remarks", "why", "student"]]
    for work in book.works:
        path = f"./{work.path}" if FORMULA.match(work.path) else work.path
        lesson = work.lesson.number if work.lesson else ""
        results = {task.name: result for task, result in work.results.items()}
        score: list[str | int] = [work.passed, len(work.results)] if results else ["", ""]
        marks = [results[name].status if name in results else "" for name in names]
        remarks = work.shortfalls + work.notes + work.remarks
        if not work.claim.is_certain:
            remarks.append(book.why_nobodys(work))
        why = [f"{name}: {result.cause}" for name, result in results.items() if result.cause]
        table.append(
            [path, lesson, *score, *marks, " ".join(remarks), " ".join(why), book.owner(work)]
        )
    return table


def students_table(book: Gradebook) -> Table:
    lessons = book.assignment.lessons
    tasks = book.assignment.tasks
    homework = book.assignment.homework
    totals = ["total", "out of", "homework", "homework out of"]
    table: Table = [["student", "id", *map(name_of, lessons), *totals, "remarks"]]
    for record in book.records:
        line: list[str | int] = [record.name, next(iter(record.student.ids), "")]
        line += [record.score(lesson) for lesson in lessons]
        line += [record.count(tasks), len(tasks), record.count(homework), len(homework)]
        table.append([*line, " ".join(record.repeats() + record.remarks)])
    return table


def upload_table(book: Gradebook, headings: list[str]) -> Table:
    """The roster's identifying columns, and then numbers. One that may yet rise is left blank."""
    lessons = book.assignment.lessons
    columns = {name_of(lesson): tasks for lesson, tasks in lessons.items()}
    columns |= {"total": book.assignment.tasks, "homework": book.assignment.homework}
    columns = {heading: tasks for heading, tasks in columns.items() if tasks}
    table: Table = [[*headings, *columns]]
    for record in book.records:
        line: list[str | int] = list(record.student.cells)
        for tasks in columns.values():
            scores = {record.score(task.lesson) for task in tasks} - {MISSING}
            is_final = scores and all(isinstance(score, int) for score in scores)
            line.append(
                record.count(tasks) if is_final and not record.count(tasks, NOT_MARKED) else ""
            )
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
