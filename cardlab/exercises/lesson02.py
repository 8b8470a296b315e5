"""Exercises for lesson 02, four shuffles."""

from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import perm
from typing import Any
from unittest.mock import Mock

import numpy as np
from numpy.random import Generator, default_rng
from scipy import stats

from cardlab.adapter import adapt
from cardlab.exercises.attempt import Attempt, Function, Mistakes, Wrong
from cardlab.exercises.fair_shuffle import FALSE_ALARM, must_be_fair
from cardlab.exercises.registry import exercise
from cardlab.exercises.values import show
from cardlab.fairness.exact import TooUnlikely, every_path

READY_MADE = {"shuffle", "permutation", "permuted", "sample"}
SINGLE_DRAWS = {"integers", "randint", "randrange", "choice", "random"}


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
    inputs = [([7, 8], 0, 1), ([7, 8, 9], 2, 0), ([7, 8, 9], 1, 1), ([5, 6, 7, 8], 1, 2)]
    for cards in [4], [1, 0], [2, 0, 1], [5, 9, 5, 9], [3, 0, 4, 1, 2]:
        inputs += [(cards, i, j) for i, j in product(range(len(cards)), repeat=2)]
    rng = default_rng(0)
    for i, j in [(0, 53), *rng.integers(54, size=(20, 2)).tolist()]:
        inputs.append((rng.permutation(54).tolist(), i, j))
    attempt.agrees(inputs, mistakes, lambda result, cards: cards, "left the list as")
    return "It works for any two positions, even when i and j are the same."


def mended_rejection(cards: list[int], rng: Generator) -> list[int]:
    """Return the cards in a random order, by drawing until each has been taken."""
    taken: list[Any] = []
    while len(taken) < len(cards):
        i = rng.integers(len(cards))
        if i not in taken:
            taken.append(i)
    return [cards[i] for i in taken]


exercise(
    mended_rejection,
    "With 3 cards, which positions can the broken version draw?",
    "rng.integers(n) already stops at n - 1, so the last card can never be taken.",
)(must_be_fair)


def my_shuffle(cards: list[int], rng: Generator) -> None:
    """Swap each position, from the first, with itself or a later one."""
    for i in range(len(cards) - 1):
        j = rng.integers(i, len(cards))
        cards[i], cards[j] = cards[j], cards[i]


@exercise(
    my_shuffle,
    "Start from the naive swap. Once position i has its card, no later swap may change it.",
    "rng.integers(low, high) draws from low up to high - 1.",
    "Draw j from i to the end. Keep i itself among the choices.",
)
def _(attempt: Attempt) -> str:
    praise = must_be_fair(attempt)
    rng = Mock(wraps=default_rng(0))  # a Mock records its calls
    attempt.run(adapt(attempt.function), list(range(10)), rng)
    draws = rng.method_calls
    ready_made = any(_is_a_whole_shuffle(*draw) for draw in draws)
    if ready_made or not (draws or _draws_elsewhere(attempt.function)):
        cause = "Make the draws yourself, with rng.integers, and use no ready-made shuffle."
        raise Wrong("It is fair, but the task is one draw for each position.", cause)
    if len(draws) > 10:
        raise Wrong(f"It is fair, but takes {len(draws)} draws for 10 cards, not one for each.")
    return praise


def _is_a_whole_shuffle(method: str, args: tuple[Any, ...], options: dict[str, Any]) -> bool:
    """Can this call of a generator's method choose more than one card?"""
    if method == "choice":
        size = args[1] if len(args) > 1 else options.get("size")
        return size not in (None, 1)
    return method in READY_MADE


def _draws_elsewhere(function: Function) -> bool:
    """Draws such as random.randint are right too. They cannot be recorded, so look for names."""
    code = getattr(function, "__code__", None)
    names = set(code.co_names if code else ())
    return bool(names & SINGLE_DRAWS) and not names & READY_MADE


def _always_three_cards(n: int) -> dict[tuple[int, ...], int]:
    """What count_paths gives if it calls the lesson's `follow`."""
    if n > 3:
        raise IndexError
    return {(*order, *range(n, 3)): paths for order, paths in count_paths(n).items()}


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
        "follow always uses three cards. Start from list(range(n)).": _always_three_cards,
    }
    attempt.agrees([2, 3, 4, 5], mistakes)
    counts = count_paths(4).values()
    return f"With 4 cards there are 256 paths. Each order gets from {min(counts)} to {max(counts)}."


def random_hand(deck: list[int], size: int, rng: Generator) -> list[int]:
    """A random hand of `size` cards, with one draw for each. The deck is left as it was."""
    remaining = deck.copy()
    hand = []
    for _ in range(size):
        i = rng.integers(len(remaining))
        hand.append(remaining.pop(i))
    return hand


@exercise(
    random_hand,
    "Work on a copy of the deck, so that the deck itself does not change.",
    "Draw a position among the cards that remain, and move that card from the copy to the hand.",
)
def _(attempt: Attempt) -> str:
    attempt.seconds = 2
    rng = default_rng(0)
    for cards, size in [(4, 2), (3, 3), (1, 1), (5, 1), (52, 5), (52, 13), (52, 52)] * 20:
        _must_draw_once_for_each(attempt, cards, size, rng)
    for cards, size in (3, 2), (2, 1), (3, 1), (3, 3), (4, 2), (4, 4), (5, 3), (54, 1), (13, 2):
        _must_be_equally_likely(attempt, cards, size)
    hands = np.array([_hand(attempt, 52, 13, rng) for _ in range(1040)])
    for position in range(13):
        counts = np.bincount(hands[:, position], minlength=54)[-52:]
        if stats.chisquare(counts).pvalue < FALSE_ALARM:
            raise Wrong(
                f"In 1,040 hands of 13 from 52 cards, one card came {counts.max()} times at "
                f"position {position}, and another only {counts.min()}. The expected count is 20."
            )
    return "Every hand has the same probability, and the deck is unchanged."


def _hand(attempt: Attempt, cards: int, size: int, rng: Any) -> tuple[int, ...]:
    """One of the attempt's hands, from the highest cards, which differ from their positions."""
    deck = list(reversed(range(54 - cards, 54)))
    given = deck.copy()
    hand = attempt(given, size, rng, wanted="a list")
    if given != deck:
        raise Wrong(f"{attempt.last} changed the deck.", "Work on a copy: deck.copy().")
    if len(hand) != size or len(set(hand) & set(deck)) != size:
        wanted = f"{size} of the deck's cards, all different"
        raise Wrong(f"{attempt.last} gave {show(hand)}, but it should give {wanted}.")
    return tuple(map(int, hand))


def _must_draw_once_for_each(attempt: Attempt, cards: int, size: int, rng: Generator) -> None:
    watched = Mock(wraps=rng)
    _hand(attempt, cards, size, watched)
    methods = [method for method, args, options in watched.method_calls]
    for method in methods:
        if method != "integers":
            raise Wrong(f"{attempt.last} used rng.{method}.", "Draw with rng.integers only.")
    fewest = size - 1 if size == cards else size  # the deck's last card needs no draw
    if not fewest <= len(methods) <= size:
        seen = f"{attempt.last} made {len(methods)} calls of rng.integers, not {size}."
        raise Wrong(seen, "Make exactly one draw for each card of the hand.")


def _must_be_equally_likely(attempt: Attempt, cards: int, size: int) -> None:
    odds: defaultdict[tuple[int, ...], Fraction] = defaultdict(Fraction)
    fair = Fraction(1, perm(cards, size))
    for path in every_path(limit=4000):
        with suppress(TooUnlikely):
            hand = _hand(attempt, cards, size, path)
            odds[hand] += Fraction(1, path.one_in)
    for hand, probability in odds.items():
        if probability > fair:
            seen = f"{attempt.last} gives {list(hand)} with probability {probability}."
            raise Wrong(f"{seen} Each hand, in each order, should have probability {fair}.")
