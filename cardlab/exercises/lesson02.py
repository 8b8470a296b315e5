"""Exercises for lesson 02, four shuffles."""

from collections import Counter
from collections.abc import Mapping
from itertools import product

from numpy.random import Generator

from cardlab.exercises.checker import Attempt, Wrong, exercise, show
from cardlab.exercises.fair_shuffle import must_be_fair


def swap(cards: list[int], i: int, j: int) -> None:
    """Exchange the cards at positions i and j, in place."""
    cards[i], cards[j] = cards[j], cards[i]


@exercise(
    swap,
    "After cards[i] = cards[j], where is the card that used to be at i?",
    "Python can assign two things at once: a, b = b, a.",
)
def _(attempt: Attempt) -> str:
    for before, i, j in ([7, 8], 0, 1), ([7, 8, 9], 2, 0), ([7, 8, 9], 1, 1), ([5, 6, 7, 8], 1, 2):
        cards, expected = before.copy(), before.copy()
        attempt(cards, i, j)
        swap(expected, i, j)
        if cards != expected:
            cause = "i and j are positions, and only those two should change."
            if cards == before:
                cause = "In place means changing the list that you were given, not a copy."
            elif len(set(cards)) < len(cards):
                cause = "One card was overwritten before it had been moved."
            raise Wrong(f"After {attempt.last} the list is {show(cards)}, not {expected}. {cause}")
    return "It works for two positions, and for one position twice."


def mended_rejection(cards: list[int], rng: Generator) -> list[int]:
    """Return the cards in a random order, by drawing until each has been taken."""
    taken: list[int] = []
    while len(taken) < len(cards):
        i = int(rng.integers(len(cards)))
        if i not in taken:
            taken.append(i)
    return [cards[i] for i in taken]


exercise(
    mended_rejection,
    "With 3 cards, which positions can the buggy version draw?",
    "rng.integers(n) already stops at n - 1, so the last card can never be taken.",
)(must_be_fair)


def my_shuffle(cards: list[int], rng: Generator) -> None:
    """Swap each position, from the first, with itself or a later one."""
    for i in range(len(cards) - 1):
        j = rng.integers(i, len(cards))
        cards[i], cards[j] = cards[j], cards[i]


exercise(
    my_shuffle,
    "Start from the naive swap. Once position i has its card, nothing may touch it again.",
    "rng.integers(low, high) draws from low up to high - 1.",
    "Draw j from i to the end. Keep i itself among the choices.",
)(must_be_fair)


def count_paths(n: int) -> dict[tuple[int, ...], int]:
    """How many of the naive swap's paths lead to each order of n cards."""
    counts: Counter[tuple[int, ...]] = Counter()
    for path in product(range(n), repeat=n):
        cards = list(range(n))
        for i, j in enumerate(path):
            cards[i], cards[j] = cards[j], cards[i]
        counts[tuple(cards)] += 1
    return counts


@exercise(
    count_paths,
    "product(range(n), repeat=n) gives every path: a j for each i.",
    "For each path start from a fresh list(range(n)), make its swaps, and count tuple(cards).",
)
def _(attempt: Attempt) -> str:
    for n in 2, 3, 4:
        got = attempt(n, returns=Mapping, wanted="a dict from orders to counts")
        if not all(isinstance(order, tuple) for order in got):
            raise Wrong(f"The keys from {attempt.last} should be tuples, such as (0, 2, 1).")
        if sum(got.values()) != n**n:
            raise Wrong(
                f"Your counts for {n} cards add up to {sum(got.values())}, but {n} draws with "
                f"{n} choices each make {n**n} paths."
            )
        for order, paths in count_paths(n).items():
            if got.get(order, 0) != paths:
                raise Wrong(
                    f"For {n} cards you count {got.get(order, 0)} paths to {order}, but there are "
                    f"{paths}. Does every path start from a fresh, sorted list of n cards?"
                )
    counts = attempt(4).values()
    return f"With 4 cards, the 256 paths give an order from {min(counts)} to {max(counts)} times."
