"""Every right answer passes, and every wrong one fails and is never blamed for the wrong thing.

The attempts are model-written, and are in attempts/. Under a function's first line, RIGHT lists
bodies that must pass. WRONG has, for each fault, a body and how its diagnosis must begin, or ""
if it must get the counterexample alone. A third text, if any, must be in the message.
"""

import runpy
import textwrap
from pathlib import Path

import numpy as np
import pytest

from cardlab.exercises import checker, limits
from cardlab.exercises.checker import EXERCISES, mark
from cardlab.exercises.feedback import source_of
from cardlab.exercises.notes import Notes

PRELUDE = """
import random, re
from collections import Counter
from fractions import Fraction
from itertools import combinations, groupby, pairwise, permutations, product
from math import ceil, comb, prod
import numpy as np
from scipy import stats
from cardlab import Card, audit, exact_odds, shuffles, solve
from cardlab.fairness import many_orders
from cardlab.twentyfour import as_text, evaluate, parse
def combine(a, b):
    return {a + b, a - b, b - a, a * b, *[x / y for x, y in [(a, b), (b, a)] if y != 0]}
def odd(orders):
    return sum(sum(a > b for a, b in combinations(order, 2)) % 2 for order in orders)
"""
# These checks search or simulate, so only their model solutions are among the quick tests.
COSTLY = {"mended_rejection", "my_shuffle", "mended_shuffle", "can_make", "find_answer", "my_route"}
COSTLY |= {"looks_biased", "guess_deck", "favourites", "draw_below", "deals_of", "at_least_one_six"}
COSTLY |= {"random_hand", "crop", "position_table", "rocket_shares"}

RIGHT = {}
WRONG = {}
for path in sorted(Path(__file__).with_name("attempts").glob("*.py")):
    attempts = runpy.run_path(path)
    RIGHT |= attempts["RIGHT"]
    WRONG |= attempts["WRONG"]


def name_in(head):
    return head.partition("(")[0]


def case(head, label, *values):
    marks = [pytest.mark.slow] if name_in(head) in COSTLY else []
    return pytest.param(head, *values, id=f"{name_in(head)}-{label}", marks=marks)


@pytest.fixture(autouse=True)
def _no_process(monkeypatch):
    monkeypatch.setattr(checker, "within_limits", lambda job, cell: job(Notes()))


@pytest.fixture(scope="module")
def define(tmp_path_factory):
    cell = tmp_path_factory.mktemp("cells") / "cell.py"

    def define(head, body):
        cell.write_text(f"{PRELUDE}def {head}:\n{textwrap.indent(body, '    ')}", encoding="utf-8")
        return runpy.run_path(cell)[name_in(head)]

    return define


def test_every_exercise_has_right_and_wrong_attempts():
    assert set(map(name_in, RIGHT)) == set(map(name_in, WRONG)) == set(EXERCISES)
    assert all(len(faults) >= 2 for faults in WRONG.values())


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_as_it_is_shown(name, tmp_path):
    shown = source_of(EXERCISES[name].solution)
    (tmp_path / "cell.py").write_text(shown, encoding="utf-8")
    solution = runpy.run_path(tmp_path / "cell.py")[name]
    result = mark(solution)
    assert result.status == "passed", result.message
    assert (solution.__annotations__, "typing" in shown, "noqa" in shown) == ({}, False, False)


@pytest.mark.parametrize(
    ("head", "body"),
    [case(head, i, body) for head, bodies in RIGHT.items() for i, body in enumerate(bodies)],
)
def test_a_right_answer_passes(head, body, define):
    result = mark(define(head, body))
    assert result.status == "passed", result.message


@pytest.mark.filterwarnings("ignore:overflow encountered")  # that is the fault in some attempts
@pytest.mark.parametrize(
    ("head", "row"),
    [case(head, fault, row) for head, faults in WRONG.items() for fault, row in faults.items()],
)
def test_a_wrong_answer_fails_for_its_own_cause(head, row, define, monkeypatch):
    body, cause, *seen = row
    if cause and limits.ENDLESS.startswith(cause):
        monkeypatch.setattr(checker, "within_limits", limits.within_limits)
        monkeypatch.setattr(limits, "SECONDS", 0.3)
    result = mark(define(head, body))
    assert result.status == "failed"
    assert all(words in result.message for words in seen), result.message
    if cause:
        assert result.cause.startswith(cause)
    else:
        assert not result.cause or result.cause.startswith("It raises")


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_a_result_of_any_kind_gets_a_sentence(name):
    for value in None, "abc", 1.5, [], [[]], ("a", "b"), {}, np.zeros(2):
        result = mark(lambda *args, value=value: print(end="") or value, name)
        assert result.status == "failed", value
