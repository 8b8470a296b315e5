"""Exercises for lesson 03, is it fair?"""

import numpy as np
from numpy.random import Generator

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
