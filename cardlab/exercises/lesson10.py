"""Exercises for lesson 10, was the draw fixed?"""

from itertools import product
from math import ceil, sqrt
from typing import Any

import numpy as np
from scipy import stats

from cardlab.exercises.attempt import Attempt, Mistakes, Wrong
from cardlab.exercises.registry import exercise, question
from cardlab.exercises.values import contrast, same


def half_gap(means: list[float]) -> float:
    """The average of the first six months, minus the average of the last six."""
    first_half = sum(means[:6]) / 6
    second_half = sum(means[6:]) / 6
    return first_half - second_half


@exercise(half_gap, "means[:6] is January to June, and means[6:] the rest.", "Average each half.")
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "It is the first half minus the second.": lambda means: -half_gap(means),
        "Keep the sign: it says which half was drawn earlier.": lambda means: abs(half_gap(means)),
        "Use the averages of the halves, not their sums.": lambda means: 6 * half_gap(means),
    }
    years: list[Any] = [[3] * 6 + [1] * 6, list(range(12))]
    years += (6 * np.eye(12, dtype=int)).tolist()  # each month by itself
    years += np.random.default_rng(0).uniform(100, 260, (20, 12)).round(1).tolist()
    attempt.agrees(years, mistakes)
    return "This one number measures how much the first half of the year differs from the second."


def two_sided_p(real: float, simulated: list[float]) -> float:
    """The fraction of the values, counting `real` itself, that are at least as far from 0."""
    count = 1  # the real value
    for value in simulated:
        if abs(value) >= abs(real):
            count += 1
    return count / (len(simulated) + 1)


@exercise(
    two_sided_p,
    "abs(value) is a value's distance from 0, on either side.",
    "The real value counts as one of the values. Add 1 to the count, and 1 to the total.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "The real lottery counts too.": lambda real, s: np.mean(np.abs(s) >= abs(real)),
        "Add 1 to the total as well.": lambda real, s: (1 + sum(np.abs(s) >= abs(real))) / len(s),
        "Values on both sides of 0 count.": lambda real, s: (
            (1 + sum(np.array(s) >= real)) / (1 + len(s))
        ),
        "A value that is exactly as far from 0 counts too.": lambda real, s: (
            (1 + sum(np.abs(s) > abs(real))) / (1 + len(s))
        ),
        "The real value may be below 0.": lambda r, s: (1 + sum(np.abs(s) >= r)) / (1 + len(s)),
    }
    inputs: list[Any] = [(5, [1, -6, 2]), (-3, [3, 1, -2, 7]), (9, [1, -2]), (0, [1, -1])]
    for size in 1, 2:
        inputs += [(real, rest) for real, *rest in product(range(-2, 3), repeat=size + 1)]
    rng = np.random.default_rng(0)
    for size in 7, 30, 301, 2000:
        values = rng.normal(0, 10, size).round(2).tolist()
        reals = values[0], -values[0], values[1] + 0.001, values[1] - 0.001
        inputs += [(real, values) for real in reals]
    attempt.agrees(inputs, mistakes)
    return "This p-value is never 0. A simulation cannot show that something is impossible."


def longest_drought(had_a_bomb: list[bool]) -> int:
    """The most hands in a row that had no bomb."""
    current = 0
    longest = 0
    for had_one in had_a_bomb:
        if had_one:
            current = 0
        else:
            current += 1
        longest = max(longest, current)
    return longest


@exercise(
    longest_drought,
    "Keep two numbers: the hands since the last bomb, and the most so far.",
    "A bomb sets the first back to 0. Update the second at every hand, not only at a bomb.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "That counts all the hands without a bomb. Start again after each bomb.": lambda hands: (
            hands.count(False)
        ),
        "Count False values in a row, not True values.": lambda hands: longest_drought(
            [not h for h in hands]
        ),
        "The hands after the last bomb count too.": lambda hands: longest_drought(
            hands[: max((i for i, had in enumerate(hands) if had), default=0)]
        ),
    }
    records = "..B...B.", "B..B....", "....B.", "BB", "..."
    inputs = [[sign == "B" for sign in record] for record in records]
    inputs += [list(hands) for size in range(1, 8) for hands in product((False, True), repeat=size)]
    rng = np.random.default_rng(0)
    inputs += [(rng.random(size) < p).tolist() for size in (30, 300) for p in (0.5, 0.1, 0.02, 0)]
    attempt.agrees(inputs, mistakes)
    return "Now you can find how long the longest drought is in a fair game."


def lowest_p_value(had_a_bomb: list[bool], probability: float) -> float:
    """The lowest of the p-values for too few bombs, after 50 hands, 100 hands, and so on."""
    p_values = []
    for hands in range(50, len(had_a_bomb) + 1, 50):
        bombs = sum(had_a_bomb[:hands])
        p_values.append(stats.binom.cdf(bombs, hands, probability))
    return float(min(p_values))


@exercise(
    lowest_p_value,
    "sum(had_a_bomb[:100]) is the number of bombs in the first 100 hands.",
    "Loop over hands = 50, 100, and so on, up to and including len(had_a_bomb).",
)
def _(attempt: Attempt) -> str:
    def each_evening_alone(record: list[bool], probability: float) -> float:
        bombs = np.reshape(record, (-1, 50)).sum(axis=1)
        return float(stats.binom.cdf(bombs, 50, probability).min())

    mistakes: Mistakes = {
        "Each test uses all the hands so far, and not only the last 50.": each_evening_alone,
        "That is only the last p-value. Return the lowest.": lambda record, p: stats.binom.cdf(
            sum(record), len(record), p
        ),
        "The test after the last hand counts too.": lambda r, p: lowest_p_value(r[:-50], p),
    }
    bombs_each_evening = [(2, 9, 5), (5, 3, 1), (6, 0, 8, 4), (3,), (4, 4, 4, 4, 3, 4, 4, 3, 4, 2)]
    rng = np.random.default_rng(0)
    inputs = []
    for evenings in bombs_each_evening:
        record = np.concatenate([rng.permutation(50) < bombs for bombs in evenings]).tolist()
        inputs += [(record, 0.096), (record, 0.125)]
    attempt.agrees(inputs, mistakes)
    return "This is the lowest of several p-values, so it is not itself a valid p-value."


# No lesson sets the next two exercises, but copies that learners have saved check them.


def interval(bombs: int, hands: int) -> tuple[float, float]:
    """A 95% confidence interval for the proportion, with two more hands of each kind."""
    proportion = (bombs + 2) / (hands + 4)
    standard_error = sqrt(proportion * (1 - proportion) / (hands + 4))
    return proportion - 2 * standard_error, proportion + 2 * standard_error


@exercise(
    interval,
    "Start from usual_interval. Only the two counts change.",
    "Two more hands with a bomb and two more without make four more hands.",
)
def _(attempt: Attempt) -> str:
    def old_total(bombs: int, hands: int) -> tuple[float, float]:
        proportion = (bombs + 2) / (hands + 4)
        standard_error = sqrt(proportion * (1 - proportion) / hands)
        return proportion - 2 * standard_error, proportion + 2 * standard_error

    mistakes: Mistakes = {
        "The four extra hands count in the standard error too.": old_total,
        "Add the four extra hands first.": lambda bombs, hands: interval(bombs - 2, hands - 4),
        "Add 4 to the number of hands: two with a bomb and two without.": lambda bombs, n: interval(
            bombs, n - 2
        ),
        "The low end comes first.": lambda bombs, hands: interval(bombs, hands)[::-1],
    }
    inputs = [(8, 96), (48, 96), (30, 400), (351, 500), (977, 10_000)]
    inputs += [(bombs, hands) for hands in (*range(1, 13), 30) for bombs in range(hands + 1)]
    inside = [case for case in inputs if 0 < min(interval(*case)) < max(interval(*case)) < 1]
    attempt.agrees(inside, mistakes)
    for case in inputs:  # where an end falls outside 0 to 1, moving it back is right too
        got = attempt(*case)
        right = interval(*case)
        if not same(np.clip(got, 0, 1).tolist(), np.clip(right, 0, 1).tolist()):
            raise Wrong(f"{attempt.last} gave {contrast(got, right)}")
    return "This is known as the plus-four interval."


def hands_needed(proportion: float, margin: float) -> int:
    """The fewest hands for which two standard errors are at most the margin."""
    hands = 4 * proportion * (1 - proportion) / margin**2
    return ceil(hands)


@exercise(
    hands_needed,
    "On paper, write 2 × √(p × (1 − p) / N) = margin. Square both sides, and find N.",
    "N must be a whole number, and a smaller N is not enough. np.ceil(x) rounds x up.",
)
def _(attempt: Attempt) -> str:
    def unrounded(proportion: float, margin: float) -> float:
        return 4 * proportion * (1 - proportion) / margin**2

    mistakes: Mistakes = {
        "The number of hands must be a whole number. Round it up.": unrounded,
        "Round up, not down: one hand fewer is not enough.": lambda p, m: int(unrounded(p, m)),
        "Always round up, even when the nearest whole number is below.": (
            lambda p, margin: round(unrounded(p, margin))
        ),
        "The margin is two standard errors, not one.": lambda p, m: ceil(unrounded(p, m) / 4),
        "When you square both sides, the 2 becomes 4.": lambda p, m: ceil(unrounded(p, m) / 2),
    }
    inputs = [(0.1, 0.017), (0.5, 0.25)]  # the second is exactly 16, even in floats
    for p, margin in product((0.5, 0.03, 0.19, 0.37, 0.9), (0.7, 0.3, 0.13, 0.07, 0.033, 0.011)):
        if 0.001 < unrounded(p, margin) % 1 < 0.999:  # so that no rounding error can decide
            inputs.append((p, margin))
    attempt.agrees(inputs, mistakes)
    return "Half the margin needs four times as many hands."


def meaning_of_looking_first() -> str:
    return "c"


question(
    meaning_of_looking_first,
    "How many other patterns would your friend have noticed, if they had appeared?",
    a="That p-value would be right only if the question had been chosen before the draw.",
    b="Nothing here shows that it was fair. A badly chosen test shows neither bias nor fairness.",
    c="Every draw has some odd pattern. Choose the question first, or test it on new draws.",
    d="More simulations only measure the same misleading p-value more exactly.",
)
