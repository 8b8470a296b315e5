"""Exercises for lesson 07, the shuffle detective, and its unnamed shuffles."""

import random
from functools import partial
from itertools import combinations, permutations

import numpy as np
from scipy import stats

from cardlab import shuffles
from cardlab.adapter import Shuffle
from cardlab.exercises.checker import (
    Attempt,
    Function,
    Mistakes,
    Wrong,
    exercise,
    first_true,
    question,
)
from cardlab.fairness import many_orders


def unnamed(letter: str, shuffle: Shuffle) -> Shuffle:
    def suspect(cards: list[int], rng: np.random.Generator) -> None:
        shuffle(cards, rng)

    suspect.__name__ = f"suspect {letter}"
    return suspect


SUSPECTS = {
    "A": unnamed("A", partial(shuffles.small_seed, bits=14)),
    "B": unnamed("B", shuffles.library_shuffle),
    "C": unnamed("C", partial(shuffles.riffle, times=8)),
    "D": unnamed("D", shuffles.sattolo),
}


def rising_sequences(order: list[int]) -> int:
    """How many left-to-right passes it takes to pick up the cards 0, 1, 2, ... in turn."""
    place = {card: position for position, card in enumerate(order)}
    return 1 + sum(place[card] < place[card - 1] for card in range(1, len(order)))


@exercise(
    rising_sequences,
    "You must start a new pass whenever the next card lies to the left of the one just taken.",
    "order.index(card) is a card's position. Compare it with that of card - 1, and count from 1.",
)
def _(attempt: Attempt) -> str:
    attempt.seconds = 2
    mistakes: Mistakes = {
        "Compare the places of consecutive cards, not the cards in consecutive places.": (
            lambda order: 1 + (np.diff(order) < 0).sum()
        ),
        "It is always one short: the first pass counts too.": lambda o: rising_sequences(o) - 1,
    }
    small = [[0, 1, 2], [2, 1, 0], [2, 0, 3, 1], [0, 3, 1, 4, 2, 5]]
    attempt.agrees(small + many_orders(shuffles.fisher_yates, 9, 20, seed=0).tolist(), mistakes)
    return "That is the number which the rising test adds up."


def looks_biased(orders: list[list[int]]) -> bool:
    """Are there too many or too few odd orders for a fair shuffle?"""
    odd = sum(sum(a > b for a, b in combinations(order, 2)) % 2 for order in orders)
    # Heads in N tosses stray from N / 2 by about sqrt(N) / 2, and seldom by four times that.
    return bool(abs(odd - len(orders) / 2) > 2 * len(orders) ** 0.5)


@exercise(
    looks_biased,
    "An order is odd if an odd number of its pairs of cards are the wrong way round.",
    "combinations(order, 2) gives each pair (a, b) with a on the left. Count those with a > b.",
    "Of 100 fair orders, about 50 are odd, and almost never fewer than 30.",
)
def _(attempt: Attempt) -> str:
    rng = np.random.default_rng(0)

    def accuses(odd: int) -> bool:
        """Its verdict on 100 orders that are random, but for how many of them are odd."""
        orders = many_orders(shuffles.even_only, 8, 100, rng)
        orders[:odd, [0, 1]] = orders[:odd, [1, 0]]
        return bool(attempt(rng.permutation(orders).tolist(), wanted="True or False"))

    # Each count comes as often as a fair shuffle gives it, so luck hardly affects the rate.
    counts = stats.binom(100, 0.5).ppf((np.arange(300) + 0.5) / 300).astype(int).tolist()
    verdicts: list[tuple[int, bool]] = []
    for _ in range(4):
        verdicts += [(odd, accuses(odd)) for odd in counts]
        false_alarms = np.mean([accused for odd, accused in verdicts])
        if not 0.06 < false_alarms < 0.15:  # only a near thing needs more experiments
            break
    all_odd, caught = (np.mean([accuses(odd) for _ in range(20)]) for odd in (100, 0))
    goes_by_count = len(set(verdicts)) == len(set(counts)) and (50, False) in verdicts
    seen = f"It caught even_only {caught:.0%} of the time, with {false_alarms:.0%} false alarms."
    if false_alarms > 0.07 or caught < 0.9:
        causes = {
            "It looks only for too many odd orders.": goes_by_count and all_odd == 1 and caught < 1,
            "Leave more room for luck, to get down to 5%.": goes_by_count and caught == 1,
        }
        raise Wrong(seen, first_true(causes))
    return seen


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
    decks = {ago: list(range(52)) for ago in (1000, 0, 3600, 2900)}
    for ago, deck in decks.items():
        random.Random(now - ago).shuffle(deck)
    age = {tuple(deck[:5]): ago for ago, deck in decks.items()}

    def missing(*ends: int) -> Function:
        return lambda first, now: None if age[tuple(first)] in ends else decks[age[tuple(first)]]

    mistakes = {
        "Both ends of the hour count: try now itself.": missing(0),
        "Both ends of the hour count: try now - 3600.": missing(3600),
        "Return the deck itself, not its seed.": lambda first, now: now - age[tuple(first)],
    }
    attempt.agrees([(deck[:5], now) for deck in decks.values()], mistakes)
    return "Five cards gave away the other 47."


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
    orders = [[2, 3, 0, 1], [0, 1, 2], [2, 1, 0], list(range(52))]
    orders += [list(order) for n in range(1, 6) for order in permutations(range(n))]
    orders += many_orders(shuffles.riffle, 52, 20, seed=0).tolist()
    orders += many_orders(partial(shuffles.riffle, times=1), 54, 20, seed=0).tolist()
    attempt.agrees(orders, mistakes)
    return "A fair shuffle leaves about one such pair, whatever the size of the deck."


def meaning_of_many_tests() -> str:
    return "a"


question(
    meaning_of_many_tests,
    "How many of twenty tests would you expect a fair shuffle to fail, at 0.05?",
    a="Twenty tests at 0.05 give a fair shuffle one false alarm on average. The bar is 0.0025.",
    b="That would hold for a single test, chosen beforehand. This is the best of twenty.",
    c="Tests do not vote. Each sees other flaws, so one small enough p-value would convict.",
    d="Finding no evidence of bias is not finding evidence of fairness.",
)
