"""Exercises for lesson 02, four shuffles, and the check that a reader's shuffle is fair."""

from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import factorial, lcm, perm
from typing import Any
from unittest.mock import Mock

import numpy as np
from numpy.random import Generator, default_rng

from cardlab.adapter import adapt
from cardlab.cards import flaw_in
from cardlab.exercises.checker import Attempt, Function, Mistakes, Wrong, exercise, first_true, show
from cardlab.fairness import Odds, audit, exact_odds, many_orders
from cardlab.fairness.exact import every_path

BAD_LUCK = 1e-7  # how often one experiment fails a fair shuffle
SIZES = 3, 2, 4, 5, 52  # three cards first, since they make the clearest example


def must_be_fair(attempt: Attempt) -> str:
    """Raise Wrong with a small deck that shows a fault, or say how the shuffle was tested."""
    attempt.seconds, adapted = 2, adapt(attempt.function)

    def shuffle(cards: list[int], rng: np.random.Generator) -> list[int]:
        before = cards.copy()
        after: list[int] = attempt.run(adapted, cards, rng)
        if flaw := flaw_in(after, before, str):
            raise Wrong(f"{attempt.last} gave {show(after)}, which has {flaw}.")
        return after

    rng, odds = np.random.default_rng(0), {}
    for cards in sorted(SIZES * 20):  # cards that are not their own positions show a mix-up
        shuffle(list(range(100, 100 + cards)), rng)
    for cards in SIZES[:-1]:
        with suppress(ValueError, Wrong):  # its draws cannot be listed, so an experiment must do
            if not (exact := exact_odds(shuffle, cards, limit=4000)).unexplored:
                odds[cards] = exact
    for cards in SIZES:
        if seen := _uneven(odds[cards], cards) if cards in odds else _biased(shuffle, cards):
            raise Wrong(seen, _cause(shuffle, odds))
    if len(odds) == len(SIZES[:-1]):
        return "Every order of 2 to 5 cards has exactly the same chance, and 52 cards show no bias."
    return "No bias found in thousands of shuffles of 2 to 52 cards."


def _uneven(odds: Odds, cards: int) -> str:
    fair, worst = Fraction(1, factorial(cards)), max(odds, key=lambda order: odds[order])
    if odds[worst] == fair:
        return ""
    share = f"in {odds[worst] * odds.paths} of {odds.paths} paths"
    if odds.paths == 1 or odds.paths % lcm(*(chance.denominator for chance in odds.values())):
        share = f"with chance {odds[worst]}"
    order = " ".join(map(str, worst))
    return f"With {cards} cards your shuffle gives {order} {share}; each order should have {fair}."


def _biased(shuffle: Function, cards: int) -> str:
    runs = 2000 if cards < 10 else 150
    report = audit(shuffle, cards, runs, seed=0, alpha=BAD_LUCK)
    if not report.biased:
        return ""
    return f"{runs:,} shuffles of {cards} cards show bias. {report.tests[report.failed[0]].finding}"


def _cause(shuffle: Function, odds: dict[int, Odds]) -> str:
    """The known mistake that the shuffle makes with every size of deck, if there is one."""
    samples = [many_orders(shuffle, cards, 200, seed=0) for cards in SIZES]
    stays = [orders == np.arange(orders.shape[1]) for orders in samples]
    repeats = all((orders == orders[0]).all() for orders in samples)
    jumbled = len(set(np.diff(samples[-1][0]))) > 20  # as no cut or reversal would leave it
    whole_deck = [n in odds and odds[n].paths in (n**n, n ** (n - 1)) for n in SIZES[:-1]]
    causes = {
        "The cards never move. Change the list itself, or return the new order.": all(
            stayed.all() for stayed in stays
        ),
        "A fixed seed gives the same order on every call. Draw from the rng that you are given.": (
            repeats and jumbled
        ),
        "It gives the same order on every call. Let draws from rng decide.": repeats,
        "You never leave a card where it was, but a fair shuffle sometimes does.": not any(
            stayed.any() for stayed in stays
        ),
        "The card at position 0 never moves.": all(stayed[:, 0].all() for stayed in stays),
        "The last card never moves.": all(stayed[:, -1].all() for stayed in stays),
        "You pick from the whole deck at every step, even the settled cards.": all(whole_deck),
    }
    return first_true(causes)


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

    def deal(cards: int, size: int, rng: Any) -> tuple[int, ...]:
        deck = list(range(100, 100 + cards))
        given = deck.copy()
        hand = attempt(given, size, rng, wanted="a list")
        if given != deck:
            raise Wrong(f"{attempt.last} changed the deck.", "Work on a copy: deck.copy().")
        if len(hand) != size or len(set(hand) & set(deck)) != size:
            wanted = f"{size} of the deck's cards, all different"
            raise Wrong(f"{attempt.last} gave {show(hand)}, but it should give {wanted}.")
        return tuple(hand)

    rng = default_rng(0)
    for cards, size in [(4, 2), (3, 3), (1, 1), (5, 1), (52, 5), (52, 13), (52, 52)] * 20:
        watched = Mock(wraps=rng)
        deal(cards, size, watched)
        draws = [name for name, args, options in watched.method_calls]
        if set(draws) - {"integers"}:
            other = min(set(draws) - {"integers"})
            raise Wrong(f"{attempt.last} used rng.{other}.", "Draw with rng.integers only.")
        if len(draws) != size and not len(draws) + 1 == size == cards:
            seen = f"{attempt.last} called rng.integers {len(draws)} times, not {size}."
            raise Wrong(seen, "Make exactly one draw for each card of the hand.")
    for cards, size in (3, 2), (2, 1), (3, 1), (3, 3), (4, 2), (4, 4), (5, 3), (52, 1), (13, 2):
        odds: defaultdict[tuple[int, ...], Fraction] = defaultdict(Fraction)
        for path in every_path(limit=10_000):
            hand = deal(cards, size, path)
            odds[hand] += Fraction(1, path.one_in)
        likeliest = max(odds, key=lambda hand: odds[hand])
        fair = Fraction(1, perm(cards, size))
        if odds[likeliest] != fair:
            seen = f"{attempt.last} gives {list(likeliest)} with probability {odds[likeliest]}."
            raise Wrong(f"{seen} Each hand should have probability {fair}.")
    return "Every hand has exactly the same probability, and the deck is unchanged."
