"""Exercises for lesson 07, the shuffle detective, and its unnamed shuffles."""

import random
from functools import partial
from itertools import combinations
from numbers import Integral

import numpy as np

from cardlab import shuffles
from cardlab.adapter import Shuffle
from cardlab.exercises.checker import Attempt, Wrong, exercise, show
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
    small = [[0, 1, 2], [2, 1, 0], [2, 0, 3, 1], [0, 3, 1, 4, 2, 5]]
    for order in small + many_orders(shuffles.fisher_yates, 9, 20, seed=0).tolist():
        got, right = (
            attempt(order.copy(), returns=Integral, wanted="a whole number"),
            rising_sequences(order),
        )
        if got != right:
            cause = ""
            if got == 1 + (np.diff(order) < 0).sum():
                cause = (
                    "Compare the places of consecutive cards, not the cards in consecutive places."
                )
            elif got == right - 1:
                cause = "The first pass counts too."
            raise attempt.differs(got, right, cause)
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
    attempt.steps = 5_000_000

    def accused(shuffle: Shuffle, times: int) -> float:
        batches = many_orders(shuffle, 8, times * 100, seed=0).reshape(times, 100, 8).tolist()
        return (
            sum(attempt(b, returns=(bool, np.bool_), wanted="True or False") for b in batches)
            / times
        )

    false_alarms, caught = accused(shuffles.fisher_yates, 300), accused(shuffles.even_only, 20)
    if false_alarms > 0.11:  # far beyond what luck does to a test with alpha = 0.05
        cause = "Leave room for luck: 100 fair orders may well hold 42 odd ones, or 58."
        if false_alarms == 1:
            cause = "Print what you count for some fair orders. Is it what you expected?"
        raise Wrong(
            f"Your test accuses a fair shuffle in {false_alarms:.0%} of experiments. {cause}"
        )
    if caught < 0.9:
        raise Wrong(
            f"Your test catches even_only in {caught:.0%} of experiments. Its cards land "
            "everywhere equally often, so count something about each whole order."
        )
    return f"It caught even_only {caught:.0%} of the time, with {false_alarms:.0%} false alarms."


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
    attempt.steps, now = 5_000_000, 1_800_000_000
    for ago in 1000, 0, 3600:
        deck = list(range(52))
        random.Random(now - ago).shuffle(deck)
        got = attempt(deck[:5], now)
        if got is None:
            cause = "Did you forget return? Does each try start from a sorted deck?"
            raise Wrong(
                f"{attempt.last} found no deck, but it was shuffled {ago:,} seconds before now. "
                + (cause if ago == 1000 else "Both ends of the hour count.")
            )
        if not isinstance(got, (list, tuple, np.ndarray)):
            raise Wrong(f"{attempt.last} gave {show(got)}. Return the deck itself, not its seed.")
        if list(got) != deck:
            raise attempt.differs(got, deck, "Compare all five cards, and return all 52.")
    return "Five cards gave away the other 47."
