"""Exercises for lesson 02, four shuffles."""

from collections import Counter
from itertools import product
from unittest.mock import Mock

from numpy.random import Generator, default_rng

from cardlab.adapter import adapt
from cardlab.exercises.checker import Attempt, Mistakes, Wrong, exercise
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
    def overwrite(cards: list[int], i: int, j: int) -> None:
        cards[i] = cards[j]

    mistakes: Mistakes = {
        "The list that you were given never changes.": lambda cards, i, j: None,
        "One card is overwritten before it has been moved.": overwrite,
    }
    inputs = ([7, 8], 0, 1), ([7, 8, 9], 2, 0), ([7, 8, 9], 1, 1), ([5, 6, 7, 8], 1, 2)
    attempt.agrees(inputs, mistakes, lambda result, cards: cards, "left the list as")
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


@exercise(
    my_shuffle,
    "Start from the naive swap. Once position i has its card, nothing may touch it again.",
    "rng.integers(low, high) draws from low up to high - 1.",
    "Draw j from i to the end. Keep i itself among the choices.",
)
def _(attempt: Attempt) -> str:
    praise, rng = must_be_fair(attempt), Mock(wraps=default_rng(0))  # a Mock records its calls
    attempt.run(adapt(attempt.function), list(range(10)), rng)
    draws = [
        name
        for name, args, options in rng.method_calls
        if name not in ("shuffle", "permutation", "permuted")
        and (name != "choice" or len(args) + len(options) == 1)  # with a size, it can shuffle
    ]
    names = getattr(getattr(attempt.function, "__code__", None), "co_names", ())
    if not draws and not {"integers", "randint", "randrange"} & set(names):
        cause = "Make the draws yourself, with rng.integers, and use no ready-made shuffle."
        raise Wrong("It is fair, but the task is one draw for each position.", cause)
    if len(draws) > 10:
        raise Wrong(f"It is fair, but takes {len(draws)} draws for 10 cards, not one for each.")
    return praise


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
    mistakes: Mistakes = {
        "The keys should be tuples, such as (0, 2, 1).": (
            lambda n: {str(list(order)): paths for order, paths in count_paths(n).items()}
        ),
        "Count every path that leads to an order.": lambda n: dict.fromkeys(count_paths(n), 1),
    }
    attempt.agrees([2, 3, 4], mistakes)
    counts = count_paths(4).values()
    return f"With 4 cards, the 256 paths give an order from {min(counts)} to {max(counts)} times."
