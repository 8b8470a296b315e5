"""The teacher's plans name parts and sections that exist, and that run without the rest."""

import re
import runpy
from pathlib import Path

import pytest

from cardlab.classroom.course import course

LESSONS = {lesson.number: lesson for lesson in course()}
PLANS = (Path(__file__).parents[2] / "docs" / "plans.md").read_text(encoding="utf-8")
PERIODS = re.findall(r"(?m)^\| \d+ \| (.*) \|$", PLANS)
MATERIAL = re.findall(r'(?:\| |; )([\dP]\d)( Part \d| "[^(]*")? \(\d', PLANS)
SECTIONS = list(dict.fromkeys(item for item in MATERIAL if '"' in item[1]))


def code_for(number, material):
    """The cells that a plan has a class run: the opening, and then the sections that it names."""
    sections = re.findall(r'"([^"]+)"', material)
    code = []
    titles = [""]
    running = True
    for cell in LESSONS[number].notebook.cells[1:]:
        if cell.cell_type == "markdown":
            for title in re.findall(r"(?m)^##? (.*)", cell.source):
                running = title in sections
                titles.append(title if running else title.partition(":")[0])
        elif running:
            code.append(cell.source)
    assert set(sections or [material.strip()]) <= set(titles)
    return code


@pytest.mark.parametrize(("number", "material"), dict.fromkeys(MATERIAL))
def test_a_plan_names_what_exists(number, material):
    """A whole lesson or a part runs from the top, just as nbval runs it."""
    assert code_for(number, material)


@pytest.mark.slow
@pytest.mark.parametrize(("number", "material"), SECTIONS)
def test_the_sections_of_a_plan_run_without_the_others(number, material, tmp_path):
    script = tmp_path / "period.py"
    script.write_text("\n".join(code_for(number, material)), encoding="utf-8")
    assert "check" in runpy.run_path(script)


def test_no_period_of_the_plans_is_overlooked():
    materials = "; ".join(period.split(" | ")[0] for period in PERIODS)
    assert len(MATERIAL) == len(re.findall(r"(?:^|; )[\dP]\d ", materials)) > 20


def test_every_period_has_a_question_to_discuss():
    assert all(period.endswith("?") for period in PERIODS)


def test_the_long_plan_reaches_each_primer_before_it_is_needed():
    taken = set()
    for number in re.findall(r"([\dP]\d)(?: Part \d)? \(\d", PLANS.split("\n## ")[1]):
        opening = LESSONS[number].notebook.cells[0].source
        assert set(re.findall(r"\[(P\d)\]", opening)) <= taken
        taken.add(number)
    assert taken == set(LESSONS) - {"08"}
