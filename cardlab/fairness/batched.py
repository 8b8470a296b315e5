"""Shuffled decks by the thousand, as an array [position, run]: position i of every deck is a row.

A built-in shuffle is run by its twin, on a whole batch at once. Any other shuffle is run one deck
at a time.
"""

from array import array
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import Seed, checked_cards, generator, whole_number
from cardlab.fairness.twins import TWINS, Decks, Twin

BATCH_RUNS = (2048, 16_384)
MOST_KEPT = 250_000_000  # cards, at two bytes each


class Batch:
    """Shuffled decks, and what several tests need to know about them."""

    def __init__(self, decks: Decks) -> None:
        self.decks = decks
        self.runs = decks.shape[1]
        self.held: Decks | None = None  # for deals: [kind, hand], once a test has counted it

    @cached_property
    def places(self) -> Decks:
        """The inverse of each deck, [card, run]: where each card has landed."""
        places = np.empty(self.decks.shape, self.decks.dtype)
        cells = self.decks * np.int32(self.runs)  # each card's cell in the flat array
        cells += np.arange(self.runs, dtype=np.int32)
        for position, row in enumerate(cells):
            places.ravel()[row.astype(np.intp)] = position
        return places


def many_orders(shuffle: Shuffle, cards: int, runs: int, seed: Seed = None) -> NDArray[np.int16]:
    """Shuffle a sorted deck `runs` times, and keep the results: an array with a row for each.

    >>> from cardlab import shuffles
    >>> many_orders(shuffles.riffle, cards=52, runs=1000).shape
    (1000, 52)
    """
    cards = checked_cards(cards)
    runs = whole_number(runs, "The number of runs to keep", 1, MOST_KEPT // cards)
    orders = np.empty((runs, cards), np.int16)
    batches = shuffled_batches(shuffle, cards, runs, generator(seed))
    for part, decks in zip(parts_of(runs, cards), batches, strict=True):
        orders[part] = decks.T
    return orders


def parts_of(runs: int, cards: int) -> list[slice]:
    """The runs, in batches that fit the processor's cache."""
    size = int(np.clip(2**19 // cards, *BATCH_RUNS))
    return [slice(start, min(start + size, runs)) for start in range(0, runs, size)]


def shuffled_batches(shuffle: Shuffle, cards: int, runs: int, rng: Generator) -> Iterator[Decks]:
    """So many shuffles of a sorted deck, a batch at a time."""
    if twin := twin_of(shuffle):
        shuffle([0, 1], np.random.default_rng(0))  # the plain version refuses bad options
        return twin_batches(twin, cards, runs, rng)
    return (_one_by_one(shuffle, cards, range(runs)[part], rng) for part in parts_of(runs, cards))


def twin_batches(twin: Twin, cards: int, runs: int, rng: Generator) -> Iterator[Decks]:
    for part in parts_of(runs, cards):
        decks = sorted_decks(cards, part.stop - part.start)
        twin(decks, *rng.spawn(1))
        yield decks


def _one_by_one(shuffle: Shuffle, cards: int, runs: range, rng: Generator) -> Decks:
    def check(order: list[int], run: int) -> list[int]:
        return checked(order, cards, f"In run {run + 1:,}, {name_of(shuffle)}")

    shuffled = adapt(shuffle)
    start = list(range(cards))
    kept = array("H")
    for run in runs:
        order = shuffled(start.copy(), rng)
        if len(order) != cards:
            check(order, run)  # raises an error that names the fault
        try:
            kept.fromlist(order)
        except (TypeError, OverflowError):
            kept.fromlist(check(order, run))
    # Checking the whole batch at once costs a tenth of checking each deck in the loop.
    orders = np.frombuffer(kept, np.uint16).reshape(-1, cards)
    spoiled = (np.sort(orders) != start).any(axis=1)
    for i in np.flatnonzero(spoiled):
        check(orders[i].tolist(), runs[i])
    return np.ascontiguousarray(orders.T, np.min_scalar_type(cards))


def sorted_decks(cards: int, runs: int) -> Decks:
    """`runs` decks in order, in the smallest type that holds them: less memory is more speed."""
    deck = np.arange(cards, dtype=np.min_scalar_type(cards))
    return np.broadcast_to(deck[:, np.newaxis], (cards, runs)).copy()


def twin_of(shuffle: Shuffle) -> Twin | None:
    """The twin of a built-in shuffle, or of a `partial` of one, if it has a twin."""
    if isinstance(shuffle, partial):
        twin = twin_of(shuffle.func)
        if twin is None or shuffle.args or "rng" in shuffle.keywords:
            return None
        return partial(twin, **shuffle.keywords)
    for plain, twin in TWINS.items():  # not TWINS.get, since a shuffle need not be hashable
        if plain is shuffle:
            return twin
    return None
