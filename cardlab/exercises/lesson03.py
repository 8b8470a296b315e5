"""Exercises for lesson 03, is it fair?"""

from itertools import permutations, product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.random import Generator
from scipy import stats

from cardlab.exercises.attempt import Attempt, Function, Mistakes, Wrong, first_true
from cardlab.exercises.bar_charts import Chart, charts_drawn_by
from cardlab.exercises.fair_shuffle import must_be_fair
from cardlab.exercises.registry import exercise, question


def my_chi_square(counts: list[int]) -> float:
    """The chi-square statistic of counts whose outcomes should be equally likely."""
    expected = sum(counts) / len(counts)
    statistic = 0.0
    for count in counts:
        statistic += (count - expected) ** 2 / expected
    return statistic


@exercise(
    my_chi_square,
    "The expected count is the total of the counts, divided by the number of outcomes.",
    "For each count, square its deviation, and divide by the expected count. Add these up.",
)
def _(attempt: Attempt) -> str:
    def adding(term: Function) -> Function:
        return lambda counts: sum(term(count, sum(counts) / len(counts)) for count in counts)

    mistakes = {
        "Divide each squared deviation by the expected count.": adding(lambda c, e: (c - e) ** 2),
        "Square the deviations, or they cancel out.": adding(lambda c, e: (c - e) / e),
        "Square the deviations. Do not only remove their signs.": adding(
            lambda c, e: abs(c - e) / e
        ),
        "Divide by the expected count, not the observed one.": adding(
            lambda c, e: (c - e) ** 2 / c
        ),
        "Calculate the expected count from the counts.": adding(lambda c, e: (c - 300) ** 2 / 300),
        "The expected count need not be a whole number.": adding(
            lambda c, e: (c - int(e)) ** 2 / int(e)
        ),
    }
    inputs = [[13, 7], [2, 5, 3], [90, 110, 105, 95, 120, 80], [4, 4, 4], [0, 6]]
    inputs += [list(c) for size in (2, 3) for c in product(range(4), repeat=size) if any(c)]
    rng = np.random.default_rng(0)
    inputs += [rng.integers(10 * size**2, size=size).tolist() for size in (*range(4, 25), 54, 120)]
    attempt.agrees(inputs, mistakes)
    return "That is the chi-square statistic."


def p_value(score: float, fair_scores: list[float]) -> float:
    """The fraction of the fair scores that are at least as large as this score."""
    count = 0
    for fair_score in fair_scores:
        if fair_score >= score:
            count += 1
    return count / len(fair_scores)


@exercise(
    p_value,
    "Count the fair scores that are at least as large as this score.",
    "A score that is equal counts too. Divide the count by len(fair_scores).",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "A score that is equal counts too.": lambda score, fair: np.mean(np.array(fair) > score),
        "Count the larger scores, not the smaller ones.": lambda score, fair: np.mean(
            np.array(fair) <= score
        ),
        "That is the count. Divide it by the number of fair scores.": lambda s, fair: (
            p_value(s, fair) * len(fair)
        ),
        "A fraction runs from 0 to 1, not to 100.": lambda score, fair: p_value(score, fair) * 100,
    }
    inputs: list[tuple[float, list[Any]]] = [(7, [1, 9, 3, 5]), (5, [1, 9, 3, 5, 2]), (20, [1, 2])]
    inputs += [(0, [4, 1, 2]), (2, [2, 1, 2])]
    for size in 1, 2, 3:
        inputs += [(score, fair) for score, *fair in product(range(3), repeat=size + 1)]
    rng = np.random.default_rng(0)
    for size in 7, 30, 301, 2000:
        scores = rng.chisquare(5, size).round(2).tolist()
        inputs += [(scores[0] + step, scores) for step in (0, 0.001, -0.001, 0.4)]
    attempt.agrees(inputs, mistakes)
    return "That fraction is the p-value."


def draw_deviations(counts: list[int]) -> None:
    """Draw a bar for each count, whose height is its deviation from the expected count."""
    expected = sum(counts) / len(counts)
    deviations = [count - expected for count in counts]
    plt.bar(range(len(counts)), deviations)
    plt.xlabel("outcome")
    plt.ylabel("observed − expected")
    plt.show()


@exercise(
    draw_deviations,
    "Make a list of the deviations first. The expected count is sum(counts) / len(counts).",
    "plt.bar needs a place for each bar, such as range(len(counts)), and then the heights.",
    "Call plt.xlabel and plt.ylabel before plt.show.",
)
def _(attempt: Attempt) -> str:
    chart = _must_draw_deviations(attempt, [14, 7, 9])
    praise = f'{attempt.last} drew {chart}. The axes say "{chart.xlabel}" and "{chart.ylabel}".'
    for counts in [2, 9], [13, 10, 7], [21, 34, 31, 35, 21, 27]:
        _must_draw_deviations(attempt, counts)
    return f"{praise} Its charts of other counts are right too."


def _must_draw_deviations(attempt: Attempt, counts: list[int]) -> Chart:
    deviations = np.subtract(counts, np.mean(counts))
    charts = charts_drawn_by(attempt, counts.copy())
    if not charts:
        raise Wrong(f"{attempt.last} drew nothing.", "Draw the bars with plt.bar.")
    chart = max(charts, key=lambda chart: (chart.shows(deviations), len(chart.heights)))
    drew = f"{attempt.last} drew {chart}"

    if not chart.shows(deviations):
        causes = {
            "Draw the bars with plt.bar.": not chart.heights,
            "Those are the counts. Subtract the expected count.": chart.shows(counts),
            "A deviation is observed minus expected, not the reverse.": chart.shows(-deviations),
            "Keep the signs: a low count has a bar below zero.": chart.shows(abs(deviations)),
            "The expected count need not be a whole number.": chart.shows(
                np.subtract(counts, sum(counts) // len(counts))
            ),
            "Keep the bars in the order of the counts.": chart.shows(deviations, any_order=True),
            "Call plt.show once, after all the bars.": len(charts) >= len(counts),
        }
        raise Wrong(f"{drew}. It should draw {Chart(deviations.tolist())}.", first_true(causes))

    for axis, label in ("x", chart.xlabel), ("y", chart.ylabel):
        if not label:
            cause = f'Call plt.{axis}label("some text"), before plt.show.'
            raise Wrong(f"{drew}, which is right. But its {axis} axis has no label.", cause)
    return chart


def position_table(orders: list[list[int]]) -> list[list[int]]:
    """table[card][position]: how many of the orders have that card at that position."""
    n = len(orders[0])
    table = []
    for _ in range(n):
        table.append([0] * n)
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
        "Rows and columns are exchanged. Each row is for one card.": lambda o: np.transpose(
            position_table(o)
        ),
        "Every count goes into every row, as happens with [[0] * n] * n. That is one row, n "
        "times. Make a new list for each row.": lambda o: np.full([len(o[0])] * 2, len(o)),
        "Only the first order is counted.": lambda orders: position_table(orders[:1]),
        "No count is above 1. Add 1 each time.": lambda o: np.sign(position_table(o)),
    }
    inputs = [[[1, 2, 0]], [[1, 2, 0], [1, 0, 2]], [[0]]]
    inputs += [[list(a), list(b)] for a, b in product(permutations(range(3)), repeat=2)]
    rng = np.random.default_rng(0)
    for cards, runs in (5, 20), (2, 7), (13, 50), (54, 30):
        inputs.append([rng.permutation(cards).tolist() for _ in range(runs)])
    inputs += [[[1, 0]] * runs for runs in (300, 70_000)]  # too many for 8 bits, and for 16
    attempt.agrees(inputs, mistakes)
    return "Notice that every row and every column adds up to the number of orders."


def mended_shuffle(cards: list[int], rng: Generator) -> None:
    """From the last position down, swap with a position at or before it."""
    for i in range(len(cards) - 1, 0, -1):
        j = rng.integers(i + 1)
        cards[i], cards[j] = cards[j], cards[i]


exercise(
    mended_shuffle,
    "Can any card end at the position where it started? In a fair shuffle it sometimes does.",
    "The card at position i must be able to stay there, so i must be one of the choices for j.",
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
    inputs += [([3, 0], [0.75, 0.25]), ([1, 2, 0], [0.5, 0.25, 0.25])]
    inputs += [([a, b], [p, 1 - p]) for a in range(4) for b in range(1, 4) for p in (0.5, 0.1)]
    rng = np.random.default_rng(0)
    for outcomes in range(2, 30):
        weights = rng.integers(1, 10, outcomes)
        counts = rng.integers(1, 40 * outcomes, outcomes)
        inputs.append((counts.tolist(), (weights / weights.sum()).tolist()))
    attempt.agrees(inputs, mistakes)
    return "Now you can test counts against any distribution."


def position_p_value(table: Any) -> Any:
    """The p-value of an n by n table of counts, with a row for each card."""
    n = len(table)
    expected = table.mean()
    statistic = ((table - expected) ** 2 / expected).sum()
    corrected = statistic * (n - 1) / n
    degrees_of_freedom = (n - 1) ** 2
    return stats.chi2(degrees_of_freedom).sf(corrected)


@exercise(
    position_p_value,
    "n is len(table). Calculate chi-square from all the n * n counts, and then correct it.",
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
    # No table has two cards, because there chi2_contingency gives another statistic.
    tables = [[[14, 9, 7], [6, 12, 12], [10, 9, 11]], [[5, 5, 5]] * 3]
    tables.append([[50, 20, 20], [20, 50, 20], [20, 20, 50]])  # a very small p-value
    rng = np.random.default_rng(0)
    for n in *range(3, 14), 52, 54:
        orders = [rng.permutation(n).tolist() for _ in range(10 * n + 1)]
        tables.append(position_table(orders))
    attempt.agrees(map(np.array, tables), mistakes)
    return "That is the p-value of the position test."


def meaning_of_p() -> str:
    return "b"


question(
    meaning_of_p,
    "A p-value compares our score with many other scores. Which kind of shuffle gave those?",
    a="A p-value assumes that the shuffle is fair, so it cannot say how likely that is.",
    b="It is the fraction of experiments with a fair shuffle that score at least as high.",
    c="It does not measure the size of a bias. With enough runs, a tiny bias gets a tiny p-value.",
    d="How often a repeat would find bias depends on the true bias, which we do not know.",
)


def meaning_of_a_pass() -> str:
    return "d"


question(
    meaning_of_a_pass,
    "We know that the naive swap is biased. Would only 100 runs be enough to show that?",
    a="The naive swap usually passes 100 runs too, and we know that it is biased.",
    b="A Type I error is calling a fair shuffle biased. This shuffle was not called biased.",
    c="Alpha is how often a fair shuffle fails. It does not limit how often a bias is missed.",
    d="With so few runs the test has little power. The pass may be a Type II error: a missed bias.",
)
