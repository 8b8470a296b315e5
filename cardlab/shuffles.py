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
    "clock_seed",
    "even_only",
    "METHODS",
]

# The four methods of lesson 02, and two relatives.


def rejection(cards: list[int], rng: Generator) -> None:
    """Method 1: draw a card, and draw again if it is already taken."""
    spread, taken = cards.copy(), set()
    cards.clear()
    while len(cards) < len(spread):
        i = rng.integers(len(spread))
        if i not in taken:
            taken.add(i)
            cards.append(spread[i])


def random_swaps(cards: list[int], rng: Generator, swaps: int | None = None) -> None:
    """Method 2: swap two random positions, `swaps` times."""
    if swaps is None:
        swaps = len(cards)
    for _ in range(whole_number(swaps, "swaps", 0)):
        i, j = rng.integers(len(cards), size=2)
        cards[i], cards[j] = cards[j], cards[i]


def naive_swap(cards: list[int], rng: Generator) -> None:
    """Method 3: swap each position in turn with any position."""
    for i in range(len(cards)):
        j = rng.integers(len(cards))
        cards[i], cards[j] = cards[j], cards[i]


def library_shuffle(cards: list[int], rng: Generator) -> None:
    """Method 4: let the library do it."""
    rng.shuffle(cards)


def fisher_yates(cards: list[int], rng: Generator) -> None:
    """From the last position down, swap with one at or before it."""
    for i in range(len(cards) - 1, 0, -1):
        j = rng.integers(i + 1)
        cards[i], cards[j] = cards[j], cards[i]


def sattolo(cards: list[int], rng: Generator) -> None:
    """From the last position down, swap with one before it."""
    for i in range(len(cards) - 1, 0, -1):
        j = rng.integers(i)
        cards[i], cards[j] = cards[j], cards[i]


# What hands do.


def cut(cards: list[int], rng: Generator) -> None:
    """Lift off a random number of cards, perhaps none, and put them underneath."""
    lifted = rng.integers(len(cards))
    cards[:] = cards[lifted:] + cards[:lifted]


def riffle(cards: list[int], rng: Generator, times: int = 1) -> None:
    """Cut near the middle and let the halves fall together (Gilbert-Shannon-Reeds).

    A coin for each position says which half its card falls from.
    """
    for _ in range(whole_number(times, "times", 0)):
        coins = rng.integers(2, size=len(cards)).tolist()
        middle = coins.count(0)
        halves = cards[:middle], cards[middle:]
        cards[:] = [halves[coin].pop(0) for coin in coins]


def overhand(cards: list[int], rng: Generator, times: int = 1) -> None:
    """Slide packets of about five cards off the top, each landing on the one before."""
    for _ in range(whole_number(times, "times", 0)):
        rolls = rng.integers(5, size=len(cards) - 1)  # a 0 breaks the deck under that card
        breaks = [i + 1 for i, roll in enumerate(rolls) if roll == 0]
        packets = [cards[a:b] for a, b in zip([0, *breaks], [*breaks, len(cards)], strict=True)]
        cards[:] = [card for packet in reversed(packets) for card in packet]


# The classic bugs of lesson 07.


def random_comparator(cards: list[int], rng: Generator) -> None:
    """Sort the cards, but toss a coin whenever the sort asks which of two comes first."""
    coin = cmp_to_key(lambda a, b: -1 if rng.integers(2) else 1)
    # list.sort asks different questions in different versions of Python; insort does not.
    unsorted = cards.copy()
    cards.clear()
    for card in unsorted:
        bisect.insort(cards, card, key=coin)


def random_keys(cards: list[int], rng: Generator, keys: int = 1000) -> None:
    """Give each card a random key and sort by it. Cards that tie stay in their old order."""
    key = rng.integers(whole_number(keys, "keys", 1, 2**62), size=len(cards))
    cards[:] = [cards[i] for i in key.argsort(kind="stable")]


def modulo_bias(cards: list[int], rng: Generator, bits: int = 8) -> None:
    """Fisher-Yates with `rand() % n`, where rand() has only 2**bits values."""
    values = 2 ** whole_number(bits, "bits", 1, 62)
    for i in range(len(cards) - 1, 0, -1):
        j = rng.integers(values) % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]


def small_seed(cards: list[int], rng: Generator, bits: int = 16) -> None:
    """A good shuffle, started from one of only 2**bits seeds."""
    seed = int(rng.integers(2 ** whole_number(bits, "bits", 1, 62)))
    random.Random(seed).shuffle(cards)


def clock_seed(cards: list[int], rng: Generator, clock: Callable[[], float] = time.time) -> None:
    """A good shuffle, seeded on every call with the time in seconds."""
    random.Random(int(clock())).shuffle(cards)


def even_only(cards: list[int], rng: Generator) -> None:
    """Fisher-Yates, plus one more swap if it made an odd number of them."""
    swaps = 0
    for i in range(len(cards) - 1, 0, -1):
        j = int(rng.integers(i + 1))
        cards[i], cards[j] = cards[j], cards[i]
        if i != j:
            swaps += 1
    if swaps % 2 == 1:
        cards[0], cards[1] = cards[1], cards[0]


METHODS: dict[str, Callable[..., None]] = {
    name: globals()[name] for name in __all__ if name != "METHODS"
}
