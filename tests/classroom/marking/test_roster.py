import zipfile

import pytest
from openpyxl import Workbook

from cardlab.classroom.marking.roster import Student, read_roster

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
    assert read(tmp_path, FORMS[form]).students == CLASS


def test_canvas_keeps_its_own_columns_and_loses_its_own_rows(tmp_path):
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Number theory (4711),Current Score"
    rows = [",,,,,Manual Posting", "    Points Possible,,,,,10", '"Lee, Ann",7,007,al,A,8,80']
    roster = read(tmp_path, "\n".join([header, *rows, '"Student, Test",8,,x,A']))
    assert roster.students == [Student("Lee, Ann", ("7", "007", "al"))]
    assert roster.headings == header.split(",")[:5]
    assert roster.students[0].cells == ("Lee, Ann", "7", "007", "al", "A")
    assert [row.number for row in roster.left_out] == [2, 3, 5]


def test_google_classrooms_rows_are_left_out_but_not_a_student_called_date(tmp_path):
    rows = ["Date,,,5 Oct", "Points,,,100", "Class average,,,80", "Date,Aya,a@x.org,7", "Ray,Bo"]
    roster = read(tmp_path, "\n".join(["Last Name,First Name,Email Address,Week 1", *rows]))
    assert roster.students == [Student("Aya Date", ("a@x.org",)), Student("Bo Ray")]
    assert [row.number for row in roster.left_out] == [2, 3, 4]


@pytest.mark.parametrize(
    ("content", "students"),
    [
        ("Name\nLee, Ann\nBo", [Student("Lee, Ann"), Student("Bo")]),
        ("Ann Lee\n李明", [Student("Ann Lee"), Student("李明")]),
        ("Lee, Ann\nRay, Bo", [Student("Lee Ann"), Student("Ray Bo")]),
        ("Name,Mail\nBo,b@x.org", [Student("Bo", ("b@x.org",))]),
        ("Email,Name,ID\nb@x.org,Bo,7", [Student("Bo", ("7", "b@x.org"))]),
        ("Username\nno2\nbo", [Student("no2", ("no2",)), Student("bo", ("bo",))]),
        ("Ann No\nBo Ray", [Student("Ann No"), Student("Bo Ray")]),
    ],
)
def test_short_lists(content, students, tmp_path):
    assert read(tmp_path, content).students == students


def test_a_workbook(tmp_path):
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
    assert read_roster(tmp_path / "class.xlsx").students == CLASS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no student"),
        ("Name,ID\n", "names no student"),
        ("Kid,Form,Tutor\nAnn Lee,B,Mr X", "Head the column of names Name"),
        ("Vollständiger Name,E-Mail-Adresse\nAnn Lee,a@x.org", '"Vollständiger Name".*Head the'),
        ("ID,Vollständiger Name,Status\nTeilnehmer 7,Ann Lee,neu", "Head the column"),
        ("Vollständiger Name\nAnn Lee", "Head the column"),
        ("Élève,Courriel\nAnn Lee,a@x.org", "Head the column"),
        ("Nombre,Apellido(s)\nAnn,Lee", "Head the column"),
        (b"\xd0\xcf\x11\xe0\0\0\x3e\x03", "neither text nor"),
        ("Name\n" + "Ann Lee\n" * 2001, "limit of 2,000 students"),
    ],
    ids=range(10),
)
def test_what_is_no_class_list_is_refused(content, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


def test_another_zip_file_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.ods", "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(ValueError, match=r"class\.ods: .* \.xlsx"):
        read_roster(tmp_path / "class.ods")
