"""Exercises for lesson 03, is it fair?"""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from cardlab.exercises.checker import Attempt, Function, Mistakes, exercise, question
from cardlab.exercises.lesson02 import must_be_fair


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
    def adding(term: Function) -> Function:
        return lambda counts: sum(term(count, sum(counts) / len(counts)) for count in counts)

    mistakes = {
        "Divide each squared gap by the expected count.": adding(lambda c, e: (c - e) ** 2),
        "Square the gaps, or they cancel out.": adding(lambda c, e: (c - e) / e),
        "Square the gaps; do not just drop their signs.": adding(lambda c, e: abs(c - e) / e),
        "Divide by the expected count, not the one seen.": adding(lambda c, e: (c - e) ** 2 / c),
        "Work the expected count out from the counts.": adding(lambda c, e: (c - 300) ** 2 / 300),
        "The expected count need not be whole.": adding(lambda c, e: (c - int(e)) ** 2 / int(e)),
    }
    attempt.agrees([[13, 7], [2, 5, 3], [90, 110, 105, 95, 120, 80], [4, 4, 4], [0, 6]], mistakes)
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
    mistakes: Mistakes = {
        "A score that ties counts too.": lambda score, fair: np.mean(np.array(fair) > score),
        "Count the larger scores.": lambda score, fair: np.mean(np.array(fair) <= score),
        "That is the count. Turn it into a share.": lambda s, fair: p_value(s, fair) * len(fair),
        "A share runs from 0 to 1, not to 100.": lambda score, fair: p_value(score, fair) * 100,
    }
    inputs = (7, [1, 9, 3, 5]), (5, [1, 9, 3, 5, 2]), (20, [1, 2]), (0, [4, 1, 2]), (2, [2, 1, 2])
    attempt.agrees(inputs, mistakes)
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
    mistakes: Mistakes = {
        "Rows and columns are the wrong way round.": lambda o: np.transpose(position_table(o)),
        "[[0] * n] * n is the same row n times.": lambda o: np.full([len(o[0])] * 2, len(o)),
        "Only the first order is counted.": lambda orders: position_table(orders[:1]),
        "Add 1 each time; do not set the count to 1.": lambda o: np.sign(position_table(o)),
    }
    many = np.random.default_rng(0).permuted([list(range(5))] * 20, axis=1).tolist()
    attempt.agrees([[[1, 2, 0]], [[1, 2, 0], [1, 0, 2]], many], mistakes)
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


def chi_square_against(counts: list[int], probabilities: list[float]) -> float:
    """The chi-square statistic of the counts, when outcome i has probabilities[i]."""
    total = sum(counts)
    statistic = 0.0
    for i in range(len(counts)):
        expected = total * probabilities[i]
        statistic += (counts[i] - expected) ** 2 / expected
    return statistic


@exercise(
    chi_square_against,
    "Each outcome now has its own expected count: the total of the counts times its probability.",
    "For each outcome, square the deviation and divide by its own expected count. Add these up.",
)
def _(attempt: Attempt) -> str:
    def adding(term: Function) -> Function:
        return lambda counts, ps: sum(map(term, counts, np.multiply(ps, sum(counts)).tolist()))

    mistakes: Mistakes = {
        "The outcomes are not equally likely. Use the probabilities.": (
            lambda counts, probabilities: my_chi_square(counts)
        ),
        "An expected count is the probability times the total of the counts.": (
            lambda counts, ps: np.sum(np.subtract(counts, ps) ** 2 / ps)
        ),
        "Use counts, not proportions.": lambda c, ps: chi_square_against(c, ps) / sum(c),
        "Divide each squared deviation by its expected count.": adding(lambda c, e: (c - e) ** 2),
        "Divide by the expected count, not the observed one.": adding(
            lambda c, e: (c - e) ** 2 / c
        ),
    }
    inputs = [([30, 10], [0.5, 0.5]), ([30, 10], [0.75, 0.25]), ([5, 9, 6], [0.2, 0.3, 0.5])]
    inputs += [([a, b], [p, 1 - p]) for a in range(4) for b in range(1, 4) for p in (0.5, 0.1)]
    rng = np.random.default_rng(0)
    for outcomes in range(2, 30):
        weights = rng.integers(1, 10, outcomes)
        counts = rng.integers(1, 40 * outcomes, outcomes)
        inputs.append((counts.tolist(), (weights / weights.sum()).tolist()))
    attempt.agrees(inputs, mistakes)
    return "Now you can test counts against any distribution."


def position_p_value(table: Any) -> float:
    """The p-value of an n by n table of counts, with a row for each card."""
    n = len(table)
    expected = table.mean()
    chi_square = ((table - expected) ** 2 / expected).sum()
    corrected = chi_square * (n - 1) / n
    degrees_of_freedom = (n - 1) ** 2
    return float(stats.chi2(degrees_of_freedom).sf(corrected))


@exercise(
    position_p_value,
    "n is len(table). Find the chi-square statistic of all n * n counts, and then correct it.",
    "Multiply it by (n - 1) / n. Then stats.chi2(df).sf gives the p-value, with df = (n - 1) ** 2.",
)
def _(attempt: Attempt) -> str:
    def using(factor: Function, freedom: Function) -> Function:
        def p(table: Any) -> Any:
            n = len(table)
            return stats.chi2.sf(my_chi_square(table.ravel().tolist()) * factor(n), freedom(n))

        return p

    mistakes: Mistakes = {
        "Multiply the statistic by (n - 1) / n first.": using(lambda n: 1, lambda n: (n - 1) ** 2),
        "The correction is (n - 1) / n, not n / (n - 1).": using(
            lambda n: n / (n - 1), lambda n: (n - 1) ** 2
        ),
        "There are (n - 1) ** 2 degrees of freedom, not n ** 2 - 1.": using(
            lambda n: (n - 1) / n, lambda n: n**2 - 1
        ),
        "There are (n - 1) ** 2 degrees of freedom, not n - 1.": using(
            lambda n: (n - 1) / n, lambda n: n - 1
        ),
        "That is the probability of a smaller statistic. Use sf, not cdf.": (
            lambda table: 1 - position_p_value(table)
        ),
    }
    tables = [[[12, 8], [8, 12]], [[14, 9, 7], [6, 12, 12], [10, 9, 11]], [[5, 5], [5, 5]]]
    rng = np.random.default_rng(0)
    for n in *range(2, 14), 52, 54:
        orders = [rng.permutation(n).tolist() for _ in range(10 * n + 1)]
        tables.append(position_table(orders))
    attempt.agrees(map(np.array, tables), mistakes)
    return "That is the p-value of the position test, for a deck of any size."


def meaning_of_p() -> str:
    return "b"


question(
    meaning_of_p,
    "How did we get the scores in the histogram? What did we have to suppose?",
    a="A p-value supposes that the shuffle is fair, so it cannot say how likely that is.",
    b="It is the share of fair experiments that score at least as high: the shaded tail.",
    c="It says nothing of the size of a bias. With enough runs, a tiny one gets a tiny p-value.",
    d="How often a repeat would find bias depends on the true bias, which we do not know.",
)


def meaning_of_a_pass() -> str:
    return "d"


question(
    meaning_of_a_pass,
    "What did the bar chart show for the naive swap and 100 runs?",
    a="The naive swap usually passes 100 runs too, and we have proved it biased.",
    b="A Type I error accuses a fair shuffle. Here nobody was accused.",
    c="Alpha is how often a fair shuffle is accused. It does not limit how often a bias is missed.",
    d="With so little power, a pass may well be a Type II error. Ask what could have been missed.",
)
