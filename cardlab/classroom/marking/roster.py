"""Read a class list, as a school's system or a spreadsheet exports it."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit

from cardlab.classroom.marking.students import Student, words_in

MOST_STUDENTS = 2000
MOST_BYTES = 500_000_000
MOST_TITLE_ROWS = 20

# Headings, in lower case and without spaces, accents or the words of FILLERS.
FULL_NAME = ("name", "names", "fullname", "displayname", "lastnamefirstname", "姓名", "")
FIRST_NAME = ("firstname", "first", "givenname", "forename", "vorname", "prenom", "nombre")
LAST_NAME = ("lastname", "last", "surname", "familyname", "nachname", "nom", "apellidos")
FILLERS = {"student", "students", "pupil", "pupils", "learner", "legal", "s"}
ID_WORDS = {"id", "studentid", "userid", "number", "no", "username", "user", "login", "学", "号"}
NOT_A_STUDENT = re.compile(
    r"name|id|email|points possible|student test|test student|total( .*)?|\d+ (students|pupils)"
)
NOTE = re.compile(r":| \d+\D+\d")  # such as "Tutor: Ms Green" or "Page 1 of 2"

Cells = list[str]


@dataclass(frozen=True)
class Columns:
    """Where a header has each part of a name, and the ids. A part that it lacks is None."""

    full: int | None
    first: int | None
    last: int | None
    ids: list[int]

    @property
    def names(self) -> list[int]:
        return [column for column in (self.full, self.first, self.last) if column is not None]


def read_roster(path: Path) -> list[Student]:
    """The students of a CSV file or a workbook, in its order."""
    rows = _read_rows(path)
    header = _find_header(rows)
    if header is None:
        students = [_student_without_header(row, path) for row in rows]
    else:
        below = [row for row in rows[header + 1 :] if row != rows[header]]
        students = [_student(row, rows[header]) for row in below]
    students = _without_repeats(student for student in students if _is_a_student(student))
    if not students:
        raise ValueError(f"{path} names no student. It needs a column headed Name.")
    if len(students) > MOST_STUDENTS:
        raise ValueError(f"{path} has more than the limit of {MOST_STUDENTS:,} students.")
    return students


def _read_rows(path: Path) -> list[Cells]:
    """The rows that are not empty, up to a number that is well past the limit."""
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path} is over the limit of {MOST_BYTES // 10**6} MB.")
    rows = _workbook_rows(path) if zipfile.is_zipfile(path) else _csv_rows(path)
    tidy = ([" ".join(cell.split()) for cell in row] for row in rows)
    return list(islice(filter(any, tidy), 10 * MOST_STUDENTS))


def _csv_rows(path: Path) -> Iterable[Cells]:
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError(f"{path} is neither CSV nor an .xlsx workbook. Save it as one of those.")
    lines = text.splitlines(keepends=True)
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise ValueError(f"{path} could not be read as CSV: {error}.") from error


def _workbook_rows(path: Path) -> Iterable[Cells]:
    from openpyxl import load_workbook  # slow to import, and seldom needed

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > MOST_BYTES:
            raise ValueError(f"unpacked, it is over the limit of {MOST_BYTES // 10**6} MB")
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        book.active.reset_dimensions()  # some programs state them wrongly
        for row in book.active.iter_rows(values_only=True):
            yield ["" if value is None else str(value) for value in row]
    except Exception as error:  # a damaged workbook can raise anything
        raise ValueError(f"{path} could not be read as an .xlsx workbook: {error}.") from error


def _find_header(rows: list[Cells]) -> int | None:
    """The early row with the most headings that are known. A title may stand above it."""
    known = {}
    for number, row in enumerate(rows[:MOST_TITLE_ROWS]):
        columns = _columns(row)
        if columns.names:
            known[number] = (len(columns.names) + len(columns.ids), sum(map(bool, row)))
    return max(known, key=known.__getitem__, default=None)


def _columns(header: Cells) -> Columns:
    headings: dict[str, int] = {}
    ids = []
    for column, cell in enumerate(header):
        if words := words_in(cell):
            headings.setdefault("".join(word for word in words if word not in FILLERS), column)
        if ID_WORDS.intersection(words):
            ids.append(column)

    def find(choices: tuple[str, ...]) -> int | None:
        return next((headings[choice] for choice in choices if choice in headings), None)

    return Columns(find(FULL_NAME), find(FIRST_NAME), find(LAST_NAME), ids)


def _student(row: Cells, header: Cells) -> Student:
    if len(header) == 1:  # the comma in Lee, Ann does not separate columns
        row = [", ".join(filter(None, row))]
    columns = _columns(header)
    cells: dict[int | None, str] = dict(enumerate(row))
    full = cells.get(columns.full, "")
    first = cells.get(columns.first, "")
    last = cells.get(columns.last, "")
    if (first and last) or not full:
        name = f"{first} {last}"
    elif set(words_in(first + last)) <= set(words_in(full)):
        name = full
    else:  # "Name" means the other part, as in Name and Surname
        name = f"{first} {full} {last}"
    # A spreadsheet may have written the id 1001 as 1001.0.
    ids = [cells[column].removesuffix(".0") for column in columns.ids if cells.get(column)]
    ids += [cell for cell in row if "@" in cell and cell not in ids]
    in_place_of_a_name = next((text for text in ids if " " not in text), "")
    return Student(name.strip() or in_place_of_a_name, tuple(ids))


def _student_without_header(row: Cells, path: Path) -> Student:
    ids = [cell for cell in row if re.search(r"[\d@]", cell)]
    names = [cell for cell in row if cell and cell not in ids]
    if len(names) > 2:
        advice = "Head their column Name, or their two columns First name and Last name."
        raise ValueError(f"It is not clear where the names are in {path}. {advice}")
    return Student(" ".join(names or ids[:1]), tuple(ids))


def _is_a_student(student: Student) -> bool:
    """A list may have a stray heading or a footer, and Canvas adds two rows that are nobody."""
    if NOTE.search(student.name) or any(text.endswith(":") for text in student.ids):
        return False
    words = words_in(student.name)
    return bool(words) and not NOT_A_STUDENT.fullmatch(" ".join(words))


def _without_repeats(students: Iterable[Student]) -> list[Student]:
    """Rows with the same name and ids are one student. With no ids, they may be two."""
    kept = []
    seen = set()
    for student in students:
        if not student.ids or student not in seen:
            kept.append(student)
        seen.add(student)
    return kept
