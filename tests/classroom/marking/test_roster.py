import unicodedata
import zipfile

import pytest
from openpyxl import Workbook

from cardlab.classroom.marking import roster
from cardlab.classroom.marking.roster import read_roster
from cardlab.classroom.marking.students import Finder, Student

CLASS = [Student("Ann Lee", ("1001",)), Student("José García", ("1002",))]
PLAIN = "Name,ID\nAnn Lee,1001\nJosé García,1002\n"
FORMS = {
    "plain": PLAIN,
    "Excel's CSV": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's CSV UTF-8": PLAIN.encode("utf-8-sig"),
    "Excel's Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "semicolons": "sep=;\n" + PLAIN.replace(",", ";"),
    "a title, empty rows and a total": "Students,\nYear 9, autumn\n,\n" + PLAIN + "\nTotal,2",
    "a footer under the names": PLAIN + "Tutor: Ms Green\nPage 1 of 2\n2 students\nTotal pupils 2",
    "a footer under the ids": "ID,Name\n1001,Ann Lee\n1002,José García\nEnd of report\nCount:,2",
    "a header on each page": PLAIN.replace("José", "Name,ID\nJosé"),
    "a line break in a cell": PLAIN.replace("Ann Lee", '"Ann\nLee"'),
    "ids with a point": PLAIN.replace("1001", "1001.0"),
    "a row twice": PLAIN + "Ann Lee,1001",
    "no header": "1001,Ann,Lee\n1002,José,García",
    "Moodle": '"First name","Last name","ID number",Group\nAnn,Lee,1001,B\nJosé,García,1002,B',
    "surname first": "STUDENT_ID, Legal Surname, Forename\n1001, Lee, Ann\n1002, García, José",
    "German": "ID;Name;Vorname\n1001;Lee;Ann\n1002;García;José",
    "a teacher's column": "Teacher name,Student's name,ID\nX Y,Ann Lee,1001\nX Y,José García,1002",
}


def read(tmp_path, content):
    path = tmp_path / "class.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path)


@pytest.mark.parametrize("form", FORMS)
def test_a_class_list_as_it_is_exported(form, tmp_path):
    assert read(tmp_path, FORMS[form]) == CLASS


def test_canvas_and_bare_lists(tmp_path):
    canvas = 'Student,ID,Section\n    Points Possible,,\n"Lee, Ann",7,A\n"Student, Test",8,A'
    assert read(tmp_path, canvas) == [Student("Lee, Ann", ("7",))]
    assert read(tmp_path, "Name\nLee, Ann\nBo") == [Student("Lee, Ann"), Student("Bo")]
    assert read(tmp_path, "Ann Lee\n李明") == [Student("Ann Lee"), Student("李明")]
    assert read(tmp_path, "Name,Mail\nBo,b@x.org") == [Student("Bo", ("b@x.org",))]


def test_a_workbook(tmp_path, monkeypatch):
    book = Workbook()
    for row in (
        ["Class 9B"],
        [],
        [None, "ID", "Name"],
        [1, 1001, "Ann Lee"],
        [2, 1002, "José García"],
    ):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx") == CLASS
    monkeypatch.setattr(roster, "MOST_BYTES", (tmp_path / "class.xlsx").stat().st_size)
    with pytest.raises(ValueError, match="unpacked, it is over the limit"):
        read_roster(tmp_path / "class.xlsx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no student"),
        ("Name,ID\n", "names no student"),
        ("Kid,Form,Tutor\nAnn Lee,B,Mr X", "Head their column Name"),
        (b"\xd0\xcf\x11\xe0\0\0", "neither CSV nor"),
        ("Name\n" + "Ann Lee\n" * 2001, "limit of 2,000 students"),
    ],
    ids=range(5),
)
def test_what_is_no_class_list_is_refused(content, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


def test_another_zip_file_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.ods", "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(ValueError, match=r"could not be read as an \.xlsx"):
        read_roster(tmp_path / "class.ods")


STUDENTS = [
    Student("Lee, Ann", ("123", "ann@school.org")),
    Student("Mary Ann Lee"),
    Student("José García-López", ("s20417", "9B-2026")),
    Student("Søren Müller", ("01", "9B-2026")),
    Student("Seán O'Brien"),
    Student("李明"),
    Student("Tom Brown", ("501",)),
    Student("Tom Brown", ("502",)),
    Student("Annabel Lee-Smith"),
    Student("Juan Luis Ortiz"),
    Student("Bo Chen", ("bochen26",)),
]
FINDER = Finder(STUDENTS)


@pytest.mark.parametrize(
    ("path", "fitting"),
    [
        ("leeann_123_456_01.ipynb", [0]),
        ("leeann_LATE_9_456_01.ipynb", [0]),
        ("Ann Lee_501_assignsubmission_file/01.ipynb", [0]),
        ("week 1/LEE/ann.ipynb", [0]),
        ("AnnLeeHomework.ipynb", [0]),
        ("ann/01.ipynb", [0]),
        ("123/01.ipynb", [0]),
        ("Mary Ann Lee.ipynb", [1]),
        ("garcialopezjose_1_2.ipynb", [2]),
        (unicodedata.normalize("NFD", "JOSÉ GARCÍA LÓPEZ/a.ipynb"), [2]),
        ("Week 1_S20417_attempt_2026.ipynb", [2]),
        ("mueller.soeren.ipynb", [3]),
        ("soren_muller.ipynb", [3]),
        ("obriensean_5.ipynb", [4]),
        ("李明的作业.ipynb", [5]),
        ("browntom_502_77_01.ipynb", [7]),
        ("Annabel Lee-Smith - P3.ipynb", [8]),
        ("Bo Chen-P3.ipynb", [10]),
        ("homework-bo-chen-final.ipynb", [10]),
        ("homework-bochen26/01.ipynb", [10]),
    ],
)
def test_whose_a_path_is(path, fitting):
    assert FINDER.fit(path) == (fitting, True)


@pytest.mark.parametrize(
    ("path", "fitting"),
    [
        ("Tom Brown/01.ipynb", [6, 7]),
        ("Ann Lee and Sean OBrien.ipynb", [0, 4]),
        ("Ann Lee/s20417.ipynb", [0, 2]),
        ("Ann Lee-Smith - P3.ipynb", [0, 8]),
        ("ann_lee_smith.ipynb", [0, 8]),
        ("Bo Chen-Park.ipynb", [10]),
        ("Yi-Bo Chen.ipynb", [10]),
        ("Bo Wen Chen.ipynb", [10]),
        ("Juan Ortiz - P3.ipynb", [9]),
        ("ortizjuan_77_88_01.ipynb", [9]),
        ("Ortiz.ipynb", [9]),
        ("Joann Lee.ipynb", [0, 1, 8]),
        ("Ann Leeds.ipynb", [0, 1]),
        ("Ann Jones_123_assignsubmission_file/01.ipynb", [0, 1]),
        ("9B-2026/x.ipynb", []),
        ("01.ipynb", []),
    ],
)
def test_a_path_that_leaves_a_doubt_is_nobodys(path, fitting):
    assert FINDER.fit(path) == (fitting, False)
