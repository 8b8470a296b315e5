"""Every wrong answer fails, and is never blamed for the wrong thing."""

import numpy as np
import pytest

from cardlab.exercises import checker, slips, worker
from cardlab.exercises.checker import mark
from cardlab.exercises.registry import EXERCISES

pytestmark = pytest.mark.usefixtures("no_process")


@pytest.mark.filterwarnings("ignore:overflow encountered")  # that is the fault in some attempts
def test_a_wrong_answer_fails_for_its_own_cause(head, wrong, attempt_from, monkeypatch):
    body, cause, *seen = wrong
    if cause and worker.ENDLESS.startswith(cause):
        monkeypatch.setattr(checker, "within_limits", worker.within_limits)
        monkeypatch.setattr(worker, "SECONDS", 0.3)
    result = mark(attempt_from(head, body))
    assert result.status == "failed"
    assert all(words in result.message for words in seen), result.message
    if cause:
        assert result.cause.startswith(cause)
    elif result.cause == slips.ROUNDING:
        assert "round(" in body
    else:
        assert not result.cause or result.cause.startswith("It raises")


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_a_result_of_any_kind_gets_a_sentence(name):
    for value in None, "abc", 1.5, [[]], {}, np.zeros(2):
        result = mark(lambda *args, value=value: print(end="") or value, name)
        assert result.status == "failed", value
