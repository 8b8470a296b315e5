import unicodedata

import pytest

from cardlab.classroom.marking.owners import Finder, find_owners
from cardlab.classroom.marking.roster import Student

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
    Student("Nora Olsen", ("no2",)),
    Student("Yan Wu", ("2026",)),
    Student("Di Fox", ("di_fox", "202610")),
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
        ("browntom_502_777_01.ipynb", [7]),
        ("Annabel Lee-Smith - P3.ipynb", [8]),
        ("Bo Chen-P3.ipynb", [10]),
        ("homework-bo-chen-final.ipynb", [10]),
        ("homework-bochen26/01.ipynb", [10]),
        ("Week 1_no2_attempt_2026-10-05-14-11-09_01.ipynb", [11]),
        ("Week_1_di_fox_attempt_2026-10-05-14-11-09_Ann Lee.ipynb", [13]),
        ("submissions/leeann_2026_4567_for Bo Chen.ipynb", [0]),
        ("wuyanmei_2026_4567_01.ipynb", [12]),
        ("Bo Chen_2026_assignsubmission_file_01.ipynb", [10]),
        ("123-2026 - Bo Chen - Sep 24, 2026 926 PM/01.ipynb", [10]),
        ("123-2026 - Annabel Lee-Smith - Sep 24, 2026 926 PM - 01 - Copy.ipynb", [8]),
        ("Bo Chen/hw_1_2026_final.ipynb", [10]),
        ("Bo Chen 2026-10-05.ipynb", [10]),
        ("2026/01.ipynb", [12]),
        ("homework_01_2026_Bo Chen.ipynb", [10]),
    ],
)
def test_whose_a_path_is(path, fitting):
    assert FINDER.claim(path) == (fitting, True)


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
        ("homework 2026-10-05.ipynb", []),
        ("Week 1_xy9_attempt_2026-10-05-14-11-09_01.ipynb", []),
        ("Bo Chen Park_7_assignsubmission_file/01.ipynb", [10]),
        ("smithjo_2026_4567_01.ipynb", []),
    ],
)
def test_a_path_that_leaves_a_doubt_is_nobodys(path, fitting):
    assert FINDER.claim(path) == (fitting, False)


@pytest.mark.parametrize(
    "owners",
    [
        {"ann/x/1.ipynb": "ann", "ann/2.ipynb": "ann", "Bo.ipynb.txt": "Bo"},
        {"submissions/ann.ipynb": "ann", "submissions/bo.ipynb": "bo"},
        {"submissions/01_ann.ipynb": "01_ann", "submissions/02_bo.ipynb": "02_bo"},
        {"a/submissions/ann/01.ipynb": "ann", "a/submissions/bo/01.ipynb": "bo"},
        {"Ann Lee/01_cards_as_numbers.ipynb": "Ann Lee", "Ann Lee/P1.ipynb": "Ann Lee"},
        {"all/leeann_1_456_01.ipynb": "leeann", "all/leeann_LATE_1_457_02.ipynb": "leeann"},
        {"browntom_1_456_01.ipynb": "browntom (1)", "browntom_2_457_01.ipynb": "browntom (2)"},
        {"ann/lesson_1_2026_final.ipynb": "ann", "bo/lesson_01_1005_final.ipynb": "bo"},
        {"Week 1_no2_attempt_2026-10-05-14-11-09_01.ipynb": "no2"},
        {
            "Week 1_ann_lee_attempt_2026-10-05-14-11-09_01.ipynb": "ann_lee",
            "Week 1_bo_lee_attempt_2026-10-05-14-11-09_01.ipynb": "bo_lee",
        },
        {
            "Tom Brown_1_assignsubmission_file/01.ipynb": "Tom Brown (1)",
            "Tom Brown_2_assignsubmission_file/01.ipynb": "Tom Brown (2)",
        },
    ],
)
def test_without_a_roster_the_path_gives_the_name(owners):
    students, claims = find_owners(list(owners), ["list.csv"], None)
    assert {path: students[claims[path].students[0]].name for path in owners} == owners
    assert not claims["list.csv"].students
