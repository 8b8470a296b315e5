"""Ways to shuffle, good and bad. Each reorders the list `cards` in place.

`rng` is a numpy random generator: `rng.integers(n)` draws one of 0, 1, ..., n - 1.

>>> import numpy as np
>>> cards = [0, 1, 2, 3, 4]
>>> fisher_yates(cards, np.random.default_rng(1))
>>> sorted(cards) == [0, 1, 2, 3, 4] != cards
True
"""

import bisect
import random
import time
from collections.abc import Callable
from functools import cmp_to_key
from itertools import pairwise

from numpy.random import Generator

from cardlab.arguments import whole_number

__all__ = [  # noqa: RUF022 (in the order of the lessons, which menus follow)
    "rejection",
    "random_swaps",
    "naive_swap",
    "library_shuffle",
    "fisher_yates",
    "sattolo",
    "cut",
    "riffle",
    "overhand",
    "random_comparator",
    "random_keys",
    "modulo_bias",
    "small_seed",
    "fixed_seed",
    "clock_seed",
    "even_only",
    "METHODS",
]

# The shuffles of lesson 02, and one relative.


def rejection(cards: list[int], rng: Generator) -> None:
    """Draw a card. If it is already taken, draw again."""
    spread = cards.copy()
    taken = set()  # the positions drawn so far
    cards.clear()
    while len(cards) < len(spread):
        i = rng.integers(len(spread))
        if i not in taken:
            taken.add(i)
            cards.append(spread[i])


def random_swaps(
    cards: list[int],
    rng: Generator,
    swaps: int | None = None,
) -> None:
    """Swap two random positions, `swaps` times."""
    if swaps is None:
        swaps = len(cards)
    whole_number(swaps, "swaps", low=0)  # refuses a bad argument

    for _ in range(swaps):
        i, j = rng.integers(len(cards), size=2)  # two positions
        cards[i], cards[j] = cards[j], cards[i]


def naive_swap(cards: list[int], rng: Generator) -> None:
    """Swap each position in turn with any position."""
    for i in range(len(cards)):
        j = rng.integers(len(cards))
        cards[i], cards[j] = cards[j], cards[i]


def library_shuffle(cards: list[int], rng: Generator) -> None:
    """Let numpy do it."""
    rng.shuffle(cards)


def fisher_yates(cards: list[int], rng: Generator) -> None:
    """From the last position down, swap with one at or before it."""
    last = len(cards) - 1
    for i in range(last, 0, -1):  # last, last - 1, ..., 1
        j = rng.integers(i + 1)  # one of 0, 1, ..., i
        cards[i], cards[j] = cards[j], cards[i]


def sattolo(cards: list[int], rng: Generator) -> None:
    """From the last position down, swap with one before it."""
    last = len(cards) - 1
    for i in range(last, 0, -1):
        j = rng.integers(i)  # one of 0, 1, ..., i - 1
        cards[i], cards[j] = cards[j], cards[i]


# Shuffling by hand.


def cut(cards: list[int], rng: Generator) -> None:
    """Lift off some cards, perhaps none, and put them underneath."""
    lifted = rng.integers(len(cards))
    cards[:] = cards[lifted:] + cards[:lifted]


def riffle(cards: list[int], rng: Generator, times: int = 1) -> None:
    """Cut near the middle and let the halves fall together.

    A coin for each position says which half its card falls from. This
    is the Gilbert-Shannon-Reeds model.
    """
    whole_number(times, "times", low=0)  # refuses a bad argument

    for _ in range(times):
        coins = rng.integers(2, size=len(cards)).tolist()
        middle = coins.count(0)
        halves = [cards[:middle], cards[middle:]]
        cards[:] = [halves[coin].pop(0) for coin in coins]


def overhand(cards: list[int], rng: Generator, times: int = 1) -> None:
    """Slide packets of about five cards off the top, onto a new pile."""
    whole_number(times, "times", low=0)  # refuses a bad argument

    for _ in range(times):
        # Roll for each gap between two cards. A 0 ends a packet there.
        rolls = rng.integers(5, size=len(cards) - 1)
        breaks = [i + 1 for i, roll in enumerate(rolls) if roll == 0]
        pile: list[int] = []
        for start, end in pairwise([0, *breaks, len(cards)]):
            pile = cards[start:end] + pile
        cards[:] = pile


# The classic bugs of lesson 07.


def random_comparator(cards: list[int], rng: Generator) -> None:
    """Sort the cards, but toss a coin to say which of two comes first."""

    def toss(a: int, b: int) -> int:
        return -1 if rng.integers(2) else 1

    # list.sort compares different pairs in different versions of Python.
    # insort, which puts one card into a sorted list, does not.
    key = cmp_to_key(toss)
    unsorted = cards.copy()
    cards.clear()
    for card in unsorted:
        bisect.insort(cards, card, key=key)


def random_keys(cards: list[int], rng: Generator, keys: int = 1000) -> None:
    """Sort the cards by random keys. Cards that tie keep their order."""
    keys = whole_number(keys, "keys", low=1, high=2**62)

    drawn = rng.integers(keys, size=len(cards))
    positions = drawn.argsort(kind="stable")
    cards[:] = [cards[i] for i in positions]


def modulo_bias(cards: list[int], rng: Generator, bits: int = 8) -> None:
    """Fisher-Yates with `rand() % n`, where rand() has 2**bits values."""
    bits = whole_number(bits, "bits", low=1, high=62)

    last = len(cards) - 1
    for i in range(last, 0, -1):
        j = rng.integers(2**bits) % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]


def small_seed(cards: list[int], rng: Generator, bits: int = 16) -> None:
    """A good shuffle, started from one of only 2**bits seeds."""
    bits = whole_number(bits, "bits", low=1, high=62)

    seed = int(rng.integers(2**bits))
    generator = random.Random(seed)
    generator.shuffle(cards)


def fixed_seed(cards: list[int], rng: Generator) -> None:
    """A good shuffle, seeded on every call with the same number."""
    generator = random.Random(42)
    generator.shuffle(cards)


def clock_seed(
    cards: list[int],
    rng: Generator,
    clock: Callable[[], float] = time.time,
) -> None:
    """A good shuffle, seeded on every call with the time in seconds."""
    seed = int(clock())
    generator = random.Random(seed)
    generator.shuffle(cards)


def even_only(cards: list[int], rng: Generator) -> None:
    """Fisher-Yates, plus one more swap if it made an odd number of them."""
    swaps = 0
    last = len(cards) - 1
    for i in range(last, 0, -1):
        j = int(rng.integers(i + 1))
        cards[i], cards[j] = cards[j], cards[i]
        if i != j:
            swaps += 1
    if swaps % 2 == 1:
        cards[0], cards[1] = cards[1], cards[0]


METHODS: dict[str, Callable[..., None]] = {
    name: globals()[name] for name in __all__ if name != "METHODS"
}
