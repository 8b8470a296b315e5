"""No right answer is refused."""

import runpy

import pytest

from cardlab.exercises.checker import mark
from cardlab.exercises.feedback import source_of
from cardlab.exercises.registry import EXERCISES

pytestmark = pytest.mark.usefixtures("no_process")


def test_every_exercise_has_right_and_wrong_attempts(counts_of_attempts):
    assert set(counts_of_attempts) == set(EXERCISES)
    assert all(right >= 1 and wrong >= 2 for right, wrong in counts_of_attempts.values())


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_as_it_is_shown(name, tmp_path):
    shown = source_of(EXERCISES[name].solution)
    (tmp_path / "cell.py").write_text(shown, encoding="utf-8")
    solution = runpy.run_path(tmp_path / "cell.py")[name]
    result = mark(solution)
    assert result.status == "passed", result.message
    assert (solution.__annotations__, "typing" in shown, "noqa" in shown) == ({}, False, False)


def test_a_right_answer_passes(head, right, attempt_from):
    result = mark(attempt_from(head, right))
    assert result.status == "passed", result.message
