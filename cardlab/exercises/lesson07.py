"""Exercises for lesson 07, the shuffle detective."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations
from math import sqrt
from typing import Any

import numpy as np
from scipy import stats

from cardlab import shuffles
from cardlab.exercises.attempt import Attempt, Function, Mistakes, Wrong, first_true
from cardlab.exercises.fair_shuffle import FALSE_ALARM
from cardlab.exercises.registry import exercise, question
from cardlab.exercises.values import show
from cardlab.fairness import many_orders
from cardlab.fairness.exact import TooUnlikely, every_path

MOST_TOSSES = 200_000  # a draw that is still tossing after so many is taken to have no limit

# Pairs of seconds whose decks agree in cards 1 to 4, in cards 2 to 5, and in the set of all five.
ALMOST_ALIKE = [
    (1_900_004_242, 1_900_005_089),
    (1_900_006_907, 1_900_007_596),
    (1_900_004_830, 1_900_005_199),
]


def _orders() -> list[list[int]]:
    """Every order of up to five cards, and then whole decks, from sorted to well shuffled."""
    orders = [list(order) for n in range(1, 6) for order in permutations(range(n))]
    orders += many_orders(shuffles.fisher_yates, 9, 20, seed=0).tolist()
    for cards, times in (52, 0), (52, 1), (54, 2), (52, 7):
        orders += many_orders(partial(shuffles.riffle, times=times), cards, 5, seed=0).tolist()
    return [*orders, list(range(53, -1, -1))]


def rising_sequences(order: list[int]) -> int:
    """How many left-to-right passes it takes to pick up the cards 0, 1, 2, ... in turn."""
    passes = 1
    for card in range(1, len(order)):
        if order.index(card) < order.index(card - 1):
            passes += 1
    return passes


@exercise(
    rising_sequences,
    "You must start a new pass whenever the next card lies to the left of the one just taken.",
    "order.index(card) is a card's position. Compare it with that of card - 1, and count from 1.",
)
def _(attempt: Attempt) -> str:
    attempt.seconds = 2
    mistakes: Mistakes = {
        "It compares cards that lie side by side. Compare the positions of card and card - 1.": (
            lambda order: 1 + (np.diff(order) < 0).sum()
        ),
        "It is always 1 too low. The first pass counts too.": lambda o: rising_sequences(o) - 1,
    }
    picked = [[0, 1, 2], [2, 1, 0], [2, 0, 3, 1], [0, 3, 1, 4, 2, 5]]
    attempt.agrees(picked + _orders(), mistakes)
    return "One riffle can at most double this number."


def looks_biased(orders: list[list[int]]) -> bool:
    """True if there are too many or too few odd orders for a fair shuffle."""
    odd = 0
    for order in orders:
        reversed_pairs = 0
        for a, b in combinations(order, 2):
            if a > b:
                reversed_pairs += 1
        if reversed_pairs % 2 == 1:
            odd += 1
    # A fair order is odd with probability 1/2, like a coin that shows heads.
    expected = len(orders) / 2
    standard_deviation = sqrt(len(orders)) / 2
    return abs(odd - expected) > 4 * standard_deviation


@exercise(
    looks_biased,
    "An order is odd if an odd number of its pairs of cards have the higher card first.",
    "combinations(order, 2) gives each pair (a, b) with a on the left. Count those with a > b.",
    "Of 100 fair orders, 50 are expected to be odd, with a standard deviation of 5.",
)
def _(attempt: Attempt) -> str:
    rng = np.random.default_rng(0)

    def says_biased(odd: int) -> bool:
        """Its verdict on 100 orders that are random, but for how many of them are odd."""
        orders = many_orders(shuffles.even_only, 8, 100, rng)
        orders[:odd, [0, 1]] = orders[:odd, [1, 0]]
        return bool(attempt(rng.permutation(orders).tolist(), wanted="True or False"))

    # Each count comes as often as a fair shuffle gives it, which leaves little random variation.
    counts = stats.binom(100, 0.5).ppf((np.arange(300) + 0.5) / 300).astype(int).tolist()
    verdicts: list[tuple[int, bool]] = []
    for _ in range(4):
        verdicts += [(odd, says_biased(odd)) for odd in counts]
        false_alarms = np.mean([verdict for odd, verdict in verdicts])
        if not 0.06 < false_alarms < 0.15:  # only a rate near the threshold needs more trials
            break
    all_odd = np.mean([says_biased(100) for _ in range(20)])
    caught = np.mean([says_biased(0) for _ in range(20)])
    goes_by_count = len(set(verdicts)) == len(set(counts)) and (50, False) in verdicts
    seen = (
        f"It called even_only biased {caught:.0%} of the time, "
        f"and a fair shuffle biased {false_alarms:.0%} of the time."
    )
    if false_alarms > 0.07 or caught < 0.9:
        causes = {
            "It looks only for too many odd orders.": goes_by_count and all_odd == 1 and caught < 1,
            "Allow more random variation: a fair shuffle may fail only 5% of the time.": (
                goes_by_count and caught == 1
            ),
        }
        raise Wrong(seen, first_true(causes))
    return seen


def draw_below(n: int, six_coins: Callable[[], int]) -> int:
    """A fair draw from 0 to n - 1 (for n up to 64), when six_coins() draws from 0 to 63."""
    usable = 64 - 64 % n  # the largest multiple of n that six coins can cover
    while True:
        toss = six_coins()
        if toss < usable:
            return toss % n


@exercise(
    draw_below,
    "64 outcomes cannot be divided equally among 54 results. But you need not use every toss.",
    "Toss again whenever the number is too large to be used.",
)
def _(attempt: Attempt) -> str:
    attempt.seconds = 2
    faults = []
    tosses: set[int] = set()
    for n in 48, 54, 40, 3:  # every path of one or two tosses shows a bias too small to measure
        odds, numbers_of_tosses = _odds_below(attempt, n, limit=64**2)
        faults.append(_too_likely(attempt, odds, n))
        tosses |= numbers_of_tosses
    if any(faults):
        causes = {
            "All the randomness must come from six_coins().": tosses == {0},
            "No formula can divide the tosses equally. Some tosses must be thrown away.": (
                len(tosses) == 1
            ),
        }
        raise Wrong(next(filter(None, faults)), first_true(causes))
    for n in range(1, 65):
        odds, _ = _odds_below(attempt, n, limit=64)
        if fault := _too_likely(attempt, odds, n):
            raise Wrong(fault)
    rng = np.random.default_rng(0)
    for n in 1, 48, 54, 20, 64, 2, 7, 33:
        counts = np.bincount([_draw(attempt, n, rng) for _ in range(80 * n)], minlength=n)
        if n > 1 and stats.chisquare(counts).pvalue < FALSE_ALARM:
            seen = f"{counts.argmax()} came up {counts.max()} times, and {counts.argmin()} only"
            raise Wrong(f"In {80 * n:,} draws below {n}, {seen} {counts.min()}.")
    _must_never_give_up(attempt)
    return "No bias found, for any n from 1 to 64."


def _must_never_give_up(attempt: Attempt) -> None:
    """No power of 64 is a multiple of 63, so a fair draw has no limit to its number of tosses.

    The bias from a high limit is too small to measure. So the coins land the same way every time,
    in each of the 64 ways, and for one of those the draw must keep tossing.
    """
    most = 0
    for toss in range(63, -1, -1):
        coins = _SameEveryTime(toss)
        try:
            attempt(63, coins.six_coins)
        except TooUnlikely:
            return
        except Wrong as fault:  # any error but this one is just another way to give up
            if isinstance(fault.__cause__, RecursionError):
                return
        most = max(most, coins.tosses)
    raise Wrong(
        f"{attempt.last} stopped by toss {most:,}, even when the coins always landed the same way.",
        "With a limit on the number of tosses, a draw cannot be exactly fair.",
    )


@dataclass
class _SameEveryTime:
    toss: int
    tosses: int = 0

    def six_coins(self) -> int:
        self.tosses += 1
        if self.tosses > MOST_TOSSES:
            raise TooUnlikely
        return self.toss


def _draw(attempt: Attempt, n: int, rng: Any) -> int:
    def six_coins() -> int:
        return int(rng.integers(64))

    result = attempt(n, six_coins, wanted="a number")
    if result not in range(n):
        raise Wrong(f"{attempt.last} gave {show(result)}, not a whole number from 0 to {n - 1}.")
    return int(result)


def _odds_below(attempt: Attempt, n: int, limit: int) -> tuple[dict[int, Fraction], set[int]]:
    """Each result's probability over the paths up to the limit, and how many tosses they take."""
    odds: defaultdict[int, Fraction] = defaultdict(Fraction)
    tosses = set()
    for path in every_path(limit):
        try:
            result = _draw(attempt, n, path)
        except TooUnlikely:
            tosses.add(len(path.options) + 1)  # or more
        else:
            odds[result] += Fraction(1, path.one_in)
            tosses.add(len(path.options))
    return odds, tosses


def _too_likely(attempt: Attempt, odds: dict[int, Fraction], n: int) -> str:
    most = max(odds.values(), default=0)
    if most <= Fraction(1, n):
        return ""
    return f"{attempt.last} gives one result with probability {most} or more. It should be 1/{n}."


def guess_deck(first_cards: list[int], now: int) -> list[int] | None:
    """The whole deck, if it was shuffled by the clock at most an hour before `now`."""
    for second in range(now - 3600, now + 1):
        deck = list(range(52))
        random.Random(second).shuffle(deck)
        if deck[: len(first_cards)] == first_cards:
            return deck
    return None


@exercise(
    guess_deck,
    "There are only 3,601 seconds to try. Shuffle a deck for each, just as the dealer would.",
    "Start each try from list(range(52)), and compare deck[:5] with the first cards.",
)
def _(attempt: Attempt) -> str:
    now = 1_800_000_000
    times = [(now - ago, now) for ago in (1000, 0, 3600, 2900)]  # of the shuffle, and of the guess
    times += [(second, 1_900_007_700) for pair in ALMOST_ALIKE for second in pair]
    inputs = []
    seconds = {}
    for second, now in times:
        first_cards = _deck_at(second)[:5]
        inputs.append((first_cards, now))
        seconds[tuple(first_cards)] = second

    def missing(*ages: int) -> Function:
        """It finds the deck at once, unless it was shuffled so many seconds ago."""

        def guess(first_cards: list[int], now: int) -> list[int] | None:
            second = seconds[tuple(first_cards)]
            return None if now - second in ages else _deck_at(second)

        return guess

    mistakes = {
        "Both ends of the hour count: try now itself.": missing(0),
        "Both ends of the hour count: try now - 3600.": missing(3600),
        "Both ends of the hour count: try now - 3600, and now itself.": missing(0, 3600),
        "Return the deck itself, not its seed.": lambda first, now: seconds[tuple(first)],
    }

    def explain(first_cards: list[int], now: int) -> str:
        deck = attempt(first_cards.copy(), now)
        if isinstance(deck, list) and len(deck) == 52 and deck[:5] != first_cards:
            return f"{attempt.last} gave a deck that starts {show(deck[:5])}. All five must match."
        return ""

    replace(attempt, solution=missing()).agrees(inputs, mistakes, explain=explain)
    return "The first five cards were enough to find the other 47."


def _deck_at(second: int) -> list[int]:
    deck = list(range(52))
    random.Random(second).shuffle(deck)
    return deck


def old_neighbours(order: list[int]) -> int:
    """How many cards are directly followed by the next higher card."""
    count = 0
    for position in range(len(order) - 1):
        if order[position + 1] == order[position] + 1:
            count += 1
    return count


@exercise(
    old_neighbours,
    "Look at each position together with the next one. The last position has no next one.",
    "Count the positions i at which order[i + 1] equals order[i] + 1.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "The next card must be higher by exactly 1.": lambda order: sum(np.diff(order) > 0),
        "3 followed by 2 does not count.": lambda order: sum(abs(np.diff(order)) == 1),
        "It counts the cards that are followed by the next lower card.": (
            lambda order: old_neighbours(order[::-1])
        ),
        "The last card is not followed by the first.": lambda o: old_neighbours(o + o[:1]),
        "It misses the last two cards.": lambda order: old_neighbours(order[:-1]),
        "It misses the first two cards.": lambda order: old_neighbours(order[1:]),
    }
    attempt.agrees([[2, 3, 0, 1], [0, 1, 2], [2, 1, 0], *_orders()], mistakes)
    return "A fair shuffle leaves about one such pair, whatever the size of the deck."


def meaning_of_many_tests() -> str:
    return "a"


question(
    meaning_of_many_tests,
    "How many of twenty tests would you expect a fair shuffle to fail, at 0.05?",
    a="On average a fair shuffle fails one of twenty tests at 0.05. The threshold must be 0.0025.",
    b="That would be true of one test, chosen in advance. This is the smallest p-value of twenty.",
    c="Each test looks for a different flaw, so one p-value that is small enough would show bias.",
    d="A test can miss a bias. Passing tests does not prove that a shuffle is fair.",
)
