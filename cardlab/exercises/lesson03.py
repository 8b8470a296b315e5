"""Exercises for lesson 03, is it fair?"""

from math import isclose
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from cardlab.exercises.checker import Attempt, exercise
from cardlab.exercises.fair_shuffle import must_be_fair


def cause_of(got: float, causes: dict[str, float]) -> str:
    """The first known slip that would give this number."""
    return next((cause for cause, value in causes.items() if isclose(got, value)), "")


def my_chi_square(counts: list[int]) -> float:
    """The chi-square statistic of counts that should all be alike."""
    expected = sum(counts) / len(counts)
    return sum((count - expected) ** 2 / expected for count in counts)


@exercise(
    my_chi_square,
    "If all outcomes are equally likely, each expects the total divided by how many there are.",
    "For each count, square its gap from the expected count and divide by the expected. Add up.",
)
def _(attempt: Attempt) -> str:
    for counts in [13, 7], [2, 5, 3], [90, 110, 105, 95, 120, 80], [4, 4, 4], [0, 6]:
        got, right = attempt(counts.copy(), returns=Real, wanted="a number"), my_chi_square(counts)
        if not isclose(got, right, abs_tol=1e-9):
            mean, floor = sum(counts) / len(counts), sum(counts) // len(counts)
            gaps = np.array(counts) - mean
            causes = {
                "Divide each squared gap by the expected count.": (gaps**2).sum(),
                "Square the gaps, or they cancel out.": 0,
                "Square the gaps; do not just drop their signs.": abs(gaps).sum() / mean,
                "Divide by the expected count, not the one seen.": (
                    gaps**2 / np.maximum(counts, 1)
                ).sum(),
                "The expected count need not be whole: use /.": (
                    (counts - np.array(floor)) ** 2
                ).sum()
                / floor,
                "Add up all the terms: do not average them, or return after the first.": right
                / len(counts),
            }
            raise attempt.differs(got, round(right, 6), cause_of(got, causes))
    return "That is Pearson's chi-square statistic."


def p_value(score: float, fair_scores: list[float]) -> float:
    """The share of the fair scores that are at least as large as this score."""
    return sum(fair >= score for fair in fair_scores) / len(fair_scores)


@exercise(
    p_value,
    "Count the fair scores that look at least as suspicious as this one.",
    "A tie counts. Divide the count by len(fair_scores).",
)
def _(attempt: Attempt) -> str:
    for score, scores in (7, [1, 9, 3, 5]), (5, [1, 9, 3, 5, 2]), (20, [1, 2]), (0, [4, 1, 2]):
        got, right = (
            attempt(score, scores.copy(), returns=Real, wanted="a number"),
            p_value(score, [*scores]),
        )
        if not isclose(got, right):
            causes = {
                "A score that ties is at least as large, so it counts.": right
                - scores.count(score) / len(scores),
                "Large scores are the suspicious ones: count upwards.": 1 - right,
                "That is the count. Turn it into a share.": right * len(scores),
            }
            raise attempt.differs(got, right, cause_of(got, causes))
    return "A p-value is no more than that."


def position_table(orders: list[list[int]]) -> list[list[int]]:
    """table[card][position]: how many of the orders have that card at that position."""
    n = len(orders[0])
    table = [[0] * n for _ in range(n)]
    for order in orders:
        for position, card in enumerate(order):
            table[card][position] += 1
    return table


@exercise(
    position_table,
    "Start with n rows of n zeros, where n is the length of one order.",
    "enumerate(order) gives each position with its card. Add 1 to table[card][position].",
)
def _(attempt: Attempt) -> str:
    many = np.random.default_rng(0).permuted([list(range(5))] * 20, axis=1).tolist()
    for orders in [[1, 2, 0]], [[1, 2, 0], [1, 0, 2]], many:
        result = attempt(orders, returns=(list, tuple, np.ndarray), wanted="a list of rows")
        got: Any = [list(row) for row in result]
        if got != (right := position_table(orders)):
            cause = ""
            if got == np.transpose(right).tolist():
                cause = "Rows and columns are the wrong way round: it is table[card][position]."
            elif len(result) > 1 and result[0] is result[1]:
                cause = "[[0] * n] * n is the same row n times over. Make each row afresh."
            elif len(got) != len(right):
                cause = "There is a row for each card, however many orders there are."
            raise attempt.differs(np.asarray(got).tolist(), right, cause)
    return "Every row and every column adds up to the number of orders, which will matter soon."


def mended_shuffle(cards: list[int], rng: Generator) -> None:
    """From the last position down, swap with a position at or before it."""
    for i in range(len(cards) - 1, 0, -1):
        j = rng.integers(i + 1)
        cards[i], cards[j] = cards[j], cards[i]


exercise(
    mended_shuffle,
    "Which squares of the heat map are empty, and what would it take for a card to land there?",
    "The last card needs one more choice than it has. It must be able to stay.",
)(must_be_fair)
