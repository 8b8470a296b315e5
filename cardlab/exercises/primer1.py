"""Exercises for primer P1, what are the odds?"""

from itertools import product
from math import comb, isclose, sqrt
from random import Random
from statistics import mean, stdev

from cardlab.exercises.attempt import Attempt, Mistakes, Wrong
from cardlab.exercises.registry import exercise, question
from cardlab.exercises.values import show


def is_face_card(card: int) -> bool:
    """True if the card is a jack, a queen or a king."""
    rank = card % 13 + 1
    return rank >= 11


@exercise(
    is_face_card,
    "First find the card's rank: card % 13 + 1.",
    "A jack has rank 11, a queen 12 and a king 13.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "It misses the jack. A jack has rank 11, and card % 13 is 10 for it.": (
            lambda card: card % 13 >= 11
        ),
        "A 10 is not a face card.": lambda card: card % 13 >= 9,
        "An ace is not a face card.": lambda card: card % 13 in (0, 10, 11, 12),
        "It misses the king.": lambda card: card % 13 in (10, 11),
        "It finds the face cards of the first suit only. Use card % 13.": (
            lambda card: 10 <= card <= 12
        ),
    }
    attempt.agrees(range(52), mistakes)
    return "12 of the 52 cards are face cards, so the probability of drawing one is 12/52."


def is_flush(hand: list[int]) -> bool:
    """True if all five cards of the hand have the same suit."""
    first_suit = hand[0] // 13
    for card in hand:
        suit = card // 13
        if suit != first_suit:
            return False
    return True


@exercise(
    is_flush,
    "The suit of a card is card // 13. Compare each card's suit with that of the first card.",
    "Return False as soon as one suit differs. Return True only after the loop has ended.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "It compares the ranks. The suit of a card is card // 13.": (
            lambda hand: len({card % 13 for card in hand}) == 1
        ),
        "It compares only the first two cards.": lambda hand: is_flush(hand[:2]),
        "It compares only the first card and the last.": lambda hand: is_flush([hand[0], hand[-1]]),
        "It never looks at the last card.": lambda hand: is_flush(hand[:-1]),
        "It always says True. Return True only after every card has been compared.": (
            lambda hand: True
        ),
    }
    hands = [[0, 3, 5, 8, 12], [0, 3, 5, 8, 20], [27, 1, 30, 31, 38], [1, 14, 27, 40, 2]]
    hands += [list(range(first, first + 5)) for first in range(48)]  # across the suits' borders
    rng = Random(0)
    for suits in product(range(4), repeat=5):  # every pattern of suits, with random ranks
        ranks = rng.sample(range(13), 5)
        hands.append([13 * suit + rank for suit, rank in zip(suits, ranks, strict=True)])
    attempt.agrees(hands, mistakes)
    return "It is right for every pattern of suits that five cards can have."


def at_least_one_six(rolls: int) -> float:
    """The probability of at least one 6 in this many rolls of a fair die."""
    no_six = (5 / 6) ** rolls
    return 1 - no_six


@exercise(
    at_least_one_six,
    "Use the complement. What is the probability of no 6 at all?",
    "One roll is not a 6 with probability 5/6. The rolls are independent, so multiply.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "Adding 1/6 for each roll counts an outcome with two 6s twice. Use the complement.": (
            lambda rolls: rolls / 6
        ),
        "That is the probability of no 6. Subtract it from 1.": lambda rolls: (5 / 6) ** rolls,
        "That is the probability that every roll is a 6.": lambda rolls: (1 / 6) ** rolls,
        "That is the probability that not every roll is a 6.": lambda rolls: 1 - (1 / 6) ** rolls,
        "A probability runs from 0 to 1, not to 100.": lambda rolls: 100 * at_least_one_six(rolls),
    }
    attempt.agrees([2, 1, 3, 4, 5, 6, 7], mistakes)
    if attempt.is_quick(7):
        attempt.agrees([*range(8, 25), 60, 100])
    return f"With 4 rolls it is {at_least_one_six(4):.3f}, a little more than one half."


def all_hearts(size: int) -> float:
    """The probability that `size` cards dealt from a deck of 52 are all hearts."""
    probability = 1.0
    for dealt in range(size):
        hearts_left = 13 - dealt
        cards_left = 52 - dealt
        probability = probability * hearts_left / cards_left
    return probability


@exercise(
    all_hearts,
    "The first card is a heart with probability 13/52. If it is, what is left for the second?",
    "Multiply 13/52 by 12/51, then by 11/50, and so on, with one fraction for each card.",
    "Or count hands: comb(13, size) of the comb(52, size) hands hold only hearts.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "The cards are not put back. Each heart leaves one heart fewer, and one card fewer.": (
            lambda size: (1 / 4) ** size
        ),
        "That is the probability of a flush in any suit. Count hearts only.": (
            lambda size: 4 * all_hearts(size)
        ),
        "That is the number of hands. Divide it by the number of all hands.": (
            lambda size: comb(13, size)
        ),
        "A probability runs from 0 to 1, not to 100.": lambda size: 100 * all_hearts(size),
    }
    attempt.agrees([2, 1, *range(3, 14)], mistakes)
    for size in range(1, 14):  # most are so near to 0 that only their ratio shows an error
        got = attempt(size)
        if not isclose(got, all_hearts(size), rel_tol=1e-6):
            raise Wrong(f"{attempt.last} gave {show(got)}, not {show(all_hearts(size))}.")
    return f"Five cards are all hearts in about 1 deal of {1 / all_hearts(5):,.0f}."


def meaning_of_independent() -> str:
    return "c"


question(
    meaning_of_independent,
    "What is in the deck before the sixth draw? Is it any different from before the first?",
    a="Earlier draws do not change the deck. It has 26 red and 26 black cards every time.",
    b="The card is put back each time, so red has become no more likely.",
    c="The draws are independent. Each is red with probability 26/52, whatever came before.",
    d="1/64 is the probability of six reds before any card is drawn. Five have already happened.",
)


def expected_higher(sides: int) -> float:
    """The expected value of the higher of two fair dice that each show 1 to `sides`."""
    total = 0
    for first in range(1, sides + 1):
        for second in range(1, sides + 1):
            total += max(first, second)
    return total / (sides * sides)


@exercise(
    expected_higher,
    "List the sample space: every pair (first, second). All the pairs are equally likely.",
    "Add up max(first, second) over all the pairs, and divide by the number of pairs.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "That is the expected value of one die.": lambda sides: (sides + 1) / 2,
        "That is the expected value of the lower die.": lambda n: n + 1 - expected_higher(n),
        "A die shows 1 to sides, but range(sides) gives 0 to sides - 1.": (
            lambda sides: expected_higher(sides) - 1
        ),
        "That is the total. Divide it by the number of pairs.": lambda n: expected_higher(n) * n**2,
        "There are sides * sides pairs, so divide by that.": lambda n: expected_higher(n) * n,
        "(1, 2) and (2, 1) are two different outcomes. Count both.": lambda n: (2 * n + 1) / 3,
    }
    attempt.agrees([2, 6, 3, 4, 5, *range(7, 21), 37, 100], mistakes)
    return f"For ordinary dice it is {expected_higher(6):.2f}. For one die alone it is 3.5."


def my_standard_deviation(values: list[float]) -> float:
    """The square root of the mean squared deviation from the mean."""
    average = sum(values) / len(values)
    total = 0.0
    for value in values:
        deviation = value - average
        total += deviation**2
    return sqrt(total / len(values))


@exercise(
    my_standard_deviation,
    "First find the mean. The deviation of a value is that value minus the mean.",
    "Square each deviation, find the mean of the squares, and take its square root.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "That is the mean squared deviation. Take its square root.": (
            lambda values: my_standard_deviation(values) ** 2
        ),
        "Divide by the number of values, not by one fewer.": stdev,
        "Divide the total of the squares by the number of values.": (
            lambda values: my_standard_deviation(values) * sqrt(len(values))
        ),
        "Square the deviations. Do not only remove their signs.": (
            lambda values: mean(abs(value - mean(values)) for value in values)
        ),
        "Square the deviations before you add them, or they cancel out.": lambda values: 0,
    }
    lists: list[list[float]] = [[1, 5], [2, 4, 4, 4, 5, 5, 7, 9], [3, 3, 3], [-2, 0, 5], [0.5, 2]]
    lists += [list(values) for size in (2, 3) for values in product((-1, 0, 2, 5), repeat=size)]
    rng = Random(0)
    lists += [[rng.randint(-200, 400) / 4 for _ in range(size)] for size in (*range(4, 30), 500)]
    attempt.agrees(lists, mistakes)
    attempt.agrees([[7]])
    return (
        "np.std does the same calculation. To estimate a population's standard deviation from a "
        "sample, statistics books divide by one fewer than the number of values."
    )


def is_surprising(count: int, trials: int, p: float) -> bool:
    """True if the count is more than two standard deviations from the expected count."""
    expected = trials * p
    standard_deviation = sqrt(trials * p * (1 - p))
    return abs(count - expected) > 2 * standard_deviation


@exercise(
    is_surprising,
    "The expected count is trials * p. The standard deviation is sqrt(trials * p * (1 - p)).",
    "abs(count - expected) is the distance on either side. Compare it with 2 standard deviations.",
)
def _(attempt: Attempt) -> str:
    def deviations(count: int, trials: int, p: float) -> float:
        return (count - trials * p) / sqrt(trials * p * (1 - p))

    mistakes: Mistakes = {
        "Exactly two standard deviations is not surprising.": (
            lambda c, n, p: abs(deviations(c, n, p)) >= 2
        ),
        "A count that is too low is surprising too.": lambda c, n, p: deviations(c, n, p) > 2,
        "A count that is too high is surprising too.": lambda c, n, p: deviations(c, n, p) < -2,
        "The threshold is two standard deviations, not one.": (
            lambda c, n, p: abs(deviations(c, n, p)) > 1
        ),
        "Take the square root of trials * p * (1 - p).": (
            lambda count, n, p: abs(count - n * p) > 2 * n * p * (1 - p)
        ),
    }
    inputs = [(count, 100, 0.5) for count in (61, 50, 39, 60, 40)]
    for trials, p in product((150, 230, 520), (1 / 2, 1 / 4, 1 / 6, 1 / 13, 0.9)):
        for count in range(trials + 1):
            distance = abs(deviations(count, trials, p))
            if not isclose(distance, 2) and distance < 4:  # no rounding decides
                inputs.append((count, trials, p))
    inputs += [(500_000 + deviation, 10**6, 0.5) for deviation in (999, 1001, -999, -1001)]
    attempt.agrees(inputs, mistakes)
    return "With many trials, random variation alone puts about 1 count in 20 this far out."
