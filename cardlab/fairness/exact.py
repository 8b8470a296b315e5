"""Exact odds, from running a shuffle down every possible sequence of random draws."""

import operator
import random
from collections import Counter
from collections.abc import Callable, MutableSequence
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import checked_cards, whole_number
from cardlab.fairness.report import text_table

Order = tuple[int, ...]
MOST_PATHS = 2**20
MOST_DRAWS = 10_000


class Odds(dict[Order, Fraction]):
    """The chance of each order. An order that never comes up is absent, and reads as 0.

    `paths` is how many sequences of draws were followed to the end, and `unexplored` is the
    chance of all the others, which is 0 unless some paths were too unlikely to follow.
    """

    paths = 0
    unexplored = Fraction(0)

    def __missing__(self, order: Order) -> Fraction:
        return Fraction(0)

    def __repr__(self) -> str:
        rows = [(" ".join(map(str, o)), str(p), f"{float(p):.2%}") for o, p in self.items()]
        more = [f"  and {len(rows) - 24:,} more orders"] * (len(rows) > 24)
        rest = f"Paths too long to follow hold another {float(self.unexplored):.2g} of the chance."
        table = text_table([("order", "chance", "percent"), *rows[:24]])
        return "\n".join([table, *more, *[rest] * bool(self.unexplored)])


def exact_odds(shuffle: Shuffle, cards: int = 3, limit: int = MOST_PATHS) -> Odds:
    """The exact chance of every order, for a shuffle that draws whole numbers from `rng`.

    A path is followed for as long as its chance is at least 1 in `limit`.

    >>> from cardlab import shuffles
    >>> exact_odds(shuffles.naive_swap)[0, 2, 1]
    Fraction(5, 27)
    """
    cards, shuffled, who = checked_cards(cards), adapt(shuffle), name_of(shuffle)
    limit = whole_number(limit, "The limit", 1, MOST_PATHS)

    def follow(rng: ScriptedRng) -> Order | None:
        try:
            return tuple(checked(shuffled(list(range(cards)), rng), cards, who))
        except TooUnlikely:
            return None

    _try_some_paths(follow, who, cards, limit)
    seen: Counter[tuple[Order | None, int]] = Counter()
    script: list[int] | None = []
    while script is not None:
        rng = ScriptedRng(script, limit)
        seen[follow(rng), rng.one_in] += 1
        script = rng.next_script()

    odds = Odds()
    for (order, one_in), paths in sorted(seen.items(), key=lambda item: item[0][0] or ()):
        if order is None:
            odds.unexplored += Fraction(paths, one_in)
        else:
            odds[order] += Fraction(paths, one_in)
            odds.paths += paths
    return odds


def _try_some_paths(
    follow: Callable[["ScriptedRng"], Order | None], who: str, cards: int, limit: int
) -> None:
    """Refuse at once a shuffle that has too many paths, or that takes its luck from elsewhere."""
    luck, unfinished, state = random.Random(0), 0, random.getstate()
    for _ in range(40):
        rng = ScriptedRng([], limit, luck.randrange)
        order = follow(rng)
        unfinished += order is None
        if order != follow(ScriptedRng(rng.script, limit)) or random.getstate() != state:
            raise ValueError(
                f"{who} takes random numbers from somewhere other than rng, so its paths cannot "
                "be listed. Draw from a second parameter, rng, or use audit."
            )
    if unfinished > 20:
        raise ValueError(
            f"{who} has more than {limit:,} paths for {cards} cards, which is the limit. "
            "Use fewer cards, or use audit."
        )


class TooUnlikely(BaseException):
    """Ends a path. It is no Exception, so that a shuffle's own `except` cannot swallow it."""


class ScriptedRng:
    """Stands in for a numpy Generator. Its draws follow a script, which grows as it runs out."""

    def __init__(
        self, script: list[int], limit: int, improvise: Callable[[int], int] = lambda n: 0
    ) -> None:
        self.script, self._limit, self._improvise = script, limit, improvise
        self.options: list[int] = []  # how many outcomes each draw so far had
        self.one_in = 1

    def next_script(self) -> list[int] | None:
        """The path after this one, counting like an odometer; None after the last."""
        for i in reversed(range(len(self.options))):
            if self.script[i] + 1 < self.options[i]:
                return [*self.script[:i], self.script[i] + 1]
        return None

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if size is None and isinstance(low, int) and isinstance(high, int):
            return low + self._draw(high + endpoint - low)
        spans = np.subtract(high, low).astype(int) + endpoint
        spans = spans if size is None else np.broadcast_to(spans, size)
        draws = np.array([self._draw(int(span)) for span in spans.flat], int).reshape(spans.shape)
        return (low + draws).astype(dtype)[()]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for i in range(len(x) - 1, 0, -1):
            j = self._draw(i + 1)
            x[i], x[j] = x[j], x[i]

    def permutation(self, x: Any) -> Any:
        return self.choice(x, operator.index(x) if np.ndim(x) == 0 else len(x), replace=False)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        if p is not None:
            self._refuse("choice with weights")
        pool = np.arange(a) if np.ndim(a) == 0 else np.asarray(a)
        if replace or size is None:
            return pool[self.integers(len(pool), size=size)]
        left = list(range(len(pool)))
        picks = [left.pop(self._draw(len(left))) for _ in range(np.prod(size))]
        return pool[np.array(picks, int).reshape(size)]

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or not hasattr(np.random.Generator, name):
            raise AttributeError(f"rng, a numpy Generator, has no attribute {name!r}")
        self._refuse(name)

    def _refuse(self, name: str) -> NoReturn:
        raise ValueError(
            f"The outcomes of rng.{name} cannot be listed. Exact odds can follow rng.integers, "
            "rng.choice, rng.shuffle and rng.permutation; for other draws, use audit."
        )

    def _draw(self, options: int) -> int:
        if options < 1:
            raise ValueError("rng was asked to draw from an empty range (high <= low).")
        turn = len(self.options)
        if self.one_in * options > self._limit or turn == MOST_DRAWS:
            raise TooUnlikely
        if turn == len(self.script):
            self.script.append(self._improvise(options))
        self.options.append(options)
        self.one_in *= options
        return self.script[turn]
