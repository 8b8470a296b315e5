"""Exact odds, found by running a shuffle down every possible sequence of draws.

A path is one such sequence. A coin and then a three-sided die have six:

>>> [f"{rng.integers(2)}{rng.integers(3)}" for rng in every_path(limit=100)]
['00', '01', '02', '10', '11', '12']
"""

from __future__ import annotations

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import checked_cards, whole_number
from cardlab.fairness.wording import text_table

Order = tuple[int, ...]
MOST_PATHS = 2**20
SAMPLE_PATHS = 40
MOST_SHOWN = 24
CANNOT_LIST = "so its paths cannot be listed. Draw only from a second parameter, rng, or use audit."
MOST_DRAWS = 10_000
REAL = np.random.default_rng(0)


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


# A stand-in for `rng`, which leads a shuffle down each path in turn.


def every_path(limit: int) -> Iterator[ScriptedRng]:
    """An rng for each path. Use each one before asking for the next.

    The paths are counted through like the digits of a number: add one to the last draw that has
    a further outcome, and start all the draws after it again from 0.
    """
    script: list[int] = []
    while True:
        rng = ScriptedRng(script, limit)
        yield rng
        unfinished = [i for i, options in enumerate(rng.options) if script[i] + 1 < options]
        if not unfinished:
            return
        last = unfinished[-1]
        script = [*script[:last], script[last] + 1]


class TooUnlikely(BaseException):
    """Ends a path. It is no Exception, so that `except Exception` in a shuffle lets it by."""


class ScriptedRng(np.random.Generator):
    """Stands in for a numpy Generator. Its draws follow a script, which grows as it runs out.

    A real generator makes each call first, so that numpy's own rules refuse bad arguments.
    """

    def __init__(
        self, script: list[int], limit: int, improvise: Callable[[int], int] = lambda n: 0
    ) -> None:
        super().__init__(REAL.bit_generator)
        self.script = script
        self.options: list[int] = []  # how many outcomes each draw so far had
        self.one_in = 1  # the path so far has a probability of 1 in this
        self.cut_short = False
        self.refused = ""
        self._limit = limit
        self._improvise = improvise

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        real = REAL.integers(low, high, size, dtype, endpoint)
        if high is None:
            low, high = 0, low

        def between(low: Any, high: Any) -> int:
            stop = int(high) + 1 if endpoint else int(high)  # numpy cuts floats in the same way
            return int(low) + self._draw(stop - int(low))

        if not isinstance(real, np.ndarray):
            return type(real)(between(low, high))
        real.flat[:] = [between(a, b) for a, b, _ in np.broadcast(low, high, real)]
        return real

    def shuffle(self, x: Any, axis: int = 0) -> None:
        REAL.shuffle(copy(x), axis)
        is_array = isinstance(x, np.ndarray)
        order = list(range(x.shape[axis])) if is_array else x
        for i in range(len(order) - 1, 0, -1):
            j = self._draw(i + 1)
            order[i], order[j] = order[j], order[i]
        if is_array:
            x[...] = x.take(order, axis)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        REAL.permutation(x, axis)
        pool = np.array(x) if np.ndim(x) else np.arange(x)
        self.shuffle(pool, axis)
        return pool

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        real = REAL.choice(a, size, replace, p, axis, shuffle)
        if p is not None or not (replace or shuffle):
            self.refuse("rng.choice, with weights or with shuffle=False,")
        pool = np.asarray(a) if np.ndim(a) else np.arange(a)
        left = list(range(pool.shape[axis]))
        picks = np.empty(() if size is None else size, np.intp)
        for i in range(picks.size):
            drawn = self._draw(len(left))
            picks.flat[i] = left[drawn] if replace else left.pop(drawn)
        chosen = pool.take(picks, axis)
        return int(chosen) if isinstance(real, int) else chosen

    def refuse(self, draws: str) -> None:
        self.refused = draws
        self.raise_if_stopped()

    def raise_if_stopped(self) -> None:
        if self.refused:
            raise ValueError(
                f"The outcomes of {self.refused} cannot be listed. Exact odds can follow "
                "rng.integers, rng.choice, rng.shuffle and rng.permutation; for other draws, use "
                "audit."
            )
        if self.cut_short:
            raise TooUnlikely

    def __reduce_ex__(self, protocol: object) -> Any:
        self.refuse("a copy of rng")

    def __repr__(self) -> str:
        return "rng"

    __str__ = __repr__

    def _draw(self, options: int) -> int:
        turn = len(self.options)
        if self.one_in * options > self._limit or turn == MOST_DRAWS:
            self.cut_short = True
            raise TooUnlikely
        if turn == len(self.script):
            self.script.append(self._improvise(options))
        self.options.append(options)
        self.one_in *= options
        return self.script[turn]


# Every other method of a real generator, such as rng.random, is refused.
for _name in set(dir(np.random.Generator)) - set(vars(ScriptedRng)):
    if not _name.startswith("_"):
        setattr(ScriptedRng, _name, property(partial(ScriptedRng.refuse, draws=f"rng.{_name}")))
