from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.classroom.course import ORDER, as_lesson, course, has_tag
from cardlab.classroom.editions import closest_edition, editions, recognise
from cardlab.classroom.handouts import handout

WITH_EXERCISES = [lesson for lesson in course() if lesson.exercises]


def test_each_primer_stands_before_the_lesson_that_needs_it():
    numbers = [lesson.number for lesson in course()]
    assert numbers == [number for number in ORDER if number in numbers]
    assert " ".join(ORDER) == "00 01 P1 P2 02 03 P3 04 05 06 07 08 09 10"


def test_a_lesson_that_is_read_twice_is_one_lesson():
    """The threads of a marking may each read the course, before any has filled the cache."""
    assert set(course.__wrapped__()) == set(course())


def test_a_lesson_knows_its_homework():
    cells = [nbformat.v4.new_markdown_cell("# P1 · Odds\n\nText"), new_code_cell("check(shown)")]
    cells.append(new_code_cell("check(a)", metadata={"tags": ["exercise"]}))
    cells.append(new_code_cell("check(b)", metadata={"tags": ["exercise", "homework"]}))
    lesson = as_lesson("P1_odds.ipynb", new_notebook(cells=cells))
    assert (lesson.title, lesson.exercises, lesson.homework) == ("P1 · Odds", ("a", "b"), ("b",))


def test_a_copy_of_any_release_has_the_exercises_of_that_release():
    assert len(editions()) >= len(course()) + 21
    for edition in editions():
        found = closest_edition(edition.lines)
        assert (found.lesson.name, found.exercises) == (edition.lesson.name, edition.exercises)
    first_capstone = [edition for edition in editions() if edition.lesson.number == "09"][-1]
    assert first_capstone.exercises == ("favourites", "rocket_shares", "draw_below")


@pytest.mark.parametrize("lesson", WITH_EXERCISES, ids=lambda lesson: lesson.number)
def test_a_lesson_without_its_exercises_still_has_them_to_do(lesson):
    notebook = deepcopy(lesson.notebook)
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "exercise")]
    assert recognise(notebook).exercises == lesson.exercises


@pytest.mark.parametrize("lesson", WITH_EXERCISES, ids=lambda lesson: lesson.number)
def test_a_lesson_is_known_by_its_exercises_alone_and_in_a_handout(lesson):
    cells = [cell for cell in lesson.notebook.cells if has_tag(cell, "exercise")]
    given = handout(lesson.number.lower(), "somewhere", solutions=False)[lesson.name]
    for notebook in nbformat.from_dict({"cells": cells}), nbformat.reader.reads(given):
        edition = recognise(notebook)
        assert (edition.lesson.name, edition.exercises) == (lesson.name, lesson.exercises)


def test_another_notebook_is_no_lesson():
    assert recognise(new_notebook(cells=[new_code_cell("import numpy as np")])) is None
