"""Read a class list, as a learning platform, a school's system or a spreadsheet exports it."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardlab.records.formats import read_table
from cardlab.records.table import Row

MOST_STUDENTS = 2000
MOST_TITLE_ROWS = 20
WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7a3]|\d+|[^\W\d_\u3040-\u9fff\uac00-\ud7a3]+")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})

# Headings, in lower case and without spaces, accents or the words of FILLERS.
NAMES = {
    "full": ("name", "names", "fullname", "displayname", "lastnamefirstname", "姓名", ""),
    "first": ("firstname", "first", "givenname", "forename", "vorname", "prenom", "nombre"),
    "last": ("lastname", "last", "surname", "familyname", "nachname", "nom", "apellidos"),
}
FILLERS = {"student", "students", "pupil", "pupils", "learner", "legal", "s"}
ID_WORDS = {"id", "studentid", "userid", "number", "no", "username", "user", "login", "学", "号"}
HEADING_WORDS = {"name", "nombre", "nome", "naam", "email", "mail", "id"}  # nobody is called so
NOBODY = re.compile(
    r"date|points( possible)?|student test|test student|total( .*)?|\d+ (students|pupils)"
)
NOTE = re.compile(r":| \d+\D+\d")  # such as "Tutor: Ms Green" or "Page 1 of 2"
ID = re.compile(r"[\d@]")
RENAME = "Head the column of names Name, or their two columns First name and Last name."


@dataclass(frozen=True)
class Student:
    """`ids` has their numbers, user names and addresses, and `cells` their identifying cells."""

    name: str
    ids: tuple[str, ...] = ()
    cells: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Roster:
    """`headings` are those of the students' cells. `left_out` has the rows that are nobody."""

    students: list[Student]
    headings: list[str]
    left_out: list[Row]


def words_in(text: str) -> list[str]:
    """The words and numbers, in lower case and without accents. A Chinese character is a word.

    >>> words_in("García-López,JoséMaría_01")
    ['garcia', 'lopez', 'jose', 'maria', '01']
    """
    letters = [c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)]
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", "".join(letters))
    return WORD.findall(unicodedata.normalize("NFC", spaced).casefold().translate(PLAIN_LETTERS))


def read_roster(path: Path) -> Roster:
    """The students of a CSV file or a workbook, in its order."""
    try:
        rows = [row for row in read_table(path) if any(cell.strip() for cell in row.cells)]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    header, rows = _split_at_header(rows) or _with_a_header(rows, path)
    names = _name_columns(header)
    addresses = {i for row in rows for i, cell in enumerate(row.cells) if "@" in cell}
    ids = _id_columns(header)
    ids += sorted(addresses.intersection(range(len(header))) - {*ids, *names.values()})
    has_other_columns = len(list(filter(None, header))) > len(names) + len(ids)
    if has_other_columns and "full" not in names and len(names) < 2:
        raise ValueError(_unknown_headings(header, path))
    sections = [i for i, heading in enumerate(header) if heading == "Section"]  # Canvas needs it
    identifying = sorted({*names.values(), *ids, *sections})

    students: list[Student] = []
    left_out = []
    for row in rows:
        cells = [*row.cells, *[""] * len(header)]
        if len(header) == 1:  # the comma in Lee, Ann does not separate columns
            cells = [", ".join(filter(None, map(str.strip, row.cells)))]
        student = _student(cells, names, ids)
        # Below Last name and First name, Google Classroom has rows such as "Class average".
        is_label = bool(ids) and not student.ids and sum(bool(cells[i]) for i in identifying) == 1
        if _is_nobody(student) or (is_label and {"first", "last"} <= set(names)):
            left_out.append(row)
        else:
            students.append(replace(student, cells=tuple(cells[i] for i in identifying)))
    students = _without_repeats(students)
    if not students:
        raise ValueError(f"{path} names no student. It needs a column headed Name.")
    if len(students) > MOST_STUDENTS:
        raise ValueError(f"{path} has more than the limit of {MOST_STUDENTS:,} students.")
    return Roster(students, [header[i] for i in identifying], left_out)


def _split_at_header(rows: list[Row]) -> tuple[list[str], list[Row]] | None:
    """The early row with the most headings that are known, and the other rows below it."""
    known = {}
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        names = _name_columns(row.cells)
        ids = _id_columns(row.cells)
        if names or set(words_in(" ".join(row.cells))) <= {*ID_WORDS, *FILLERS, "email", "address"}:
            known[index] = (len(names) + len(ids), bool(names), sum(map(bool, row.cells)))
    if not known:
        return None
    index = max(known, key=known.__getitem__)
    header = rows[index].cells
    return header, [row for row in rows[index + 1 :] if row.cells != header]


def _with_a_header(rows: list[Row], path: Path) -> tuple[list[str], list[Row]]:
    """Headings for a bare list. Its first row must look like the others, or it is a header."""
    if not rows:
        return ["Name"], rows
    first, *others = (row.cells for row in rows)
    shapes = [[bool(ID.search(cell)) for cell in cells if cell] for cells in (first, *others)]
    is_unlike = bool(others) and shapes[0] not in shapes[1:]
    if is_unlike or HEADING_WORDS.intersection(words_in(" ".join(first))):
        raise ValueError(_unknown_headings(first, path))
    names = [i for i, cell in enumerate(first) if cell and not ID.search(cell)]
    if len(names) > 2:
        raise ValueError(_unknown_headings(first, path))
    header = ["ID" if ID.search(cell) else "" for cell in first]
    for column, heading in zip(names, ["Name", "Last name"], strict=False):
        header[column] = heading
    return header, rows


def _unknown_headings(header: list[str], path: Path) -> str:
    headings = ", ".join(f'"{heading:.30}"' for heading in header[:8] if heading)
    return f"It is not clear where the names are in {path}, which begins {headings}. {RENAME}"


def _name_columns(header: list[str]) -> dict[str, int]:
    """Which column has the full name, the first and the last, of those that there are."""
    headings: dict[str, int] = {}
    for column, cell in enumerate(header):
        if words := words_in(cell):
            headings.setdefault("".join(word for word in words if word not in FILLERS), column)
    found = {part: [headings[x] for x in known if x in headings] for part, known in NAMES.items()}
    return {part: columns[0] for part, columns in found.items() if columns}


def _id_columns(header: list[str]) -> list[int]:
    """A heading with a digit or a colon is an assignment's, as in "Number theory (4711)"."""
    plain = {i: heading for i, heading in enumerate(header) if not re.search(r"[\d:]", heading)}
    return [i for i, heading in plain.items() if {*ID_WORDS, "email"} & set(words_in(heading))]


def _student(cells: list[str], names: dict[str, int], id_columns: list[int]) -> Student:
    full, first, last = (cells[names[part]] if part in names else "" for part in NAMES)
    if (first and last) or not full:
        name = f"{first} {last}"
    elif set(words_in(f"{first} {last}")) <= set(words_in(full)) and full != last:
        name = full
    else:  # "Name" means the other part, as in Name and Surname
        name = f"{first} {full} {last}"
    # A spreadsheet may have written the id 1001 as 1001.0.
    ids = [cells[i].strip().removesuffix(".0") for i in id_columns if cells[i].strip()]
    ids.sort(key=lambda text: "@" in text)  # the gradebook shows the first
    in_place_of_a_name = next((text for text in ids if " " not in text), "")
    return Student(" ".join(name.split()) or in_place_of_a_name, tuple(ids))


def _is_nobody(student: Student) -> bool:
    """A list may have a footer, and the platforms add rows of their own."""
    words = words_in(student.name)
    is_note = NOTE.search(student.name) or any(text.endswith(":") for text in student.ids)
    return bool(is_note or not words or NOBODY.fullmatch(" ".join(words)))


def _without_repeats(students: list[Student]) -> list[Student]:
    """Rows with the same name and ids are one student. With no ids, they may be two."""
    unique = {
        (student, 0 if student.ids else place): student for place, student in enumerate(students)
    }
    return list(unique.values())
