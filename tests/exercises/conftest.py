"""Turns the attempts in attempts/ into tests. They are model-written.

Under a function's first line, RIGHT lists bodies that must pass. WRONG has, for each fault, a body
and how its diagnosis must begin, or "" if it must get the counterexample alone. A third text, if
there is one, must be in the message.
"""

import runpy
import textwrap
from pathlib import Path

import pytest

from cardlab.exercises import checker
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
COSTLY |= {"random_hand", "crop", "position_table", "rocket_shares", "repaired_dealer"}
COSTLY |= {"there_and_back"}

RIGHT = {}
WRONG = {}
for path in sorted(Path(__file__).with_name("attempts").glob("*.py")):
    attempts = runpy.run_path(path)
    RIGHT |= attempts["RIGHT"]
    WRONG |= attempts["WRONG"]


def name_in(head):
    return head.partition("(")[0]


def pytest_generate_tests(metafunc):
    def case(head, label, attempt):
        marks = [pytest.mark.slow] if name_in(head) in COSTLY else []
        return pytest.param(head, attempt, id=f"{name_in(head)}-{label}", marks=marks)

    if {"head", "right"} <= set(metafunc.fixturenames):
        cases = [case(head, *row) for head in RIGHT for row in enumerate(RIGHT[head])]
        metafunc.parametrize(("head", "right"), cases)
    if {"head", "wrong"} <= set(metafunc.fixturenames):
        cases = [case(head, *row) for head in WRONG for row in WRONG[head].items()]
        metafunc.parametrize(("head", "wrong"), cases)


@pytest.fixture
def counts_of_attempts():
    return {name_in(head): (len(RIGHT[head]), len(WRONG[head])) for head in RIGHT | WRONG}


@pytest.fixture
def no_process(monkeypatch):
    monkeypatch.setattr(checker, "within_limits", lambda job: job(Notes()))


@pytest.fixture(scope="module")
def attempt_from(tmp_path_factory):
    cell = tmp_path_factory.mktemp("cells") / "cell.py"

    def define(head, body):
        cell.write_text(f"{PRELUDE}def {head}:\n{textwrap.indent(body, '    ')}", encoding="utf-8")
        return runpy.run_path(cell)[name_in(head)]

    return define
