"""Exercises for lesson 10, was the draw fixed? And its unnamed dealers. Spoilers below."""

from itertools import groupby, product
from math import ceil, sqrt

import numpy as np
from numpy.random import Generator

from cardlab import shuffles
from cardlab.exercises.checker import Attempt, Mistakes, exercise, question
from cardlab.exercises.lesson07 import unnamed


def favours_a_seat(cards: list[int], rng: Generator) -> None:
    """One time in four, the big joker is slipped into the second block of 17."""
    rng.shuffle(cards)
    if rng.integers(4) == 0:
        cards.insert(rng.integers(17, 34), cards.pop(cards.index(max(cards))))


def too_kind(cards: list[int], rng: Generator) -> None:
    """Of two shuffles, keep the one whose three hands hold more pairs."""

    def pairs(order: list[int]) -> int:
        hands = np.reshape(order[:51], (3, 17)) % 13
        return int((hands[:, :, None] == hands[:, None, :]).sum())

    cards[:] = max((rng.permutation(cards).tolist() for _ in range(2)), key=pairs)


DEALERS = {
    "X": unnamed("X", too_kind),
    "Y": unnamed("Y", shuffles.library_shuffle),
    "Z": unnamed("Z", favours_a_seat),
}


def half_gap(means: list[float]) -> float:
    """The average of the first six months, minus the average of the last six."""
    return sum(means[:6]) / 6 - sum(means[6:]) / 6


@exercise(half_gap, "means[:6] is January to June, and means[6:] the rest.", "Average each half.")
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "It is the first half minus the second.": lambda means: -half_gap(means),
        "Keep the sign: it says which half was drawn earlier.": lambda means: abs(half_gap(means)),
        "Use the averages of the halves, not their sums.": lambda means: 6 * half_gap(means),
    }
    years = np.random.default_rng(0).integers(100, 260, (4, 12)).tolist()
    attempt.agrees([[3] * 6 + [1] * 6, list(range(12)), *years], mistakes)
    return "One number now says how far the year slopes."


def two_sided_p(real: float, simulated: list[float]) -> float:
    """The share of all the lotteries, the real one too, that are at least as far from 0."""
    return (1 + sum(abs(value) >= abs(real) for value in simulated)) / (1 + len(simulated))


@exercise(
    two_sided_p,
    "abs(value) is a value's distance from 0, on either side.",
    "The real lottery is as far from 0 as itself. Add 1 to the count, and 1 to the total.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "The real lottery counts too.": lambda real, s: np.mean(np.abs(s) >= abs(real)),
        "Add 1 to the total as well.": lambda real, s: (1 + sum(np.abs(s) >= abs(real))) / len(s),
        "Both sides count.": lambda real, s: (1 + sum(np.array(s) >= real)) / (1 + len(s)),
        "A tie counts too.": lambda real, s: (1 + sum(np.abs(s) > abs(real))) / (1 + len(s)),
        "The real value may be below 0.": lambda r, s: (1 + sum(np.abs(s) >= r)) / (1 + len(s)),
    }
    attempt.agrees([(5, [1, -6, 2]), (-3, [3, 1, -2, 7]), (9, [1, -2]), (0, [1, -1])], mistakes)
    return "It can never be 0, and that is honest: a simulation cannot show that much."


def longest_drought(had_a_bomb: list[bool]) -> int:
    """The most hands in a row that had no bomb."""
    return max((len(list(run)) for had, run in groupby(had_a_bomb) if not had), default=0)


@exercise(
    longest_drought,
    "Keep two numbers: the drought so far, and the longest yet.",
    "A bomb sets the first back to 0. Update the longest at every hand, not only at a bomb.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "A bomb ends a drought: start counting again.": lambda hands: hands.count(False),
        "A drought is a run of False.": lambda hands: longest_drought([not h for h in hands]),
        "A drought that is still going on at the end counts too.": lambda hands: longest_drought(
            hands[: max((i for i, had in enumerate(hands) if had), default=0)]
        ),
    }
    records = "..B...B.", "B..B....", "....B.", "BB", "...", ""
    attempt.agrees([[sign == "B" for sign in record] for record in records], mistakes)
    return "Now see what a fair game does."


def interval(bombs: int, hands: int) -> tuple[float, float]:
    """A 95% confidence interval for the share, after adding two hands with and two without."""
    share = (bombs + 2) / (hands + 4)
    error = sqrt(share * (1 - share) / (hands + 4))
    return share - 2 * error, share + 2 * error


@exercise(
    interval,
    "Start from usual_interval. Only the two counts change.",
    "Two more hands with a bomb and two more without make four more hands.",
)
def _(attempt: Attempt) -> str:
    def old_total(bombs: int, hands: int) -> tuple[float, float]:
        share = (bombs + 2) / (hands + 4)
        error = sqrt(share * (1 - share) / hands)
        return share - 2 * error, share + 2 * error

    mistakes: Mistakes = {
        "The pretend hands count in the standard error too.": old_total,
        "Add the four pretend hands first.": lambda bombs, hands: interval(bombs - 2, hands - 4),
        "Two with and two without make four hands.": lambda bombs, n: interval(bombs, n - 2),
        "The low end comes first.": lambda bombs, hands: interval(bombs, hands)[::-1],
    }
    attempt.agrees([(8, 96), (48, 96), (30, 400)], mistakes)
    return "This is known as the plus-four interval."


def hands_needed(proportion: float, margin: float) -> int:
    """The fewest hands for which two standard errors are at most the margin."""
    hands = 4 * proportion * (1 - proportion) / margin**2
    return ceil(hands)


@exercise(
    hands_needed,
    "Write 2 * sqrt(proportion * (1 - proportion) / N) = margin, square both sides, and find N.",
    "N must be a whole number, and a smaller N is not enough. math.ceil rounds up.",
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
    inputs = [(0.1, 0.017)]
    for p, margin in product((0.5, 0.03, 0.19, 0.37, 0.9), (0.7, 0.3, 0.13, 0.07, 0.033, 0.011)):
        if 0.001 < unrounded(p, margin) % 1 < 0.999:  # so that no rounding error can decide
            inputs.append((p, margin))
    attempt.agrees(inputs, mistakes)
    return "Half the margin needs four times as many hands."


def meaning_of_looking_first() -> str:
    return "c"


question(
    meaning_of_looking_first,
    "How many other patterns would have caught your friend's eye just as well?",
    a="That p-value would be right only if the question had been chosen before the draw.",
    b="Nothing here shows that it was fair. The test has just not been a test.",
    c="Every draw has some odd pattern. Fix the question first, or try it on new draws.",
    d="More simulations measure the same misleading number more exactly.",
)
