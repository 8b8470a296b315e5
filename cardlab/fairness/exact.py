"""Exact odds, found by running a shuffle down every possible sequence of draws."""

import random
import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import checked_cards, whole_number
from cardlab.fairness.paths import ScriptedRng, TooUnlikely, every_path
from cardlab.fairness.wording import text_table

__all__ = ["Odds", "TooUnlikely", "every_path", "exact_odds", "odds_without_waiting"]

Order = tuple[int, ...]
MOST_PATHS = 2**20
SAMPLE_PATHS = 40
MOST_SHOWN = 24
CANNOT_LIST = "so its paths cannot be listed. Draw only from a second parameter, rng, or use audit."


class Odds(dict[Order, Fraction]):
    """The probability of each order. An order that never comes up is absent, and reads as 0.

    `paths` is how many sequences of draws were followed to the end, and `unexplored` is the
    probability of all the others, which is 0 unless some paths were too unlikely to follow.
    """

    paths = 0
    unexplored = Fraction(0)

    def __missing__(self, order: Order) -> Fraction:
        return Fraction(0)

    def __repr__(self) -> str:
        rows = [("order", "probability", "percent")]
        for order, probability in list(self.items())[:MOST_SHOWN]:
            cards = " ".join(map(str, order))
            rows.append((cards, str(probability), f"{float(probability):.2%}"))
        text = text_table(rows)
        if len(self) > MOST_SHOWN:
            text += f"\n  and {len(self) - MOST_SHOWN:,} more orders"
        if self.unexplored:
            rest = float(self.unexplored)
            text += f"\nThe paths that are too long to follow have a probability of {rest:.2g}."
        return text


def exact_odds(shuffle: Shuffle, cards: int = 3, limit: int = MOST_PATHS) -> Odds:
    """The exact probability of every order, for a shuffle that draws whole numbers from `rng`.

    >>> from cardlab import shuffles
    >>> exact_odds(shuffles.naive_swap)[0, 2, 1]
    Fraction(5, 27)

    A path is followed for as long as its probability is at least 1 in `limit`. We assume that a
    shuffle takes all its randomness from `rng` if each path, followed twice, ends in the same way.
    """
    odds = odds_without_waiting(shuffle, cards, limit)
    if odds.paths == 1:  # it draws nothing from rng
        refuse_if_time_matters(shuffle, cards)
    return odds


def odds_without_waiting(shuffle: Shuffle, cards: int, limit: int) -> Odds:
    """`exact_odds`, except that a shuffle seeded by the clock may seem to have only one order."""
    limit = whole_number(limit, "The limit", 1, MOST_PATHS)
    walker = Walker(shuffle, checked_cards(cards), limit)
    walker.try_a_sample()

    finished: Counter[tuple[Order, int]] = Counter()
    odds = Odds()
    for rng in every_path(limit):
        order = walker.follow_twice(rng)
        if order is None:
            odds.unexplored += Fraction(1, rng.one_in)
        else:
            finished[order, rng.one_in] += 1  # counting is quicker than adding fractions
    for (order, one_in), paths in sorted(finished.items()):
        odds[order] += Fraction(paths, one_in)
    odds.paths = finished.total()
    return odds


class Walker:
    """Takes one shuffle down the paths that it is given."""

    def __init__(self, shuffle: Shuffle, cards: int, limit: int) -> None:
        self.shuffled = adapt(shuffle)
        self.name = name_of(shuffle)
        self.cards = cards
        self.limit = limit

    def follow(self, rng: ScriptedRng) -> Order | None:
        """The order at the end of one path, or None if the path is too unlikely to finish."""
        with suppress(TooUnlikely):
            try:
                order = self.shuffled(list(range(self.cards)), rng)
            finally:
                rng.raise_if_stopped()  # the shuffle's own `except` may have swallowed it
            return tuple(checked(order, self.cards, self.name))
        return None

    def follow_twice(self, rng: ScriptedRng) -> Order | None:
        """The same draws must give the same order, or else something other than rng decides it."""
        order = self.follow(rng)
        again = ScriptedRng(rng.script.copy(), self.limit)
        if self.follow(again) != order or again.options != rng.options:
            raise ValueError(
                f"{self.name} takes randomness from somewhere other than rng, {CANNOT_LIST}"
            )
        return order

    def try_a_sample(self) -> None:
        """Follow a few random paths, to refuse at once a shuffle that has too many.

        This also repeats a shuffle with very few paths, where two runs could agree by accident.
        """
        sampler = random.Random(0)
        paths = [ScriptedRng([], self.limit, sampler.randrange) for _ in range(SAMPLE_PATHS)]
        orders = [self.follow_twice(rng) for rng in paths]
        if orders.count(None) > SAMPLE_PATHS / 2:
            raise ValueError(
                f"{self.name} has more than {self.limit:,} paths for {self.cards} cards, which is "
                "the limit. Use fewer cards, or use audit."
            )


def refuse_if_time_matters(shuffle: Shuffle, cards: int) -> None:
    """Run a shuffle that never draws from `rng` now, and again a second later."""

    def order_of(size: int) -> Order | None:
        with suppress(Exception):  # it may have been written for one size of deck only
            return Walker(shuffle, size, limit=1).follow(ScriptedRng([], limit=1))
        return None

    sizes = [cards, 52]  # a few cards can fall into the same order again by accident; 52 do not
    before = [order_of(size) for size in sizes]
    time.sleep(1)
    after = [order_of(size) for size in sizes]
    if after != before:
        raise ValueError(
            f"{name_of(shuffle)} gave another order a second later. It probably reads the clock, "
            f"{CANNOT_LIST}"
        )
