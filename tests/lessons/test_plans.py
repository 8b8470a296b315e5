"""The teacher's plans name parts that exist, in an order that works."""

import re
from pathlib import Path

from cardlab.classroom.course import course

PLANS = (Path(__file__).parents[2] / "docs" / "plans.md").read_text(encoding="utf-8")
PERIODS = re.findall(r"(?m)^\| ([\dP]\d(?::\d)?) \| (\d+) \| .* \| (.*) \|$", PLANS)


def parts_of(lesson):
    text = "\n".join(cell.source for cell in lesson.notebook.cells)
    parts = re.findall(r"(?m)^# Part (\d)", text)
    return [f"{lesson.number}:{part}" for part in parts] or [lesson.number]


PARTS = [part for lesson in course() for part in parts_of(lesson)]


def test_the_long_plan_has_every_part_in_its_turn():
    assert [material for material, _, _ in PERIODS] == PARTS


def test_every_period_fits_a_sitting_and_has_a_question_to_discuss():
    assert all(int(minutes) <= 45 and question.endswith("?") for _, minutes, question in PERIODS)


def test_every_part_that_is_named_exists():
    assert set(re.findall(r"\b[\dP]\d:\d\b", PLANS)) <= set(PARTS)


def test_a_primer_comes_before_the_lessons_that_need_it():
    taken = set()
    for lesson in course():
        assert set(re.findall(r"\[(P\d)\]", lesson.notebook.cells[0].source)) <= taken
        taken.add(lesson.number)
